import type Sqlite from "better-sqlite3";
import { isDay, type Instant } from "@/lib/domain/agenda/time";
import { clip } from "@/lib/domain/text";

export type Row = Record<string, string | number | Buffer | null | undefined>;

export interface Table {
  name: string;
  needs: string[];
  /** Read where this version of Hermes has them. */
  wants: string[];
}

/** Its message says what is wrong with the row. */
export class BadRow extends Error {}

const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:Z|([+-]\d\d):?(\d\d)?)?)?$/i;

/** None, if there is no such table. */
export function columnsOf(sqlite: Sqlite.Database, { name }: Table): string[] {
  return sqlite.prepare<[string], string>("select lower(name) from pragma_table_info(?)").pluck().all(name);
}

export function rowsOf(sqlite: Sqlite.Database, table: Table): Iterable<Row> {
  const present = columnsOf(sqlite, table);
  const columns = [...table.needs, ...table.wants].filter((name) => present.includes(name));
  const named = columns.map((name) => `${name} as ${name}`).join(", ");
  return sqlite.prepare<[], Row>(`select ${named} from ${table.name}`).iterate();
}

export function textIn(row: Row, column: string): string | null {
  return String(row[column] ?? "") || null;
}

/** Hermes writes Unix seconds. Scripts that write to its boards use milliseconds and ISO strings too. */
export function timeIn(row: Row, column: string): Instant | null {
  const text = textIn(row, column)?.trim();
  if (!text) return null;
  const date = new Date(milliseconds(text));
  if (!(date.getUTCFullYear() <= 9999))
    throw new BadRow(`Its ${column} is not a time: ${JSON.stringify(clip(text, 40))}.`);
  return date.toISOString();
}

function milliseconds(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text) * (Number(text) < 1e11 ? 1000 : 1);
  // Without a zone it is UTC, as SQLite's own functions write it.
  const [, day = "", clock = "00:00", hours = "+00", minutes = "00"] = ISO.exec(text) ?? [];
  return isDay(day) ? Date.parse(`${day}T${clock}${hours}:${minutes}`) : NaN;
}
