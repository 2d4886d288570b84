import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { expect, test } from "vitest";
import { createCliProgram } from "@/lib/cli/main";
import { EVENT_TYPES } from "@/lib/domain/history/event";
import { MCP_TOOLS } from "@/lib/mcp/server";
import { toToolListEntry } from "@/lib/mcp/tool";

// What programs rely on beside the routes. A name becomes a promise once the manual shows it, and stays one.

const ROOT = path.join(import.meta.dirname, "../..");
const pagesIn = (folder: string) =>
  readdirSync(path.join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => path.join(folder, name));
const SECTIONS = ["README.md", ...pagesIn("docs"), ...pagesIn("skills")].flatMap((file) =>
  readFileSync(path.join(ROOT, file), "utf8").split(/^#+ /m),
);
const MANUAL = SECTIONS.join("\n");

/** A line of names.txt, and whether today's manual shows what it names. */
type Name = [line: string, isShown: boolean];

const hasWord = (text: string, word: string) => new RegExp(String.raw`(?<![\w-])${word}(?![\w-])`).test(text);
const codeIn = (text: string) => text.match(/```.*?```|`[^`\n]+`/gs)?.join(" ") ?? "";

/** A command is shown if its last word is written as code, and a flag of it if the manual has that flag anywhere. */
function namesOfCommand(command: Command, within = ""): Name[] {
  const name = `${within}${command.name()}`;
  const isShown = hasWord(codeIn(MANUAL), command.name());
  const needed = [
    ...command.registeredArguments.filter(({ required }) => required).map((one) => `<${one.name()}>`),
    ...command.options.filter(({ mandatory }) => mandatory).map(({ long }) => long),
  ];
  return [
    [[name, ...needed].join(" "), isShown],
    ...command.registeredArguments
      .filter(({ required }) => !required)
      .map((one): Name => [`${name} [${one.name()}]`, isShown]),
    ...command.options
      .filter(({ mandatory }) => !mandatory)
      .map(({ flags, long = flags }): Name => [`${name} ${flags}`, isShown && hasWord(MANUAL, long)]),
    ...command.commands.flatMap((inner) => namesOfCommand(inner, `${name} `)),
  ];
}

/** An argument is shown if it is written as code in a section that has its tool. */
function namesOfTool(tool: (typeof MCP_TOOLS)[number]): Name[] {
  const { properties = {}, required = [] } = toToolListEntry(tool).inputSchema as Record<string, any>;
  const code = SECTIONS.map(codeIn).filter((text) => hasWord(text, tool.name));
  return [
    [`tool ${tool.name} needs ${required.join(", ") || "nothing"}`, code.length > 0],
    ...tool.roles.map((role): Name => [`tool ${tool.name} for ${role}`, code.length > 0]),
    ...Object.keys(properties).map((field): Name => [
      `tool ${tool.name} takes ${field}`,
      code.some((text) => hasWord(text, field)),
    ]),
  ];
}

test("no name that the manual has shown is lost (`npx vitest run frozen --update` adds new ones)", async () => {
  const file = path.join(import.meta.dirname, "names.txt");
  const today = new Map([
    ...namesOfCommand(createCliProgram()),
    ...MCP_TOOLS.flatMap(namesOfTool),
    // The manual's table of events is generated, so it shows them all.
    ...EVENT_TYPES.map((type): Name => [`event ${type}`, true]),
  ]);
  const promised = readFileSync(file, "utf8").split("\n").filter(Boolean);
  // First, so that updating cannot drop a line.
  expect(promised.filter((line) => !today.has(line))).toEqual([]);
  const frozen = [...today.keys()].filter((line) => today.get(line) || promised.includes(line));
  await expect(`${frozen.join("\n")}\n`).toMatchFileSnapshot(file);
});
