import { or, type SQL, sql } from "drizzle-orm";
import { type AnySQLiteColumn, customType, integer } from "drizzle-orm/sqlite-core";
import { literal } from "@/lib/domain/text";

/** Drizzle's own JSON mode stores the text "null" for a null bound to a prepared statement. */
export function json<T>() {
  return customType<{ data: T; driverData: string | null }>({
    dataType: () => "text",
    toDriver: (value) => (value === null ? null : JSON.stringify(value)),
    fromDriver: (stored) => JSON.parse(stored ?? "null") as T,
  })();
}

/** A value of a scale, stored as its rank so that SQL can compare and sort it. */
export function ranked<T>(scale: readonly T[]) {
  return customType<{ data: T; driverData: number }>({
    dataType: () => "integer",
    toDriver: (value) => scale.indexOf(value),
    fromDriver: (rank) => scale[rank] as T,
  })();
}

export function flag() {
  return integer({ mode: "boolean" }).notNull();
}

/**
 * Written as literals: checks cannot bind values, and a partial index is used only by a query that repeats its words.
 * Not with `in`, for which SQLite would build a table at every write of a row.
 */
export function isOneOf(column: AnySQLiteColumn | SQL, values: readonly string[]): SQL {
  return or(...values.map((value) => sql`${column} = ${sql.raw(literal(value))}`)) ?? sql`0`;
}

export function isRankOf(column: AnySQLiteColumn, scale: readonly unknown[]): SQL {
  return sql`${column} between 0 and ${sql.raw(String(scale.length - 1))}`;
}
