import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parseDocument } from "yaml";
import { decode, withPlainLineEnds } from "./encoding";

export interface Skill {
  name: string;
  description: string;
  text: string;
}

/** A folder each, with a SKILL.md whose properties describe it. One without a description goes by its name. */
export function readSkills(folder: string): Skill[] {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.flatMap((name) => {
    const file = path.join(folder, name, "SKILL.md");
    const whole = existsSync(file) ? decode(readFileSync(file))?.text : undefined;
    if (whole === undefined) return [];
    const [, properties = "", text = ""] =
      /^(?:---\n(.*?)\n---\n)?(.*)$/s.exec(withPlainLineEnds(whole)) ?? [];
    const described = /^description:(.*)$/m.exec(properties)?.[1]?.trim();
    const document = parseDocument(properties, { logLevel: "silent" });
    const parsed: unknown = document.errors.length === 0 ? document.get("description") : undefined;
    return {
      name,
      description: typeof parsed === "string" ? parsed : (described ?? name),
      text: text.trim(),
    };
  });
}
