import type { Day } from "@/lib/domain/agenda/time";
import { fail, must, refuse } from "@/lib/domain/decision";
import { checkVersion, taskRef } from "@/lib/domain/work/card";
import { isTodo } from "@/lib/domain/work/policy";
import type { Task, TaskPatch } from "@/lib/domain/work/task";
import { decideTransition, type Transition } from "@/lib/domain/work/transition";
import { changeTask } from "../cards/change";
import { findTask } from "../cards/find";
import type { Command, Writing } from "../context";
import { liveClaimOn } from "../leases/claims";
import { endRun } from "../leases/end-run";
import { queueWrite, stageCloseout, type Staged } from "../vault/note-writes";
import { endOccurrence } from "./occurrences";
import { viewTask } from "./task-view";

export const moveTask: Command<"moveTask", Staged[]> = {
  inspect: (ctx, { id, to, closeout }) =>
    to === "closed" && closeout ? stageCloseout(ctx, findTask(ctx, id), closeout) : [],
  run(tx, { id, expectedVersion, ...asked }, logLines) {
    const task = findTask(tx, id);
    must(checkVersion(task, expectedVersion));
    const moved = transition(tx, task, asked);
    for (const line of logLines) queueWrite(tx, line, task.id);
    return viewTask(tx, moved);
  },
};

export const completeTask: Command<"completeTask"> = {
  run: (tx, { id, on }) => viewTask(tx, finish(tx, findTask(tx, id), on)),
};

export function finish(tx: Writing, task: Task, on?: Day, also?: TaskPatch): Task {
  if (!isTodo(task)) {
    fail(
      refuse(
        "illegal_transition",
        `${taskRef(task)} is not a to-do, so it cannot be ticked off.`,
        "It is finished by a claim, a submission and a review.",
      ),
    );
  }
  return transition(tx, task, { to: "closed", on }, also);
}

export function transition(tx: Writing, task: Task, asked: Transition, also?: TaskPatch): Task {
  const claim = liveClaimOn(tx, task);
  const next = {
    ...must(
      decideTransition(
        task,
        asked,
        { actor: tx.actor, holderId: claim?.holderId ?? null },
        tx,
        tx.settings.ownEffects,
      ),
    ),
    ...also,
  };
  if (next.status === "closed" && task.repeat && next.repeat !== null && isTodo(task))
    return endOccurrence(tx, task, asked.on ?? tx.today, asked.reason);
  if (!claim) return changeTask(tx, task, next, { type: "task.moved", reason: asked.reason });

  const ending = claim.holderId === tx.actor.id ? "released" : "revoked";
  const reason = asked.reason ?? asked.wait?.on ?? `${tx.actor.name} moved the task to ${asked.to}`;
  return endRun(tx, claim, task, { ending, reason, next: { ...next, failedRuns: 0 } });
}
