import { readFileSync, statSync } from "node:fs";
import type { Day } from "@/lib/domain/agenda/time";
import { throwRefusal, refuseField } from "@/lib/domain/decision";
import type { DateOrder } from "@/lib/domain/dates/written";
import {
  importedDateToDay,
  parseImportedDate,
  parseImportedTimeOfDay,
  importedDateToTime,
} from "@/lib/domain/dates/timestamps";
import { isBlankOrPlaceholder, quoteForMessage } from "@/lib/domain/imports/parse-values";
import { decodeTextBytes, normaliseLineEndings, NOT_TEXT } from "@/lib/text/encoding";
import type { Vault } from "@/vault-adapter/vault";

export interface ReadOptions {
  timeZone: string;
  today: Day;
  dateOrder?: DateOrder;
  titleColumn?: string;
  /** When importing a vault, the folders to read. If omitted, the whole vault is read. */
  folders?: string[];
  /** Docket's own vault. Imported cards can link only to notes that are inside it. */
  vault?: Vault;
  linkTargets?: string[];
}

const MAX_FILE_MEGABYTES = 64;

export function throwBadPath(detail: string, hint: string): never {
  return throwRefusal(refuseField("path", detail, hint));
}

/** Reads a file to import as text with `\n` line endings. Throws a refusal if it is empty, too large or not text. */
export function readImportFile(file: string): { text: string; isEncodingAssumed: boolean } {
  const stats = statSync(file);
  if (!stats.isFile()) throwBadPath(`${file} is not a file.`, "Give the path of the export itself.");
  if (stats.size > MAX_FILE_MEGABYTES * 2 ** 20)
    throwBadPath(`${file} is over the limit of ${MAX_FILE_MEGABYTES} MB.`, "Split it, and import the parts.");
  const bytes = readFileSync(file);
  if (bytes.toString("latin1", 0, 4) === "PK\x03\x04")
    throwBadPath(`${file} is a workbook or a zip archive.`, "Save the sheet as CSV, or unpack the archive.");
  const decoded =
    decodeTextBytes(bytes) ?? throwBadPath(`${file} is ${NOT_TEXT}.`, "Check the kind, or export it again.");
  // Remove the Ctrl-Z that ends a DOS file, and any byte-order marks left inside by concatenating files.
  const text = normaliseLineEndings(decoded.text).replace(/\x1a\n?$|^\uFEFF/gm, "");
  if (text.trim() === "") throwBadPath(`${file} is empty.`, "Export it again.");
  // Remove the code fence around text that was copied from a chat. An empty first line stays, so row numbers do not
  // shift.
  const unfenced = /^```\w*(\n[^]*\n)```$/.exec(text.trimEnd())?.[1] ?? text;
  return { text: unfenced, isEncodingAssumed: decoded.isEncodingAssumed };
}

/**
 * Parses a date from an imported record. An unreadable date is never guessed: this adds a warning to `doubts` and
 * returns null.
 */
export function parseDayOrWarn(written: string, doubts: string[], options: ReadOptions): Day | null {
  if (isBlankOrPlaceholder(written) || written.startsWith("0001-01-01")) return null;
  const date = parseImportedDate(written, options.dateOrder);
  if (!date) doubts.push(`${quoteForMessage(written)} could not be read as a date.`);
  return date ? importedDateToDay(date, options.timeZone) : null;
}

export function parseDueTime(written: string, { timeZone, dateOrder }: ReadOptions) {
  return parseImportedTimeOfDay(written, timeZone, dateOrder);
}

/** The day or the instant that a text names, or null. */
export function parseTime(written: string, order?: DateOrder) {
  return importedDateToTime(parseImportedDate(written, order));
}
