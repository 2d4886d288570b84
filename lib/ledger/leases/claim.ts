import { and, asc, eq, gt, isNull, lte, min, or, sql } from "drizzle-orm";
import { prepared, rowCount } from "@/db/rows";
import { cases, claims, dependencies, tasks, UNDATED, WHERE } from "@/db/schema";
import { isOneOf } from "@/db/schema/columns";
import { operations, type Parsed } from "@/lib/contracts/operations";
import type { ClaimView } from "@/lib/contracts/views/runs";
import type { Instant } from "@/lib/domain/agenda/time";
import { chainsNaming, decideAuthority, sightThrough } from "@/lib/domain/authority/authorise";
import { must } from "@/lib/domain/decision";
import { checkClaimable, checkNotPaused, newClaim, startsItsCase } from "@/lib/domain/leases/take-claim";
import { taskRef } from "@/lib/domain/work/card";
import { RESTING_LANES } from "@/lib/domain/work/case";
import { DONE_STATUSES, enter, type Task } from "@/lib/domain/work/task";
import { changeCase, changeTask } from "../cards/change";
import { findTask } from "../cards/find";
import { positionAtTop } from "../cases/position";
import type { Command, Reading, Writing } from "../context";
import { needOfTask } from "../grants/need";
import { newId } from "../ids";
import { fenceFloor } from "../keeping/marks";
import { noteClaimed } from "../packets/staleness";
import { caseRows, claimRows } from "../tables";
import { type Focus, visible } from "../visibility";
import { surroundingsOf } from "./claims";
import { viewClaim } from "./run-views";

export const claimTask: Command<"claimTask"> = {
  run(tx, { id, leaseSeconds }) {
    const task = findTask(tx, id);
    must(checkNotPaused(tx.actor));
    must(checkClaimable(task, surroundingsOf(tx, task), tx.actor, tx.now));
    return take(tx, task, leaseSeconds);
  },
};

export const claimNext: Command<"claimNext"> = {
  wait: {
    seconds: ({ waitSeconds = 0 }) => waitSeconds,
    idleUntil: (ctx, { except }) =>
      ctx.actor.paused || nextTask(ctx, except) ? undefined : { at: nextChanceAt(ctx) },
  },
  run(tx, { leaseSeconds, except }) {
    must(checkNotPaused(tx.actor));
    const next = nextTask(tx, except);
    return next ? take({ ...tx, actor: next.claimer }, next.task, leaseSeconds) : null;
  },
};

function nextTask(ctx: Reading, except: Parsed<"claimNext">["except"] = []) {
  const isWanted = (task: Task) =>
    !except.some(({ id, version }) => [task.id, taskRef(task)].includes(id) && version === task.version);
  const statement = candidates(ctx.db, {
    sight: sightThrough(chainsNaming(ctx.actor, "claimNext", operations.claimNext)),
  });
  // The first nearly always will do; the batches grow for when many will not.
  for (let offset = 0, limit = 1; ; offset += limit, limit *= 4) {
    const batch = statement.all({ actorId: ctx.actor.id, now: ctx.now, offset, limit });
    for (const task of batch.filter(isWanted)) {
      const claimer = decideAuthority(
        ctx.actor,
        "claimNext",
        operations.claimNext,
        needOfTask(task, "claimNext"),
      );
      if (claimer.ok && checkClaimable(task, surroundingsOf(ctx, task), claimer.value, ctx.now).ok)
        return { task, claimer: claimer.value };
    }
    if (batch.length < limit) return undefined;
  }
}

const chances = prepared((db) => [
  db
    .select({ at: min(tasks.notBefore) })
    .from(tasks)
    .where(and(WHERE.forAgents, gt(tasks.notBefore, sql.placeholder("now"))))
    .prepare(),
  db
    .select({ at: min(claims.leaseUntil) })
    .from(claims)
    .where(and(isNull(claims.endedAt), gt(claims.leaseUntil, sql.placeholder("now"))))
    .prepare(),
]);

/** When a deferred task starts, or a lease runs out. */
function nextChanceAt({ db, now }: Reading): Instant | undefined {
  return chances(db)
    .flatMap((statement) => statement.get({ now })?.at ?? [])
    .sort()[0];
}

/** Only narrows the search: `checkClaimable` decides. */
const candidates = prepared((db, focus: Focus) =>
  db
    .select()
    .from(tasks)
    .where(
      and(
        WHERE.forAgents,
        visible(tasks, focus),
        or(isNull(tasks.assignee), eq(tasks.assignee, sql.placeholder("actorId"))),
        or(isNull(tasks.notBefore), lte(tasks.notBefore, sql.placeholder("now"))),
        sql`not exists (select 1 from ${cases} parent where parent.id = tasks.case_id and ${isOneOf(sql`parent.lane`, RESTING_LANES)})`,
        sql`not exists (
          select 1 from ${dependencies} link join ${tasks} needed on needed.id = link.depends_on
          where link.task_id = tasks.id and needed.last_done_on is null and not ${isOneOf(sql`needed.status`, DONE_STATUSES)})`,
      ),
    )
    .orderBy(asc(tasks.priority), UNDATED, asc(tasks.dueOn), asc(tasks.number))
    .limit(rowCount("limit"))
    .offset(rowCount("offset"))
    .prepare(),
);

function take(tx: Writing, task: Task, leaseSeconds = tx.settings.leaseSeconds): ClaimView {
  const { grant } = tx.actor;
  if (!grant) throw new Error("Docket itself claims nothing.");
  const terms = { leaseSeconds, runCapSeconds: tx.settings.runCapSeconds, fenceFloor: fenceFloor(tx.db) };
  const claim = { id: newId("claim", tx.now), ...newClaim(task, grant, terms, tx.now) };
  claimRows.insert(tx.db, claim);
  noteClaimed(tx, task);
  const data = { claimId: claim.id, leaseUntil: claim.leaseUntil };
  changeTask(tx, task, { ...enter("claimed"), fence: claim.fence }, { type: "task.claimed", data });

  const parent = task.caseId === null ? undefined : caseRows.get(tx.db, task.caseId);
  if (parent && startsItsCase(task, parent)) {
    const started = { lane: "doing", position: positionAtTop(tx, parent, "doing") } as const;
    // Those who see the case may not know of the task.
    const reason = task.sensitivity === parent.sensitivity ? "One of its tasks was claimed" : undefined;
    changeCase(tx, parent, started, { type: "case.moved", reason });
  }
  return viewClaim(tx, claim, task);
}
