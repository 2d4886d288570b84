import { readFileSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { expect, test } from "vitest";
import { defineProgram } from "@/lib/cli/main";
import { EVENT_TYPES } from "@/lib/domain/history/event";
import { TOOLS } from "@/lib/mcp/server";
import { listing } from "@/lib/mcp/tool";

// What programs rely on beside the routes. Each line is one promise, so a lost line is a break.

function linesOfCommand(command: Command, within = ""): string[] {
  const name = `${within}${command.name()}`;
  const needed = [
    ...command.registeredArguments.filter(({ required }) => required).map((one) => `<${one.name()}>`),
    ...command.options.filter(({ mandatory }) => mandatory).map(({ long }) => long),
  ];
  return [
    [name, ...needed].join(" "),
    ...command.registeredArguments.flatMap((one) => (one.required ? [] : `${name} [${one.name()}]`)),
    ...command.options.flatMap(({ mandatory, flags }) => (mandatory ? [] : `${name} ${flags}`)),
    ...command.commands.flatMap((inner) => linesOfCommand(inner, `${name} `)),
  ];
}

function linesOfTool(tool: (typeof TOOLS)[number]): string[] {
  const { properties = {}, required = [] } = listing(tool).inputSchema as Record<string, any>;
  return [
    `tool ${tool.name} needs ${required.join(", ") || "nothing"}`,
    ...tool.roles.map((role) => `tool ${tool.name} for ${role}`),
    ...Object.keys(properties).map((field) => `tool ${tool.name} takes ${field}`),
  ];
}

test("no command, flag, tool, argument or event is lost (`npx vitest run frozen --update` adds new ones)", async () => {
  const file = path.join(import.meta.dirname, "names.txt");
  const today = [
    ...linesOfCommand(defineProgram()),
    ...TOOLS.flatMap(linesOfTool),
    ...EVENT_TYPES.map((type) => `event ${type}`),
  ];
  const promised = readFileSync(file, "utf8").split("\n").filter(Boolean);
  // First, so that updating cannot drop a line.
  expect(promised.filter((line) => !today.includes(line))).toEqual([]);
  await expect(`${today.join("\n")}\n`).toMatchFileSnapshot(file);
});
