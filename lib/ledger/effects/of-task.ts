import { type EffectView, effectView } from "@/lib/contracts/views/effects";
import { type EffectRequest, effectState } from "@/lib/domain/authority/effect-request";
import type { Grant } from "@/lib/domain/authority/grant";
import type { Fields } from "@/lib/domain/history/event";
import type { Claim } from "@/lib/domain/leases/claim";
import { pick } from "@/lib/domain/values";
import type { Task } from "@/lib/domain/work/task";
import type { Reading, Writing } from "../context";
import { kinOf } from "../grants/chains";
import { record } from "../history/record";
import { effectRows } from "../tables";
import { project, who } from "../views";

export function effectsOf({ db }: Reading, task: Pick<Task, "id">): EffectRequest[] {
  return effectRows.allBy(db, "taskId", task.id);
}

export function changeEffect(
  tx: Writing,
  request: EffectRequest,
  patch: Partial<EffectRequest>,
  said: Fields = {},
): EffectView {
  const changed = { ...request, ...patch };
  effectRows.update(tx.db, request.id, patch);
  const type = changed.state === "pending" ? "effect.requested" : (`effect.${changed.state}` as const);
  record(tx, request.taskId, type, {
    data: { effectId: request.id, ...pick(request, ["effect", "target"]), ...said },
  });
  return viewEffect(tx, changed);
}

/** What was asked or approved was for the task as it then stood. */
export function withdrawEffects(tx: Writing, task: Task): void {
  for (const request of effectsOf(tx, task))
    if (["pending", "approved"].includes(effectState(request, tx.now)))
      changeEffect(tx, request, { state: "withdrawn" });
}

export function withdrawApprovalsUnder(tx: Writing, grant: Grant): void {
  for (const request of effectRows.allBy(tx.db, "grantId", grant.id))
    if (effectState(request, tx.now) === "approved") changeEffect(tx, request, { state: "withdrawn" });
}

export function isInterested(ctx: Reading, request: EffectRequest, held: Claim | undefined): boolean {
  return kinOf(ctx, ctx.actor.id).some((id) => id === request.requestedBy || id === held?.holderId);
}

export function viewEffect(ctx: Reading, request: EffectRequest): EffectView {
  return project(effectView, {
    ...request,
    state: effectState(request, ctx.now),
    requestedBy: who(ctx, request.requestedBy),
    decidedBy: request.decidedBy === null ? null : who(ctx, request.decidedBy),
  });
}
