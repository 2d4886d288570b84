import { createInterface } from "node:readline/promises";
import type { Input } from "@/lib/contracts/operations";
import type { ImportReport } from "@/lib/contracts/views/imports";
import { fail, refusalIn } from "@/lib/domain/decision";
import type { DateOrder } from "@/lib/domain/importing/dates";
import type { ImportKind, Remark } from "@/lib/domain/importing/record";
import { sayArrivals } from "@/lib/domain/importing/say";
import { counted } from "@/lib/domain/text";
import { absolute } from "@/lib/runtime/home";
import { connect } from "./connect";
import { type CommonOptions, EXIT, print, table, warn } from "./output";

type Asked = Input<"previewImport">;
type Options = CommonOptions &
  Omit<Asked, "kind" | "path" | "folders"> & { apply?: boolean; folder?: string[] };

const FLAGS = { dateOrder: "--date-order", titleColumn: "--title-column", partial: "--partial" };
const LISTED = 20;

export async function importWork(kind: ImportKind, path: string, options: Options): Promise<void> {
  const { domain, dateOrder, titleColumn, partial, folder: folders } = options;
  const asked = { kind, path: absolute(path), domain, dateOrder, titleColumn, partial, folders };
  const step = options.apply ? apply : preview;
  try {
    await step(asked, options).catch(async (error: unknown) =>
      step({ ...asked, dateOrder: await askForOrder(error) }, options),
    );
  } catch (error) {
    const refusal = refusalIn(error);
    if (!refusal) throw error;
    const hint = Object.entries(FLAGS).reduce(
      (words, [field, flag]) => words.replace(new RegExp(`(as|with) "${field}"`), `with ${flag}`),
      refusal.hint,
    );
    fail({ ok: false, refusal: { ...refusal, hint } });
  }
}

async function preview(asked: Asked, options: Options): Promise<void> {
  const report = await connect(options, "owner")("previewImport", asked);
  const refused = report.damage !== null && !asked.partial;
  const next = report.imported > 0 && !refused ? " Add --apply to import them." : "";
  const sample = report.sample
    .slice(0, LISTED)
    .map(({ status, priority, dueOn, title }) => [status, priority, dueOn, title]);
  const more = report.imported - sample.length;
  const cards = [table(sample), more > 0 && `and ${more.toLocaleString("en")} more`]
    .filter(Boolean)
    .join("\n");
  print(
    options,
    { ...report, applied: false },
    inWords(report, cards, "would be imported", `Nothing was changed.${next}`),
  );
  if (!refused) return;
  warn(`${report.damage ?? ""} Export it again, or take what can be read with --partial.`);
  process.exitCode = EXIT.failed;
}

async function apply(asked: Asked, options: Options): Promise<void> {
  const client = connect(options, "owner");
  const { left: first, ...report } = await client("startImport", asked);
  const { batchId, backup, imported } = report;
  try {
    for (let left = first, turn = 0; batchId && left > 0; turn++) {
      const progress = `Imported ${(imported - left).toLocaleString("en")} of ${imported.toLocaleString("en")}`;
      if (process.stderr.isTTY) process.stderr.write(`\r${progress}`);
      else if (turn % 4 === 0) warn(progress);
      ({ left } = await client("continueImport", { id: batchId }));
    }
  } catch (error) {
    warn("\nThe import stopped part of the way. The same command goes on with it, and Activity can undo it.");
    throw error;
  }
  if (first > 0 && process.stderr.isTTY) process.stderr.write("\r\x1b[K");
  const end = backup ? `Undo it in Activity. The ledger as it was is in ${backup}.` : "Nothing was changed.";
  print(options, { ...report, applied: true }, inWords(report, "", "imported", end));
}

/** Throws the error again, unless it asks for the order and somebody is there to answer. */
async function askForOrder(error: unknown): Promise<DateOrder> {
  const doubt = refusalIn(error)?.errors?.find(({ path }) => path === "dateOrder");
  if (!doubt || !process.stdin.isTTY || !process.stderr.isTTY) throw error;
  warn(doubt.message);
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

function inWords(report: ImportReport, cards: string, verb: string, end: string): string {
  const { found, imported, skipped, doubts, statuses } = report;
  const kinds = imported > 0 ? ` (${sayArrivals(statuses)})` : "";
  const counts = `${counted(found, "record")} found: ${imported.toLocaleString("en")} ${verb}${kinds}, ${skipped.length.toLocaleString("en")} left out.`;
  return [cards, listed("Left out", skipped), listed("To check", doubts), `${counts}\n${end}`]
    .filter(Boolean)
    .join("\n\n");
}

function listed(heading: string, remarks: Remark[]): string {
  if (remarks.length === 0) return "";
  return [`${heading}:`, ...remarks.map(({ source, reason }) => `  ${source}: ${reason}`)].join("\n");
}
