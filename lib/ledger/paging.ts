import * as z from "zod";
import type { Page } from "@/lib/contracts/fields";
import { failField } from "./fail";

export interface PagingInput {
  limit: number;
  cursor?: string;
}

/**
 * Decodes and validates a page cursor. A cursor is the sort key of the last row returned, so paging stays correct
 * while rows are added and removed.
 */
export function decodePageCursor<K extends z.ZodType>(
  cursor: string | undefined,
  key: K,
): z.output<K> | undefined {
  if (cursor === undefined) return undefined;
  try {
    return key.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    return failField(
      "cursor",
      "That cursor did not come from this list.",
      "Send the nextCursor of the page before, or none.",
    );
  }
}

export function encodePageCursor(key: unknown): string {
  return Buffer.from(JSON.stringify(key)).toString("base64url");
}

/** Builds a page from up to `limit + 1` rows. The extra row only shows that there is a next page. */
export function buildCursorPage<Row, View>(
  rows: Row[],
  page: { limit: number; total: number; keyOf: (row: Row) => unknown; view: (row: Row) => View },
): Page<View> {
  const { limit, total, keyOf, view } = page;
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows.slice(0, limit).map(view),
    total,
    nextCursor: last === undefined ? null : encodePageCursor(keyOf(last)),
  };
}

export function mapPageItems<Row, View>(page: Page<Row>, view: (row: Row) => View): Page<View> {
  return { ...page, items: page.items.map((row) => view(row)) };
}

/** Returns one page of a list that is short or already in memory. The cursor is an offset. */
export function paginateArray<T>(all: T[], { limit, cursor }: PagingInput): Page<T> {
  const start = decodePageCursor(cursor, z.int().min(0)) ?? 0;
  const end = start + limit;
  return {
    items: all.slice(start, end),
    total: all.length,
    nextCursor: end < all.length ? encodePageCursor(end) : null,
  };
}

/** Like `paginateArray`, and builds the view of each row on the page. */
export function viewPage<Row, View>(all: Row[], paging: PagingInput, view: (row: Row) => View): Page<View> {
  const page = paginateArray(all, paging);
  return { ...page, items: page.items.map(view) };
}
