import type Sqlite from "better-sqlite3";
import { isDay, type Instant } from "@/lib/domain/agenda/time";
import { truncateToBytes } from "@/lib/domain/text";

export type HermesRow = Record<string, string | number | Buffer | null | undefined>;

export interface HermesTableSpec {
  name: string;
  requiredColumns: string[];
  /** Columns that are read only if this version of Hermes has them. */
  optionalColumns: string[];
}

/** Thrown for a row of a Hermes board that cannot be used. The message says what is wrong with the row. */
export class InvalidRowError extends Error {}

const ISO_DATE_TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:Z|([+-]\d\d):?(\d\d)?)?)?$/i;

/** Returns the table's column names in lower case, or an empty list if the table does not exist. */
export function listTableColumns(sqlite: Sqlite.Database, { name }: HermesTableSpec): string[] {
  return sqlite.prepare<[string], string>("select lower(name) from pragma_table_info(?)").pluck().all(name);
}

export function iterateTableRows(sqlite: Sqlite.Database, table: HermesTableSpec): Iterable<HermesRow> {
  const present = listTableColumns(sqlite, table);
  const columns = [...table.requiredColumns, ...table.optionalColumns].filter((name) =>
    present.includes(name),
  );
  const named = columns.map((name) => `${name} as ${name}`).join(", ");
  return sqlite.prepare<[], HermesRow>(`select ${named} from ${table.name}`).iterate();
}

export function readTextColumn(row: HermesRow, column: string): string | null {
  return String(row[column] ?? "") || null;
}

/**
 * Reads a column as an instant. Hermes writes Unix seconds, but scripts that write to its boards also use milliseconds
 * and ISO strings. Throws for any other value.
 */
export function readTimeColumn(row: HermesRow, column: string): Instant | null {
  const text = readTextColumn(row, column)?.trim();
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
