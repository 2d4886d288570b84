import { or, type SQL, sql } from "drizzle-orm";
import { type AnySQLiteColumn, customType, integer } from "drizzle-orm/sqlite-core";
import { sqlStringLiteral } from "@/lib/domain/text";

/**
 * Defines a JSON column. Drizzle's own JSON mode stores the text "null" when null is bound to a prepared statement.
 */
export function jsonColumn<T>() {
  return customType<{ data: T; driverData: string | null }>({
    dataType: () => "text",
    toDriver: (value) => (value === null ? null : JSON.stringify(value)),
    fromDriver: (stored) => JSON.parse(stored ?? "null") as T,
  })();
}

/** Defines a column that stores a value from an ordered list as its index, so that SQL can compare and sort it. */
export function orderedEnumColumn<T>(scale: readonly T[]) {
  return customType<{ data: T; driverData: number }>({
    dataType: () => "integer",
    toDriver: (value) => scale.indexOf(value),
    fromDriver: (rank) => scale[rank] as T,
  })();
}

export function booleanColumn() {
  return integer({ mode: "boolean" }).notNull();
}

/**
 * Builds the condition that a column equals one of the values, for a check constraint or a partial index. These cannot
 * bind parameters, so the values are literals. Queries use `inArray`.
 */
export function sqlIsOneOf(column: AnySQLiteColumn | SQL, values: readonly string[]): SQL {
  return or(...values.map((value) => sql`${column} = ${sql.raw(sqlStringLiteral(value))}`)) ?? sql`0`;
}

export function sqlIsOrderedEnumValue(column: AnySQLiteColumn, scale: readonly unknown[]): SQL {
  return sql`${column} between 0 and ${sql.raw(String(scale.length - 1))}`;
}
