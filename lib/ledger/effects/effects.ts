import { digest } from "@/lib/auth/secrets";
import {
  approvedInAdvance,
  checkDecider,
  checkRequestable,
  checkUsable,
  decided,
  type EffectRequest,
  effectState,
} from "@/lib/domain/authority/effect-request";
import { riskOfEffect } from "@/lib/domain/authority/effects";
import { fail, must, refuse } from "@/lib/domain/decision";
import { checkLive } from "@/lib/domain/leases/lease";
import { keysOf, pick, same } from "@/lib/domain/values";
import { taskRef } from "@/lib/domain/work/card";
import { enter, type Task } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import { withTask } from "../cards/find";
import type { Command, Query, Reading, Writing } from "../context";
import { record } from "../history/record";
import { newId } from "../ids";
import { findHeldClaim, liveClaimOn } from "../leases/claims";
import { startWork } from "../leases/heartbeat";
import { requirePasskey } from "../passkeys/require";
import { claimRows, effectRows } from "../tables";
import { changeEffect, effectsOf, isInterested, viewEffect } from "./of-task";

export const requestEffect: Command<"requestEffect"> = {
  run(tx, { id: claimId, ...asked }) {
    const [claim, task] = findHeldClaim(tx, claimId);
    startWork(tx, claim, task);
    const earlier = effectsOf(tx, task);
    const open = earlier.find(
      (other) =>
        ["pending", "approved"].includes(effectState(other, tx.now)) &&
        same(pick(other, keysOf(asked)), asked),
    );
    if (open) return viewEffect(tx, open);

    must(checkRequestable(claim.policy, asked.effect, earlier));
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
    record(tx, task.id, "effect.requested", { data: { effectId: id, claimId, ...asked } });
    const request = effectRows.get(tx.db, id);
    const approval = approvedInAdvance(
      request,
      task,
      riskOfEffect(asked.effect, tx.settings.ownEffects),
      tx.actor,
      tx.now,
    );
    return approval
      ? changeEffect(tx, request, approval, pick(approval, ["authenticatedBy", "grantId"]))
      : viewEffect(tx, request);
  },
};

export const getEffect: Query<"getEffect"> = (ctx, { id }) => viewEffect(ctx, findEffect(ctx, id)[0]);
getEffect.wait = {
  seconds: ({ waitSeconds = 0 }) => waitSeconds,
  idleUntil: (ctx, { id }) => (findEffect(ctx, id)[0].state === "pending" ? { at: undefined } : undefined),
};

export const decideEffect: Command<"decideEffect"> = {
  run(tx, { id, decision, comment }) {
    const [request, task] = findEffect(tx, id);
    must(checkDecider(request, task, tx.actor, isInterested(tx, request, liveClaimOn(tx, task))));

    const approves = decision === "approve";
    const wording = digest(JSON.stringify(pick(request, ["effect", "target", "summary"])));
    const authenticatedBy = approves
      ? requirePasskey(tx, { approves: id, contextVersion: request.contextVersion, wording })
      : "session";
    const outcome = { ...decided(approves, comment, tx.actor, tx.now), authenticatedBy };
    const changed = changeEffect(tx, request, outcome, { comment, authenticatedBy });
    if (wasParkedForIt(tx, task))
      changeTask(tx, task, enter("ready"), {
        type: "task.moved",
        reason: "What it was waiting for has been decided",
      });
    return changed;
  },
};

export const markEffectUsed: Command<"markEffectUsed"> = {
  run(tx, { id }) {
    const [request, task] = findEffect(tx, id);
    const own = claimRows
      .allBy(tx.db, "taskId", task.id)
      .findLast(({ holderId }) => holderId === tx.actor.id);
    if (!own)
      fail(
        refuse(
          "forbidden",
          `Only whoever holds ${taskRef(task)} can use its approvals.`,
          "Claim the task first.",
        ),
      );
    must(checkLive(own, tx.now));
    must(checkUsable(request, tx.now));
    startWork(tx, own, task);
    return changeEffect(
      tx,
      request,
      { state: "used", usedInClaim: own.id, usedAt: tx.now },
      { claimId: own.id },
    );
  },
};

function findEffect(ctx: Reading, id: string): [EffectRequest, Task] {
  return withTask(ctx, effectRows.findBy(ctx.db, "id", id), "effect", id);
}

/** Its holder put it in waiting, and nothing that was asked is still undecided. A wait that a person set stays. */
function wasParkedForIt(tx: Writing, task: Task): boolean {
  const last = claimRows.allBy(tx.db, "taskId", task.id).at(-1);
  const byHolder = task.status === "waiting" && last?.ending === "released" && last.endedAt === task.movedAt;
  return byHolder && effectsOf(tx, task).every(({ state }) => state !== "pending");
}
