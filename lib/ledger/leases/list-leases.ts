import { and, count, desc, eq, lte, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { prepared, rowCount } from "@/db/rows";
import { claims, handoffs, tasks } from "@/db/schema";
import { runRow } from "@/lib/contracts/views/runs";
import { addSeconds } from "@/lib/domain/agenda/time";
import { findParticipant } from "../access/directory";
import type { Query, Reading } from "../context";
import { type Paging, readCursor, toPage } from "../paging";
import { handoffRows } from "../tables";
import { about, project } from "../views";
import { type Focus, focusOf, visible } from "../visibility";
import { viewHandoff, viewLease, viewRun } from "./run-views";

const live = sql`select id from ${claims} where ended_at is null`;
const handedOff = sql`select claim_id from ${handoffs} where settled_at is null`;

/** Each starts from a small partial index, so that the runs of past years are never read. */
const KINDS = {
  leases: and(
    sql`${claims.id} in (${live} union all ${handedOff})`,
    sql`coalesce(${claims.ending}, 'expired') in ('expired', 'revoked')`,
  ),
  handoffs: sql`${claims.id} in (${handedOff})`,
  stale: and(
    sql`${claims.id} in (${live})`,
    sql`${claims.policy} ->> 'executionMode' <> 'human_only'`,
    lte(claims.lastHeartbeatAt, sql.placeholder("silentSince")),
  ),
  ofHolder: eq(claims.holderId, sql.placeholder("holderId")),
} satisfies Record<string, SQL | undefined>;

const KEY = z.tuple([z.string(), z.string()]);

const statements = prepared((db, kind: keyof typeof KINDS, focus: Focus) => {
  const wanted = and(KINDS[kind], visible(tasks, focus));
  const itsTask = eq(tasks.id, claims.taskId);
  const started = kind === "ofHolder" ? sql`${claims.leasedAt}` : sql`+${claims.leasedAt}`;
  return {
    rows: db
      .select({ claim: claims, task: { id: tasks.id, number: tasks.number, title: tasks.title } })
      .from(claims)
      .crossJoin(tasks)
      .where(
        and(
          itsTask,
          wanted,
          sql`(${started}, +${claims.id}) < (${sql.placeholder("leasedAt")}, ${sql.placeholder("id")})`,
        ),
      )
      .orderBy(desc(started), desc(claims.id))
      .limit(rowCount("limit"))
      .prepare(),
    total: visible(tasks, focus)
      ? db.select({ n: count() }).from(claims).crossJoin(tasks).where(and(itsTask, wanted)).prepare()
      : db.select({ n: count() }).from(claims).where(wanted).prepare(),
  };
});

type Row = ReturnType<ReturnType<typeof statements>["rows"]["all"]>[number];

function pageOfClaims<View>(
  ctx: Reading,
  kind: keyof typeof KINDS,
  request: Paging & { domain?: string; holderId?: string },
  view: (row: Row) => View,
) {
  const { rows, total } = statements(ctx.db, kind, focusOf(ctx.actor, request.domain));
  const [leasedAt, id] = readCursor(request.cursor, KEY) ?? ["~", ""];
  const values = {
    leasedAt,
    id,
    holderId: request.holderId,
    silentSince: addSeconds(ctx.now, -ctx.settings.staleSeconds),
    limit: request.limit + 1,
  };
  return toPage(rows.all(values), {
    limit: request.limit,
    total: total.get(values)?.n ?? 0,
    keyOf: ({ claim }) => [claim.leasedAt, claim.id],
    view,
  });
}

export const listLeases = ((ctx, request) =>
  pageOfClaims(ctx, "leases", request, ({ claim, task }) =>
    viewLease(ctx, claim, task),
  )) satisfies Query<"listLeases">;

export function listStaleLeases(ctx: Reading, request: Paging & { domain?: string }) {
  return pageOfClaims(ctx, "stale", request, ({ claim, task }) => viewLease(ctx, claim, task));
}

export const listHandoffs = ((ctx, request) =>
  pageOfClaims(ctx, "handoffs", request, ({ claim, task }) =>
    viewHandoff(ctx, handoffRows.getBy(ctx.db, "claimId", claim.id), task),
  )) satisfies Query<"listHandoffs">;

export const listRuns: Query<"listRuns"> = (ctx, { id, ...paging }) =>
  pageOfClaims(
    ctx,
    "ofHolder",
    { ...paging, holderId: findParticipant(ctx, id, { retired: true }).id },
    ({ claim, task }) => project(runRow, { ...viewRun(ctx, claim), ...about(task) }),
  );
