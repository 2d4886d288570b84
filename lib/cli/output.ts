import { explain } from "@/lib/client/explain";
import type { OperationName } from "@/lib/contracts/operations";
import { toProblem } from "@/lib/contracts/problem";
import { refusalIn } from "@/lib/domain/decision";

export interface CommonOptions {
  home?: string;
  json?: boolean;
}

export const EXIT = { done: 0, failed: 1, usage: 2, noWork: 3 };

const WAYS: Partial<Record<OperationName, string>> = {
  claimNext: "`docket next`",
  claimTask: "`docket next REF`",
  postPlan: "Run `docket heartbeat --plan TEXT`",
  submit: "`docket submit`",
  noteHandoff: "`docket release REASON`",
  getTask: "`docket show`",
  listGrants: "The Access page",
  listParticipants: "the Access page",
  moveTask: "open its card in the browser",
  reviewSubmission: "see the Review page",
};

export function print({ json }: CommonOptions, value: unknown, words: string): void {
  process.stdout.write(`${json ? JSON.stringify(value) : harmless(words)}\n`);
}

export function warn(words: string): void {
  process.stderr.write(`${harmless(words)}\n`);
}

export function inWords(error: unknown): string {
  return explain(error, WAYS).replace(/ The fields are: .*/, "");
}

export function printFailure({ json }: CommonOptions, error: unknown): void {
  const refusal = refusalIn(error);
  warn(inWords(error));
  if (json) print({ json }, refusal ? toProblem(refusal) : { code: "failed", detail: inWords(error) }, "");
}

/** Columns that line up, leaving out empty ones. Put titles last, since their width on screen is not their length. */
export function table(rows: (string | null | undefined)[][]): string {
  const cells = rows.map((row) => row.map((cell) => (cell ?? "").replace(/\s+/g, " ")));
  const widths =
    cells[0]?.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0))) ?? [];
  const line = (row: string[]) =>
    row.flatMap((cell, column) => (widths[column] ? [cell.padEnd(widths[column])] : []));
  return cells.map((row) => line(row).join("  ").trimEnd()).join("\n");
}

/** Somebody's title must not be able to drive the terminal. */
function harmless(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (control) => (control === "\r" ? "" : "\uFFFD"));
}
