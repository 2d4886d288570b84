import type Sqlite from "better-sqlite3";
import { isDay, type Instant } from "@/lib/domain/agenda/time";
import { truncateToBytes } from "@/lib/domain/text";
import { refuse, throwRefusal } from "@/lib/domain/decision";

export type HermesRow = Record<string, string | number | Buffer | null | undefined>;

/** Thrown for a row of a Hermes board that cannot be used. The message says what is wrong with the row. */
export class InvalidRowError extends Error {}

const ISO_DATE_TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:Z|([+-]\d\d):?(\d\d)?)?)?$/i;

/**
 * Reads a table's rows, with those optional columns that this version of Hermes has. Only the table of tasks must
 * exist. A missing required column is refused, since a board read without its runs or comments would be misleading.
 */
export function readRows(
  sqlite: Sqlite.Database,
  table: string,
  required: string[],
  optional: string[],
): Iterable<HermesRow> {
  const present = sqlite.prepare("select lower(name) from pragma_table_info(?)").pluck().all(table);
  if (present.length === 0 && table !== "tasks") return [];
  const lacking = required.find((name) => !present.includes(name));
  if (lacking) {
    const cause = present.length > 0 ? `"${table}" has no column "${lacking}"` : `it has no table "${table}"`;
    const hint = "Check that the file is Hermes' kanban.db.";
    throwRefusal(refuse("invalid_input", `The board has an unknown schema: ${cause}.`, hint));
  }
  const columns = [...required, ...optional].filter((name) => present.includes(name));
  const named = columns.map((name) => `${name} as ${name}`).join(", ");
  return sqlite.prepare<[], HermesRow>(`select ${named} from ${table}`).iterate();
}

export function readText(row: HermesRow, column: string): string | null {
  return String(row[column] ?? "") || null;
}

/**
 * Reads a column as an instant. Hermes writes Unix seconds, but scripts that write to its boards also use milliseconds
 * and ISO strings. Throws for any other value.
 */
export function readTime(row: HermesRow, column: string): Instant | null {
  const text = readText(row, column)?.trim();
  if (!text) return null;
  const date = new Date(parseEpochMilliseconds(text));
  if (!(date.getUTCFullYear() <= 9999))
    throw new InvalidRowError(`Its ${column} is not a time: ${JSON.stringify(truncateToBytes(text, 40))}.`);
  return date.toISOString();
}

function parseEpochMilliseconds(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text) * (Number(text) < 1e11 ? 1000 : 1);
  // A time without a zone is taken as UTC, which is what SQLite's own date functions write.
  const [, day = "", clock = "00:00", hours = "+00", minutes = "00"] = ISO_DATE_TIME.exec(text) ?? [];
  return isDay(day) ? Date.parse(`${day}T${clock}${hours}:${minutes}`) : NaN;
}
