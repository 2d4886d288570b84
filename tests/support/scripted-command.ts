import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { ModelPrompt } from "@/lib/domain/model/call";

export type CommandScript = [words: string[], answer: unknown][];

/** Returns a `model` setting for a program that gives scripted answers, and a way to read what it was sent. */
export function scriptCommandModel(folder: string, script: CommandScript) {
  const file = path.join(folder, "script.json");
  writeFileSync(file, JSON.stringify(script));
  return {
    model: {
      kind: "command",
      argv: [process.execPath, path.resolve("tests/support/scripted-command.cjs"), file],
    },
    requests: (): ModelPrompt[] =>
      readFileSync(`${file}.requests`, "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
  };
}
