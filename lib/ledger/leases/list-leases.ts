import { and, count, desc, eq, inArray, isNull, lte, or, type SQL, sql } from "drizzle-orm";
import * as z from "zod";
import { cachedStatement, pickColumns, subquery } from "@/db/queries";
import { claims, handoffs, tasks } from "@/db/schema";
import { runRow } from "@/lib/contracts/views/runs";
import { addSeconds } from "@/lib/domain/agenda/time";
import { findParticipant } from "../auth/find-participant";
import type { QueryHandler, ReadContext } from "../context";
import { type PagingInput, decodePageCursor, buildCursorPage } from "../paging";
import { handoffRows } from "../tables";
import { taskIdRefAndTitle, pickViewFields } from "../views";
import { type VisibilityFilter, visibilityFilterFor, whereVisible } from "../visibility";
import { viewHandoff, viewLease, viewRun } from "./run-views";

const liveClaimIds = () => subquery.select({ id: claims.id }).from(claims).where(isNull(claims.endedAt));
const OPEN_HANDOFF_CLAIM_IDS = subquery
  .select({ id: handoffs.claimId })
  .from(handoffs)
  .where(isNull(handoffs.settledAt));

/** The condition for each list of claims. Each starts from an index, so that old runs are never scanned. */
const CLAIM_LIST_CONDITIONS = {
  leases: and(
    inArray(claims.id, liveClaimIds().unionAll(OPEN_HANDOFF_CLAIM_IDS)),
    or(isNull(claims.ending), inArray(claims.ending, ["expired", "revoked"])),
  ),
  handoffs: inArray(claims.id, OPEN_HANDOFF_CLAIM_IDS),
  stale: and(
    inArray(claims.id, liveClaimIds()),
    sql`${claims.policy} ->> 'executionMode' <> 'human_only'`,
    lte(claims.lastHeartbeatAt, sql.placeholder("silentSince")),
  ),
  ofHolder: eq(claims.holderId, sql.placeholder("holderId")),
} satisfies Record<string, SQL | undefined>;

type ClaimList = keyof typeof CLAIM_LIST_CONDITIONS;

const CURSOR_SCHEMA = z.tuple([z.string(), z.string()]);

const claimListQueries = cachedStatement((db, kind: ClaimList, focus: VisibilityFilter) => {
  const isEarlier = sql`(${claims.leasedAt}, ${claims.id}) < (${sql.placeholder("leasedAt")}, ${sql.placeholder("id")})`;
  const wanted = and(CLAIM_LIST_CONDITIONS[kind], whereVisible(tasks, focus));
  const itsTask = eq(tasks.id, claims.taskId);
  return {
    rows: db
      .select({ claim: claims, task: pickColumns(tasks, ["id", "number", "title"]) })
      .from(claims)
      .crossJoin(tasks)
      .where(and(itsTask, wanted, isEarlier))
      .orderBy(desc(claims.leasedAt), desc(claims.id))
      .limit(sql.placeholder("limit"))
      .prepare(),
    total: whereVisible(tasks, focus)
      ? db.select({ n: count() }).from(claims).crossJoin(tasks).where(and(itsTask, wanted)).prepare()
      : db.select({ n: count() }).from(claims).where(wanted).prepare(),
  };
});

type ClaimListRow = ReturnType<ReturnType<typeof claimListQueries>["rows"]["all"]>[number];

function pageOfClaims<View>(
  ctx: ReadContext,
  kind: ClaimList,
  request: PagingInput & { domain?: string; holderId?: string },
  view: (row: ClaimListRow) => View,
) {
  const { rows, total } = claimListQueries(ctx.db, kind, visibilityFilterFor(ctx.actor, request.domain));
  const [leasedAt, id] = decodePageCursor(request.cursor, CURSOR_SCHEMA) ?? ["~", ""];
  const { holderId, limit } = request;
  const silentSince = addSeconds(ctx.now, -ctx.settings.staleSeconds);
  const values = { leasedAt, id, holderId, silentSince, limit: limit + 1 };
  return buildCursorPage(rows.all(values), {
    limit,
    total: total.get(values)?.n ?? 0,
    keyOf: ({ claim }) => [claim.leasedAt, claim.id],
    view,
  });
}

export const listLeases = ((ctx, request) =>
  pageOfClaims(ctx, "leases", request, ({ claim, task }) =>
    viewLease(ctx, claim, task),
  )) satisfies QueryHandler<"listLeases">;

export function listStaleLeases(ctx: ReadContext, request: PagingInput & { domain?: string }) {
  return pageOfClaims(ctx, "stale", request, ({ claim, task }) => viewLease(ctx, claim, task));
}

export const listHandoffs = ((ctx, request) =>
  pageOfClaims(ctx, "handoffs", request, ({ claim, task }) =>
    viewHandoff(ctx, handoffRows.getBy(ctx.db, "claimId", claim.id), task),
  )) satisfies QueryHandler<"listHandoffs">;

export const listRuns: QueryHandler<"listRuns"> = (ctx, { id, ...paging }) => {
  const holderId = findParticipant(ctx, id, { retired: true }).id;
  return pageOfClaims(ctx, "ofHolder", { ...paging, holderId }, ({ claim, task }) =>
    pickViewFields(runRow, { ...viewRun(ctx, claim), ...taskIdRefAndTitle(task) }),
  );
};
