import { and, asc, eq, gt, sql } from "drizzle-orm";
import { z } from "zod";
import { prepared, rowCount } from "@/db/rows";
import { cases } from "@/db/schema";
import { keysOf } from "@/lib/domain/values";
import { type Case, LANES } from "@/lib/domain/work/case";
import { findCase } from "../cards/find";
import { countNarrowed, narrowedBy, type Narrowing, narrowingOf } from "../cards/narrowing";
import type { Query } from "../context";
import { readCursor, toPage } from "../paging";
import { type Focus, focusOf, visible } from "../visibility";
import { viewCase, viewCaseRow } from "./case-view";

const KEY = z.tuple([z.enum(LANES), z.string()]);

const inLane = prepared((db, focus: Focus, given: (keyof Narrowing)[]) =>
  db
    .select()
    .from(cases)
    .where(
      and(
        eq(cases.lane, sql.placeholder("lane")),
        focus.domain === undefined ? undefined : eq(cases.domain, focus.domain),
        gt(cases.position, sql.placeholder("after")),
        narrowedBy(cases, given),
        visible(cases, focus),
      ),
    )
    .orderBy(asc(cases.position))
    .limit(rowCount("limit"))
    .prepare(),
);

export const getCase: Query<"getCase"> = (ctx, { id }) => viewCase(ctx, findCase(ctx, id));

export const listCases: Query<"listCases"> = async (
  ctx,
  { lane: lanes = [...LANES], domain, limit, cursor, ...asked },
) => {
  const narrowing = await narrowingOf(ctx, asked);
  const given = keysOf(narrowing);
  const focus = focusOf(ctx.actor, domain);
  const [fromLane, after] = readCursor(cursor, KEY) ?? [LANES[0], ""];
  const rows: Case[] = [];
  for (const lane of LANES.slice(LANES.indexOf(fromLane))) {
    if (!lanes.includes(lane) || rows.length > limit) continue;
    rows.push(
      ...inLane(ctx.db, focus, given).all({
        ...narrowing,
        lane,
        after: lane === fromLane ? after : "",
        limit: limit + 1 - rows.length,
      }),
    );
  }
  return toPage(rows, {
    limit,
    total: countNarrowed(ctx, "case", lanes, focus, narrowing),
    keyOf: (card) => [card.lane, card.position],
    view: (card) => viewCaseRow(ctx, card),
  });
};
