import { createInterface } from "node:readline/promises";
import { pick } from "@/lib/domain/values";
import type { Priority } from "@/lib/domain/work/card";
import { indented } from "./cards";
import { connect } from "./connect";
import { type CommonOptions, print, table, warn } from "./output";

interface Options extends CommonOptions {
  case?: string;
  domain?: string;
  due?: string;
  priority?: Priority;
  summary?: string;
  template?: string;
  ready?: boolean;
  plain?: boolean;
  dryRun?: boolean;
}

export async function add(words: string[], options: Options) {
  const client = connect(options, "anybody");
  const text = words.join(" ");
  const read = options.plain
    ? { title: text, fields: {}, guesses: [] }
    : await client("readCapture", { text });
  const understood = indented(
    table(read.guesses.map(({ text: typed, says, doubt }) => [typed, doubt ? `${says}. ${doubt}` : says])),
  );
  const shown = (first: string) => (read.guesses.length > 0 ? `${first}\n${understood}` : first);
  if (options.dryRun) {
    print(options, read, shown(`Would add: ${read.title}`));
    return;
  }
  if (options.due === undefined && read.guesses.some(({ doubt }) => doubt)) await confirm(shown(read.title));

  const { case: caseId, due: dueOn, ready } = options;
  const task = await client("createTask", {
    title: read.title,
    ...read.fields,
    ...pick({ ...options, caseId, dueOn }, ["summary", "caseId", "dueOn", "domain", "priority", "template"]),
    status: ready ? "ready" : undefined,
  });
  print(options, task, shown(`Added ${task.ref} (${task.status}): ${task.title}`));
}

/** Where nobody can answer, it says how the date was read and goes on. */
async function confirm(reading: string): Promise<void> {
  warn(reading);
  if (!process.stdin.isTTY) return;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal
    .question("Add it so? [Y/n] ")
    .catch(() => "n")
    .finally(() => terminal.close());
  if (/^n/i.test(answer.trim())) throw new Error("Nothing was added. Give the day with --due.");
}
