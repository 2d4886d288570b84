import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parseDocument } from "yaml";
import { decodeTextBytes, normaliseLineEndings } from "./encoding";

export interface AgentSkill {
  name: string;
  description: string;
  text: string;
}

/**
 * Reads the SKILL.md file in each subfolder. A skill with no description in its frontmatter is described by its name.
 */
export function readSkillFiles(folder: string): AgentSkill[] {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.flatMap((name) => {
    const file = path.join(folder, name, "SKILL.md");
    const whole = existsSync(file) ? decodeTextBytes(readFileSync(file))?.text : undefined;
    if (whole === undefined) return [];
    const [, properties = "", text = ""] =
      /^(?:---\n(.*?)\n---\n)?(.*)$/s.exec(normaliseLineEndings(whole)) ?? [];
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
