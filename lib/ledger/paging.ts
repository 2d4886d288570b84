import { z } from "zod";
import type { Page } from "@/lib/contracts/fields";
import { fail, refuseField } from "@/lib/domain/decision";

export interface Paging {
  limit: number;
  cursor?: string;
}

/** A cursor is the sort key of the last row seen, so pages stay right while rows come and go. */
export function readCursor<K extends z.ZodType>(cursor: string | undefined, key: K): z.output<K> | undefined {
  if (cursor === undefined) return undefined;
  try {
    return key.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    return fail(
      refuseField(
        "cursor",
        "That cursor did not come from this list.",
        "Send the nextCursor of the page before, or none.",
      ),
    );
  }
}

export function writeCursor(key: unknown): string {
  return Buffer.from(JSON.stringify(key)).toString("base64url");
}

/** Takes up to one row more than the limit: that row only shows that there is a next page. */
export function toPage<Row, View>(
  rows: Row[],
  {
    limit,
    total,
    keyOf,
    view,
  }: { limit: number; total: number; keyOf: (row: Row) => unknown; view: (row: Row) => View },
): Page<View> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows.slice(0, limit).map(view),
    total,
    nextCursor: last === undefined ? null : writeCursor(keyOf(last)),
  };
}

export function viewPage<Row, View>(page: Page<Row>, view: (row: Row) => View): Page<View> {
  return { ...page, items: page.items.map((row) => view(row)) };
}

/** For lists that are short by nature, or held in memory. */
export function pageOfAll<T>(all: T[], { limit, cursor }: Paging): Page<T> {
  const start = readCursor(cursor, z.int().min(0)) ?? 0;
  const end = start + limit;
  return {
    items: all.slice(start, end),
    total: all.length,
    nextCursor: end < all.length ? writeCursor(end) : null,
  };
}
