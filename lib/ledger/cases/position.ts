import { and, eq, gte, ne, sql } from "drizzle-orm";
import { generateKeyBetween } from "fractional-indexing";
import { cachedStatement } from "@/db/queries";
import { cases } from "@/db/schema";
import type { Case, Lane } from "@/lib/domain/work/case";
import type { ReadContext } from "../context";

const nextTwoPositionsQuery = cachedStatement((db) =>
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
    .orderBy(cases.position)
    .limit(2)
    .prepare(),
);

// Positions are computed among all the cases in a lane, so that a filter in the browser cannot disturb the order.

export function positionAtTopOfLane({ db }: ReadContext, card: Pick<Case, "id">, lane: Lane): string {
  return generateKeyBetween(null, nextTwoPositionsQuery(db).get({ lane, from: "", id: card.id })?.position);
}

/** Returns the wanted position in the lane if it is free, or else a position just after the case that has it. */
export function nearestFreePosition({ db }: ReadContext, card: Case, lane: Lane, wanted: string): string {
  const [taker, next] = nextTwoPositionsQuery(db).all({ lane, from: wanted, id: card.id });
  return taker?.position === wanted ? generateKeyBetween(wanted, next?.position) : wanted;
}
