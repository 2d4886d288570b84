import { and, asc, eq, gte, ne, sql } from "drizzle-orm";
import { generateKeyBetween } from "fractional-indexing";
import { prepared, rowCount } from "@/db/rows";
import { cases } from "@/db/schema";
import type { Case, Lane } from "@/lib/domain/work/case";
import type { Reading } from "../context";

const twoFrom = prepared((db) =>
  db
    .select({ position: cases.position })
    .from(cases)
    .where(
      and(
        eq(cases.lane, sql.placeholder("lane")),
        gte(cases.position, sql.placeholder("from")),
        ne(cases.id, sql.placeholder("id")),
      ),
    )
    .orderBy(asc(cases.position))
    .limit(rowCount(2))
    .prepare(),
);

// Positions are worked out among all of a lane's cases, so a filter in the browser cannot scramble them.

export function positionAtTop({ db }: Reading, card: Pick<Case, "id">, lane: Lane): string {
  return generateKeyBetween(null, twoFrom(db).get({ lane, from: "", id: card.id })?.position);
}

/** That position if it is free, otherwise the place just after the case that has it. */
export function positionNear({ db }: Reading, card: Case, lane: Lane, wanted: string): string {
  const [taker, next] = twoFrom(db).all({ lane, from: wanted, id: card.id });
  return taker?.position === wanted ? generateKeyBetween(wanted, next?.position) : wanted;
}
