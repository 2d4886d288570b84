import { and, eq, inArray, isNotNull, isNull, min, or, sql } from "drizzle-orm";
import { type Db, inJsonList } from "@/db/queries";
import { handoffs, participants, tasks } from "@/db/schema";
import { secondsBetween } from "@/lib/domain/agenda/time";
import { DOCKET_SOURCE } from "@/lib/domain/guardrails/finding";
import type { WorkStage } from "@/lib/domain/guardrails/outside-board";
import {
  isPlanComment,
  LINEAR_SOURCE,
  findIssueKeys,
  type BoardWorkItem,
} from "@/lib/domain/guardrails/work-item";
import { formatTaskRef } from "@/lib/domain/work/card";
import { OPEN_STATUSES, type TaskStatus } from "@/lib/domain/work/task";
import type { ReadContext } from "../context";
import { listLiveClaims } from "../leases/claims";
import { bindingRows, claimRows, commentRows, participantRows, taskRows } from "../tables";

const STAGE_BY_STATUS: Partial<Record<TaskStatus, WorkStage>> = {
  ready: "ready",
  claimed: "running",
  active: "running",
  submitted: "review",
  waiting: "blocked",
  blocked: "blocked",
};

/**
 * Converts Docket's open tasks to the work items that the guardrail detectors check. Tasks that no rule could match
 * are not loaded.
 */
export function listTasksAsWorkItems(ctx: Pick<ReadContext, "db" | "now" | "settings">): BoardWorkItem[] {
  const { db, now, settings } = ctx;
  const held = new Map(listLiveClaims(db).map((claim) => [claim.taskId, claim]));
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
  const ofInterest = or(
    inArray(status, ["claimed", "active"]),
    inJsonList(id, [...handedOff.keys()]),
    eq(planRequired, true),
    sql`instr(lower(${tags}), lower(${settings.routingPrefix}))`,
    inArray(
      assignee,
      db.select({ id: participants.id }).from(participants).where(isNotNull(participants.retiredAt)),
    ),
  );
  const rows = db
    .select({ id, number, status, assignee, tags, planRequired })
    .from(tasks)
    .where(and(inArray(status, OPEN_STATUSES), eq(tasks.someday, false), ofInterest))
    .all();

  return rows.map((task) => {
    const claim = held.get(task.id);
    const routed = participantRows.find(db, task.assignee);
    const needsPlan = claim?.policy.planRequired ?? task.planRequired;
    // People do not send heartbeats, so their claims cannot miss any.
    const beats = claim?.policy.executionMode !== "human_only";
    return {
      source: DOCKET_SOURCE,
      id: formatTaskRef(task),
      cardId: task.id,
      title: "",
      stage: STAGE_BY_STATUS[task.status] ?? "backlog",
      ...(claim ? issueReferencesOfTask(db, task.id) : { issues: [] }),
      assignee: routed && !routed.retiredAt ? routed.name : null,
      labels: task.tags,
      needsRouting: Boolean(routed?.retiredAt),
      holds: claim
        ? [
            {
              holder: participantRows.get(db, claim.holderId).name,
              since: beats ? claim.leasedAt : null,
              until: claim.leaseUntil,
              heartbeatAt: beats ? claim.lastHeartbeatAt : null,
            },
          ]
        : [],
      needsPlan,
      hasPlan: needsPlan && (claim ? claim.plan !== null : hasPostedPlan(db, task.id)),
      // Every run starts without a plan, so allow as long to post one as is allowed between heartbeats.
      atPlanGate:
        needsPlan && claim !== undefined && secondsBetween(claim.leasedAt, now) >= settings.staleSeconds,
      handedOffAt: task.status === "ready" ? (handedOff.get(task.id) ?? null) : null,
    };
  });
}

function issueReferencesOfTask(db: Db, taskId: string) {
  const { title, summary, sourceRefs } = taskRows.get(db, taskId);
  const binding = bindingRows.find(db, taskId);
  const texts = [title, summary, ...sourceRefs, ...commentTextsOf(db, taskId)];
  if (binding?.source === LINEAR_SOURCE) texts.push(binding.externalId);
  return {
    issues: findIssueKeys(texts),
    ...(binding && { boundTo: { source: binding.source, id: binding.externalId } }),
  };
}

function hasPostedPlan(db: Db, taskId: string) {
  return (
    commentTextsOf(db, taskId).some(isPlanComment) ||
    claimRows.allBy(db, "taskId", taskId).some(({ plan }) => plan !== null)
  );
}

function commentTextsOf(db: Db, cardId: string) {
  return commentRows.allBy(db, "cardId", cardId).map((comment) => comment.text);
}
