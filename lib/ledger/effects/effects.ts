import { sha256Hex } from "@/lib/auth/secrets";
import {
  approveByStandingGrant,
  checkApprovalUsable,
  checkMayDecideEffect,
  checkMayRequestEffect,
  currentEffectState,
  effectDecisionPatch,
} from "@/lib/domain/effects/effect-request";
import { riskOfEffect } from "@/lib/domain/effects/effects";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { checkClaimLive } from "@/lib/domain/leases/lease";
import { keysOf, pick, isDeepEqual } from "@/lib/domain/values";
import { formatTaskRef } from "@/lib/domain/work/card";
import { enterStatusPatch } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import { requireWithVisibleTask } from "../cards/find";
import type { CommandHandler, QueryHandler, ReadContext } from "../context";
import { fail } from "../fail";
import { recordEvent } from "../history/record";
import { newId } from "../ids";
import { findOwnLiveClaim, findLiveClaimOnTask } from "../leases/claims";
import { markTaskActive } from "../leases/heartbeat";
import { requirePasskey } from "../passkeys/require";
import { claimRows, effectRows } from "../tables";
import {
  changeEffectRequest,
  listEffectRequests,
  hasPendingEffectRequest,
  hasConflictOfInterest,
  wasLeftWaitingByHolder,
  viewEffect,
} from "./task-effects";

export const requestEffect: CommandHandler<"requestEffect"> = {
  run(tx, { id: claimId, ...asked }) {
    const [claim, task] = findOwnLiveClaim(tx, claimId);
    markTaskActive(tx, claim, task);
    const earlier = listEffectRequests(tx, task);
    const open = earlier.find(
      (other) =>
        ["pending", "approved"].includes(currentEffectState(other, tx.now)) &&
        isDeepEqual(pick(other, keysOf(asked)), asked),
    );
    if (open) return viewEffect(tx, open);

    unwrapOrThrow(checkMayRequestEffect(claim.policy, asked.effect, earlier));
    const id = newId("effect", tx.now);
    const { contextVersion } = claim;
    effectRows.insert(tx.db, {
      id,
      taskId: task.id,
      claimId,
      contextVersion,
      ...asked,
      state: "pending",
      requestedBy: tx.actor.id,
      requestedAt: tx.now,
    });
    recordEvent(tx, task.id, "effect.requested", { data: { effectId: id, claimId, ...asked } });
    const request = effectRows.get(tx.db, id);
    const risk = riskOfEffect(asked.effect, tx.settings.ownEffects);
    const approval = approveByStandingGrant(request, task, risk, tx.actor, tx.now);
    return approval
      ? changeEffectRequest(tx, request, approval, pick(approval, ["authenticatedBy", "grantId"]))
      : viewEffect(tx, request);
  },
};

export const getEffect: QueryHandler<"getEffect"> = (ctx, { id }) => viewEffect(ctx, findEffect(ctx, id)[0]);
getEffect.wait = {
  seconds: ({ waitSeconds = 0 }) => waitSeconds,
  idleUntil: (ctx, { id }) => (findEffect(ctx, id)[0].state === "pending" ? { at: undefined } : undefined),
};

export const decideEffect: CommandHandler<"decideEffect"> = {
  run(tx, { id, decision, comment }) {
    const [request, task] = findEffect(tx, id);
    const hasConflict = hasConflictOfInterest(tx, request, findLiveClaimOnTask(tx, task));
    unwrapOrThrow(checkMayDecideEffect(request, task, tx.actor, hasConflict));

    const approves = decision === "approve";
    const wording = sha256Hex(JSON.stringify(pick(request, ["effect", "target", "summary"])));
    const authenticatedBy = approves
      ? requirePasskey(tx, { approves: id, contextVersion: request.contextVersion, wording })
      : "session";
    const outcome = { ...effectDecisionPatch(approves, comment, tx.actor, tx.now), authenticatedBy };
    const changed = changeEffectRequest(tx, request, outcome, { comment, authenticatedBy });
    if (wasLeftWaitingByHolder(tx, task) && !hasPendingEffectRequest(tx, task))
      changeTask(tx, task, enterStatusPatch("ready"), {
        type: "task.moved",
        reason: "What it was waiting for has been decided",
      });
    return changed;
  },
};

export const markEffectUsed: CommandHandler<"markEffectUsed"> = {
  run(tx, { id }) {
    const [request, task] = findEffect(tx, id);
    const own = claimRows
      .allBy(tx.db, "taskId", task.id)
      .findLast(({ holderId }) => holderId === tx.actor.id);
    if (!own)
      fail(
        "forbidden",
        `Only whoever holds ${formatTaskRef(task)} can use its approvals.`,
        "Claim the task first.",
      );
    unwrapOrThrow(checkClaimLive(own, tx.now));
    unwrapOrThrow(checkApprovalUsable(request, tx.now));
    markTaskActive(tx, own, task);
    const used = { state: "used", usedInClaim: own.id, usedAt: tx.now } as const;
    return changeEffectRequest(tx, request, used, { claimId: own.id });
  },
};

function findEffect(ctx: ReadContext, id: string) {
  return requireWithVisibleTask(ctx, effectRows.find(ctx.db, id), "effect", id);
}
