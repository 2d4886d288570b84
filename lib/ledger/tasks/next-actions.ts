import { type OperationName, operations } from "@/lib/contracts/operations";
import { fillRoute } from "@/lib/contracts/routes";
import type { NextAction } from "@/lib/contracts/views/cards";
import type { Actor } from "@/lib/domain/authority/actor";
import { checkAccess, decideAuthority } from "@/lib/domain/authority/authorise";
import { checkDecider, checkUsable } from "@/lib/domain/authority/effect-request";
import type { Claim } from "@/lib/domain/leases/claim";
import { checkPlanned } from "@/lib/domain/leases/lease";
import { checkClaimable, checkNotPaused } from "@/lib/domain/leases/take-claim";
import { checkReviewer } from "@/lib/domain/review/review";
import { mayEdit } from "@/lib/domain/work/edit-task";
import { stepsFrom } from "@/lib/domain/work/lifecycle";
import { isSkippable } from "@/lib/domain/work/occurrence";
import { isTodo } from "@/lib/domain/work/policy";
import type { Task } from "@/lib/domain/work/task";
import { checkMoveRisk, stepsOpenTo } from "@/lib/domain/work/transition";
import type { Reading } from "../context";
import { effectsOf, isInterested } from "../effects/of-task";
import { needOfTask } from "../grants/need";
import { involvementIn, surroundingsOf } from "../leases/claims";

/** Asks the same rules that would judge each call, so that what is offered is what is allowed. */
export function nextActions(ctx: Reading, task: Task, claim: Claim | undefined): NextAction[] {
  const actions: NextAction[] = [];
  const offer = (
    operation: OperationName,
    id: string,
    rule: (actor: Actor) => boolean = () => true,
    more: Pick<NextAction, "to" | "needs"> = {},
  ) => {
    const declared = operations[operation];
    if (!checkAccess(ctx.actor, operation, declared).ok) return;
    const actor = decideAuthority(ctx.actor, operation, declared, needOfTask(task, operation, more.to));
    if (actor.ok && rule(actor.value))
      actions.push({ operation, method: declared.method, path: fillRoute(operation, { id }).path, ...more });
  };
  const holderId = claim?.holderId ?? null;

  if (task.status === "ready")
    offer(
      "claimTask",
      task.id,
      (actor) =>
        checkNotPaused(actor).ok && checkClaimable(task, surroundingsOf(ctx, task), actor, ctx.now).ok,
    );
  if (claim?.holderId === ctx.actor.id) {
    const work = checkPlanned(claim).ok
      ? (["heartbeat", "addEvidence", "requestEffect", "submit"] as const)
      : [];
    for (const operation of ["postPlan", ...work, "releaseClaim"] as const) offer(operation, claim.id);
  } else if (claim) offer("revokeClaim", claim.id);
  if (task.status === "submitted" && task.submissionId)
    offer(
      "reviewSubmission",
      task.submissionId,
      (actor) => checkReviewer(task, actor, involvementIn(ctx, task)).ok,
    );

  for (const request of effectsOf(ctx, task)) {
    if (request.state === "pending")
      offer(
        "decideEffect",
        request.id,
        (actor) => checkDecider(request, task, actor, isInterested(ctx, request, claim)).ok,
      );
    if (holderId === ctx.actor.id && checkUsable(request, ctx.now).ok) offer("markEffectUsed", request.id);
  }
  for (const step of stepsFrom(task.status, isTodo(task))) {
    const { to, needs } = step;
    const isOpen = (actor: Actor) =>
      stepsOpenTo(task, { actor, holderId }).includes(step) && checkMoveRisk(task, { actor, holderId }).ok;
    if (to === "closed" && isTodo(task)) offer("completeTask", task.id, isOpen);
    offer("moveTask", task.id, isOpen, { to, ...(needs && { needs }) });
  }
  if (isSkippable(task)) offer("skipOccurrence", task.id, (actor) => mayEdit(task, actor));
  offer("updateTask", task.id, (actor) => mayEdit(task, actor));
  offer("commentOnTask", task.id);
  return actions;
}
