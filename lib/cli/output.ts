import { formatErrorWithHint } from "@/lib/client/format-error";
import type { OperationName } from "@/lib/contracts/operations";
import { refusalToProblem } from "@/lib/contracts/problem";
import { getRefusalFromError } from "@/lib/domain/decision";

export interface GlobalCliOptions {
  home?: string;
  json?: boolean;
}

export const EXIT_CODES = { done: 0, failed: 1, usage: 2, noWork: 3 };

const COMMAND_BY_OPERATION: Partial<Record<OperationName, string>> = {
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

export function printJsonOrText({ json }: GlobalCliOptions, value: unknown, words: string): void {
  process.stdout.write(`${json ? JSON.stringify(value) : escapeControlCharacters(words)}\n`);
}

export function printToStderr(words: string): void {
  process.stderr.write(`${escapeControlCharacters(words)}\n`);
}

export function formatCliError(error: unknown): string {
  return formatErrorWithHint(error, COMMAND_BY_OPERATION).replace(/ The fields are: .*/, "");
}

export function printFailure({ json }: GlobalCliOptions, error: unknown): void {
  const refusal = getRefusalFromError(error);
  printToStderr(formatCliError(error));
  if (json)
    printJsonOrText(
      { json },
      refusal ? refusalToProblem(refusal) : { code: "failed", detail: formatCliError(error) },
      "",
    );
}

/**
 * Formats rows as aligned columns and leaves out empty columns. Put titles in the last column, since their width on
 * screen can differ from their length.
 */
export function formatTextTable(rows: (string | null | undefined)[][]): string {
  const cells = rows.map((row) => row.map((cell) => (cell ?? "").replace(/\s+/g, " ")));
  const widths =
    cells[0]?.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0))) ?? [];
  const line = (row: string[]) =>
    row.flatMap((cell, column) => (widths[column] ? [cell.padEnd(widths[column])] : []));
  return cells.map((row) => line(row).join("  ").trimEnd()).join("\n");
}

/** Replaces control characters, so that text such as a card's title cannot send escape sequences to the terminal. */
function escapeControlCharacters(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (control) => (control === "\r" ? "" : "\uFFFD"));
}
