import { and, eq, gt, sql } from "drizzle-orm";
import * as z from "zod";
import { cachedStatement } from "@/db/queries";
import { cases } from "@/db/schema";
import { keysOf } from "@/lib/domain/values";
import { type Case, LANES } from "@/lib/domain/work/case";
import { countCards } from "../cards/count";
import { findCase } from "../cards/find";
import { whereCardFilters, type CardFilterValues, resolveCardFilters } from "../cards/filters";
import type { QueryHandler } from "../context";
import { decodePageCursor, buildCursorPage } from "../paging";
import { type VisibilityFilter, visibilityFilterFor, whereVisible } from "../visibility";
import { viewCase, viewCaseRow } from "./case-view";

const CURSOR_SCHEMA = z.tuple([z.enum(LANES), z.string()]);

const casesInLaneQuery = cachedStatement((db, focus: VisibilityFilter, given: (keyof CardFilterValues)[]) =>
  db
    .select()
    .from(cases)
    .where(
      and(
        eq(cases.lane, sql.placeholder("lane")),
        gt(cases.position, sql.placeholder("after")),
        whereCardFilters(cases, given),
        whereVisible(cases, focus),
      ),
    )
    .orderBy(cases.position)
    .limit(sql.placeholder("limit"))
    .prepare(),
);

export const getCase: QueryHandler<"getCase"> = (ctx, { id }) => viewCase(ctx, findCase(ctx, id));

export const listCases: QueryHandler<"listCases"> = async (
  ctx,
  { lane: lanes = [...LANES], domain, limit, cursor, ...asked },
) => {
  const filters = await resolveCardFilters(ctx, asked);
  const focus = visibilityFilterFor(ctx.actor, domain);
  const [fromLane, after] = decodePageCursor(cursor, CURSOR_SCHEMA) ?? [LANES[0], ""];
  const rows: Case[] = [];
  for (const lane of LANES.slice(LANES.indexOf(fromLane))) {
    if (!lanes.includes(lane) || rows.length > limit) continue;
    const values = {
      ...filters,
      lane,
      after: lane === fromLane ? after : "",
      limit: limit + 1 - rows.length,
    };
    rows.push(...casesInLaneQuery(ctx.db, focus, keysOf(filters)).all(values));
  }
  return buildCursorPage(rows, {
    limit,
    total: countCards(ctx, "case", lanes, focus, filters),
    keyOf: (card) => [card.lane, card.position],
    view: (card) => viewCaseRow(ctx, card),
  });
};
