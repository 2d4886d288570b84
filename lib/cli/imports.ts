import { createInterface } from "node:readline/promises";
import type { OperationInput } from "@/lib/contracts/operations";
import type { ImportReport } from "@/lib/contracts/views/imports";
import { throwRefusal, getRefusalFromError } from "@/lib/domain/decision";
import type { DateOrder } from "@/lib/domain/imports/dates";
import type { ImportKind, ImportIssue } from "@/lib/domain/imports/record";
import { formatImportStatusCounts } from "@/lib/domain/imports/status-counts";
import { formatCount } from "@/lib/domain/text";
import { toAbsolutePath } from "@/lib/runtime/home";
import { createCliClient } from "./connect";
import { type GlobalCliOptions, EXIT_CODES, printJsonOrText, formatTextTable, printToStderr } from "./output";

type ImportInput = OperationInput<"previewImport">;
type Options = GlobalCliOptions &
  Omit<ImportInput, "kind" | "path" | "folders"> & { apply?: boolean; folder?: string[] };

const FLAG_BY_FIELD = { dateOrder: "--date-order", titleColumn: "--title-column", partial: "--partial" };
const MAX_LISTED = 20;

export async function runImportCommand(kind: ImportKind, path: string, options: Options): Promise<void> {
  const { domain, dateOrder, titleColumn, partial, folder: folders } = options;
  const asked = { kind, path: toAbsolutePath(path), domain, dateOrder, titleColumn, partial, folders };
  const step = options.apply ? runImport : runPreview;
  try {
    await step(asked, options).catch(async (error: unknown) =>
      step({ ...asked, dateOrder: await askForDateOrder(error) }, options),
    );
  } catch (error) {
    const refusal = getRefusalFromError(error);
    if (!refusal) throw error;
    const hint = Object.entries(FLAG_BY_FIELD).reduce(
      (words, [field, flag]) => words.replace(new RegExp(`(as|with) "${field}"`), `with ${flag}`),
      refusal.hint,
    );
    throwRefusal({ ok: false, refusal: { ...refusal, hint } });
  }
}

async function runPreview(asked: ImportInput, options: Options): Promise<void> {
  const report = await createCliClient(options, "owner")("previewImport", asked);
  const refused = report.damage !== null && !asked.partial;
  const next = report.imported > 0 && !refused ? " Add --apply to import them." : "";
  const sample = report.sample
    .slice(0, MAX_LISTED)
    .map(({ status, priority, dueOn, title }) => [status, priority, dueOn, title]);
  const more = report.imported - sample.length;
  const cards = [formatTextTable(sample), more > 0 && `and ${more.toLocaleString("en")} more`]
    .filter(Boolean)
    .join("\n");
  printJsonOrText(
    options,
    { ...report, applied: false },
    formatImportReport(report, cards, "would be imported", `Nothing was changed.${next}`),
  );
  if (!refused) return;
  printToStderr(`${report.damage ?? ""} Export it again, or take what can be read with --partial.`);
  process.exitCode = EXIT_CODES.failed;
}

async function runImport(asked: ImportInput, options: Options): Promise<void> {
  const client = createCliClient(options, "owner");
  const { left: first, ...report } = await client("startImport", asked);
  const { batchId, backup, imported } = report;
  try {
    for (let left = first, turn = 0; batchId && left > 0; turn++) {
      const progress = `Imported ${(imported - left).toLocaleString("en")} of ${imported.toLocaleString("en")}`;
      if (process.stderr.isTTY) process.stderr.write(`\r${progress}`);
      else if (turn % 4 === 0) printToStderr(progress);
      ({ left } = await client("continueImport", { id: batchId }));
    }
  } catch (error) {
    printToStderr(
      "\nThe import stopped part of the way. The same command goes on with it, and Activity can undo it.",
    );
    throw error;
  }
  if (first > 0 && process.stderr.isTTY) process.stderr.write("\r\x1b[K");
  const end = backup ? `Undo it in Activity. The ledger as it was is in ${backup}.` : "Nothing was changed.";
  printJsonOrText(options, { ...report, applied: true }, formatImportReport(report, "", "imported", end));
}

/**
 * Asks whether dates put the day or the month first. Rethrows the error if it is about something else, or if there is
 * no terminal to ask on.
 */
async function askForDateOrder(error: unknown): Promise<DateOrder> {
  const doubt = getRefusalFromError(error)?.errors?.find(({ path }) => path === "dateOrder");
  if (!doubt || !process.stdin.isTTY || !process.stderr.isTTY) throw error;
  printToStderr(doubt.message);
  const terminal = createInterface({
    input: process.stdin,
    output: process.stderr,
    prompt: "Which comes first, the day or the month? [d/m] ",
  });
  terminal.prompt();
  for await (const line of terminal) {
    const order = /^(d|day|dmy)$/i.test(line.trim()) ? "dmy" : /^(m|month|mdy)$/i.test(line.trim()) && "mdy";
    if (order) {
      terminal.close();
      return order;
    }
    terminal.prompt();
  }
  throw error;
}

function formatImportReport(report: ImportReport, cards: string, verb: string, end: string): string {
  const { found, imported, skipped, doubts, statuses } = report;
  const kinds = imported > 0 ? ` (${formatImportStatusCounts(statuses)})` : "";
  const counts = `${formatCount(found, "record")} found: ${imported.toLocaleString("en")} ${verb}${kinds}, ${skipped.length.toLocaleString("en")} left out.`;
  return [cards, formatRemarks("Left out", skipped), formatRemarks("To check", doubts), `${counts}\n${end}`]
    .filter(Boolean)
    .join("\n\n");
}

function formatRemarks(heading: string, remarks: ImportIssue[]): string {
  if (remarks.length === 0) return "";
  return [`${heading}:`, ...remarks.map(({ source, reason }) => `  ${source}: ${reason}`)].join("\n");
}
