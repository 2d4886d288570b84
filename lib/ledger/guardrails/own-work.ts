import { and, eq, isNull, min, sql } from "drizzle-orm";
import type { Db } from "@/db/rows";
import { claims, handoffs, participants, tasks } from "@/db/schema";
import { isOneOf } from "@/db/schema/columns";
import { secondsBetween } from "@/lib/domain/agenda/time";
import { OWN_SOURCE } from "@/lib/domain/guardrails/finding";
import type { WorkStage } from "@/lib/domain/guardrails/outside";
import { isPlan, LINEAR_SOURCE, referencesIn, type Work } from "@/lib/domain/guardrails/work";
import { taskRef } from "@/lib/domain/work/card";
import { OPEN_STATUSES, type Status } from "@/lib/domain/work/task";
import type { Reading } from "../context";
import { bindingRows, claimRows, commentRows, taskRows } from "../tables";

const STAGE_OF: Partial<Record<Status, WorkStage>> = {
  ready: "ready",
  claimed: "running",
  active: "running",
  submitted: "review",
  waiting: "blocked",
  blocked: "blocked",
};

/** Docket's tasks as the detectors see them. Those that no rule could fire on are not read. */
export function ownWork({ db, now, settings }: Pick<Reading, "db" | "now" | "settings">): Work[] {
  const people = new Map(
    db
      .select()
      .from(participants)
      .all()
      .map((one) => [one.id, one]),
  );
  const held = new Map(
    db
      .select()
      .from(claims)
      .where(isNull(claims.endedAt))
      .all()
      .map((claim) => [claim.taskId, claim]),
  );
  const handedOff = new Map(
    db
      .select({ taskId: handoffs.taskId, at: min(handoffs.createdAt) })
      .from(handoffs)
      .where(isNull(handoffs.settledAt))
      .groupBy(handoffs.taskId)
      .all()
      .map(({ taskId, at }) => [taskId, at]),
  );
  const { id, number, status, assignee, tags, planRequired } = tasks;
  const ofInterest = sql`(${status} in ('claimed', 'active')
    or ${id} in (select task_id from ${handoffs} where settled_at is null)
    or ${planRequired} or instr(lower(${tags}), lower(${settings.routingPrefix}))
    or ${assignee} in (select id from ${participants} where retired_at is not null))`;
  const rows = db
    .select({ id, number, status, assignee, tags, planRequired })
    .from(tasks)
    .where(and(isOneOf(status, OPEN_STATUSES), eq(tasks.someday, false), ofInterest))
    .all();

  return rows.map((task) => {
    const claim = held.get(task.id);
    const routed = people.get(task.assignee ?? "");
    const needsPlan = claim?.policy.planRequired ?? task.planRequired;
    // A person's claim has no heartbeats to miss.
    const beats = claim?.policy.executionMode !== "human_only";
    return {
      source: OWN_SOURCE,
      id: taskRef(task),
      cardId: task.id,
      title: "",
      stage: STAGE_OF[task.status] ?? "backlog",
      ...(claim ? trackedAs(db, task.id) : { issues: [] }),
      assignee: routed && !routed.retiredAt ? routed.name : null,
      labels: task.tags,
      needsRouting: Boolean(routed?.retiredAt),
      holds: claim
        ? [
            {
              holder: people.get(claim.holderId)?.name ?? null,
              since: beats ? claim.leasedAt : null,
              until: claim.leaseUntil,
              heartbeatAt: beats ? claim.lastHeartbeatAt : null,
            },
          ]
        : [],
      needsPlan,
      hasPlan: needsPlan && (claim ? claim.plan !== null : wasPlanned(db, task.id)),
      // Every such run starts without its plan, and is given as long for it as for a heartbeat.
      atPlanGate:
        needsPlan && claim !== undefined && secondsBetween(claim.leasedAt, now) >= settings.staleSeconds,
      handedOffAt: task.status === "ready" ? (handedOff.get(task.id) ?? null) : null,
    };
  });
}

function trackedAs(db: Db, taskId: string): Pick<Work, "issues" | "boundTo"> {
  const { title, summary, sourceRefs } = taskRows.get(db, taskId);
  const binding = bindingRows.findBy(db, "id", taskId);
  const texts = [title, summary, ...sourceRefs, ...commentsOn(db, taskId)];
  if (binding?.source === LINEAR_SOURCE) texts.push(binding.externalId);
  return {
    issues: referencesIn(texts),
    ...(binding && { boundTo: { source: binding.source, id: binding.externalId } }),
  };
}

function wasPlanned(db: Db, taskId: string): boolean {
  return (
    commentsOn(db, taskId).some(isPlan) ||
    claimRows.allBy(db, "taskId", taskId).some(({ plan }) => plan !== null)
  );
}

function commentsOn(db: Db, cardId: string): string[] {
  return commentRows.allBy(db, "cardId", cardId).map((comment) => comment.text);
}
