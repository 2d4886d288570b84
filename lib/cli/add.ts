import { pick } from "@/lib/domain/values";
import type { Priority } from "@/lib/domain/work/card";
import { connect } from "./connect";
import { type CliOptions, print, formatTable, printToStderr, indentLines } from "./output";
import { askOnTerminal } from "./prompt";

interface Options extends CliOptions {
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

export async function runAdd(words: string[], options: Options) {
  const client = connect(options, "anybody");
  const text = words.join(" ");
  const read = options.plain
    ? { title: text, fields: {}, guesses: [] }
    : await client("readCapture", { text });
  const understood = indentLines(
    formatTable(
      read.guesses.map(({ text: typed, says, doubt }) => [typed, doubt ? `${says}. ${doubt}` : says]),
    ),
  );
  const shown = (first: string) => (read.guesses.length > 0 ? `${first}\n${understood}` : first);
  if (options.dryRun) {
    print(options, read, shown(`Would add: ${read.title}`));
    return;
  }
  if (options.due === undefined && read.guesses.some(({ doubt }) => doubt))
    await confirmDoubtfulDate(shown(read.title));

  const { case: caseId, due: dueOn, ready } = options;
  const task = await client("createTask", {
    title: read.title,
    ...read.fields,
    ...pick({ ...options, caseId, dueOn }, ["summary", "caseId", "dueOn", "domain", "priority", "template"]),
    status: ready ? "ready" : undefined,
  });
  print(options, task, shown(`Added ${task.ref} (${task.status}): ${task.title}`));
}

/**
 * Shows how a doubtful date was parsed and asks the user to confirm it. Without a terminal, it continues without
 * asking.
 */
async function confirmDoubtfulDate(reading: string) {
  printToStderr(reading);
  if (!process.stdin.isTTY) return;
  const answer = (await askOnTerminal("Add it so? [Y/n] ")) ?? "n";
  if (/^n/i.test(answer)) throw new Error("Nothing was added. Give the day with --due.");
}
