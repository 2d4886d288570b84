import { and, count, inArray } from "drizzle-orm";
import { cachedStatement } from "@/db/queries";
import { cases, tasks } from "@/db/schema";
import { keysOf } from "@/lib/domain/values";
import type { CardKind } from "@/lib/domain/work/card";
import type { Lane } from "@/lib/domain/work/case";
import type { TaskStatus } from "@/lib/domain/work/task";
import type { ReadContext } from "../context";
import { type VisibilityFilter, whereVisible } from "../visibility";
import { type CardFilterValues, whereCardFilters } from "./filters";

type CardStates = readonly (Lane | TaskStatus)[];

const countQuery = cachedStatement(
  (db, kind: CardKind, states: CardStates, focus: VisibilityFilter, given: (keyof CardFilterValues)[]) => {
    const [table, state] = kind === "case" ? [cases, cases.lane] : [tasks, tasks.status];
    return db
      .select({ total: count() })
      .from(table)
      .where(and(inArray(state, states), whereCardFilters(table, given), whereVisible(table, focus)))
      .prepare();
  },
);

/** Counts the visible cards that are in the given lanes or statuses and pass the filters. */
export function countCards(
  { db }: ReadContext,
  kind: CardKind,
  states: CardStates,
  focus: VisibilityFilter,
  filters: CardFilterValues = {},
): number {
  return countQuery(db, kind, states, focus, keysOf(filters)).get(filters)?.total ?? 0;
}
