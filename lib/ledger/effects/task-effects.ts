import { type EffectView, effectView } from "@/lib/contracts/views/effects";
import { type EffectRequest, currentEffectState } from "@/lib/domain/effects/effect-request";
import type { Grant } from "@/lib/domain/grants/grant";
import type { FieldValues } from "@/lib/domain/history/event";
import type { Claim } from "@/lib/domain/leases/claim";
import { pick } from "@/lib/domain/values";
import type { Task } from "@/lib/domain/work/task";
import type { ReadContext, WriteContext } from "../context";
import { relatedParticipantIds } from "../grants/chains";
import { recordEvent } from "../history/record";
import { claimRows, effectRows } from "../tables";
import { pickViewFields, getParticipantSummary } from "../views";

export function listEffectRequests({ db }: ReadContext, task: Pick<Task, "id">) {
  return effectRows.allBy(db, "taskId", task.id);
}

export function hasPendingEffectRequest(ctx: ReadContext, task: Task) {
  return listEffectRequests(ctx, task).some(({ state }) => state === "pending");
}

/**
 * Returns true if the task is waiting because its holder released it that way. Such a wait ends when the last effect
 * request is decided, whereas a wait that a person set does not.
 */
export function wasLeftWaitingByHolder({ db }: ReadContext, task: Task) {
  if (task.status !== "waiting") return false;
  const last = claimRows.allBy(db, "taskId", task.id).at(-1);
  return last?.ending === "released" && last.endedAt === task.movedAt;
}

export function changeEffectRequest(
  tx: WriteContext,
  request: EffectRequest,
  patch: Partial<EffectRequest>,
  data: FieldValues = {},
): EffectView {
  const changed = { ...request, ...patch };
  effectRows.update(tx.db, request.id, patch);
  const type = changed.state === "pending" ? "effect.requested" : (`effect.${changed.state}` as const);
  recordEvent(tx, request.taskId, type, {
    data: { effectId: request.id, ...pick(request, ["effect", "target"]), ...data },
  });
  return viewEffect(tx, changed);
}

/** Pending and approved requests applied only to the task as it was when they were made. */
export function withdrawOpenEffectRequests(tx: WriteContext, task: Task) {
  for (const request of listEffectRequests(tx, task))
    if (["pending", "approved"].includes(currentEffectState(request, tx.now)))
      changeEffectRequest(tx, request, { state: "withdrawn" });
}

export function withdrawApprovalsFromGrant(tx: WriteContext, grant: Grant) {
  for (const request of effectRows.allBy(tx.db, "grantId", grant.id))
    if (currentEffectState(request, tx.now) === "approved")
      changeEffectRequest(tx, request, { state: "withdrawn" });
}

export function hasConflictOfInterest(ctx: ReadContext, request: EffectRequest, held: Claim | undefined) {
  return relatedParticipantIds(ctx, ctx.actor.id).some(
    (id) => id === request.requestedBy || id === held?.holderId,
  );
}

export function viewEffect(ctx: ReadContext, request: EffectRequest) {
  return pickViewFields(effectView, {
    ...request,
    state: currentEffectState(request, ctx.now),
    requestedBy: getParticipantSummary(ctx, request.requestedBy),
    decidedBy: request.decidedBy === null ? null : getParticipantSummary(ctx, request.decidedBy),
  });
}
