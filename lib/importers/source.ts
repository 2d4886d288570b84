import { readFileSync, statSync } from "node:fs";
import type { Day } from "@/lib/domain/agenda/time";
import { fail, refuseField } from "@/lib/domain/decision";
import { type DateOrder, dayFor, readDate } from "@/lib/domain/importing/dates";
import { isBlank, quoted } from "@/lib/domain/importing/words";
import { decode, withPlainLineEnds } from "@/lib/text/encoding";
import type { Vault } from "@/vault-adapter/vault";

export interface ReadOptions {
  timeZone: string;
  today: Day;
  dateOrder?: DateOrder | undefined;
  titleColumn?: string | undefined;
  /** Of a vault. Left out, all of it is read. */
  folders?: string[] | undefined;
  /** Docket's own vault, whose notes cards can link to. */
  vault?: Vault | undefined;
  linkTargets?: string[];
}

const MOST_MEGABYTES = 64;

export function refusePath(detail: string, hint: string): never {
  return fail(refuseField("path", detail, hint));
}

/** With plain line ends. */
export function textOfFile(file: string): string {
  const stats = statSync(file);
  if (!stats.isFile()) refusePath(`${file} is not a file.`, "Give the path of the export itself.");
  if (stats.size > MOST_MEGABYTES * 2 ** 20)
    refusePath(`${file} is over the limit of ${MOST_MEGABYTES} MB.`, "Split it, and import the parts.");
  const bytes = readFileSync(file);
  if (bytes.toString("latin1", 0, 4) === "PK\x03\x04")
    refusePath(`${file} is a workbook or a zip archive.`, "Save the sheet as CSV, or unpack the archive.");
  const decoded = decode(bytes) ?? refusePath(`${file} is not text.`, "Check the kind, or export it again.");
  // DOS ends a file with Ctrl-Z, and joining files leaves their byte-order marks inside.
  const text = withPlainLineEnds(decoded.text).replace(/\x1a\n?$|^\uFEFF/gm, "");
  if (text.trim() === "") refusePath(`${file} is empty.`, "Export it again.");
  // What is copied from a chat comes in a code fence. Its first line stays, empty, so that rows keep their numbers.
  return /^```\w*(\n[^]*\n)```$/.exec(text.trimEnd())?.[1] ?? text;
}

/** A date that cannot be read is never guessed. It goes among the doubts. */
export function dayOrDoubt(written: string, doubts: string[], options: ReadOptions): Day | null {
  if (isBlank(written) || written.startsWith("0001-01-01")) return null;
  const date = readDate(written, options.dateOrder);
  if (!date) doubts.push(`${quoted(written)} could not be read as a date.`);
  return date ? dayFor(date, options.timeZone) : null;
}
