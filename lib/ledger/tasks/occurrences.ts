import { unwrapOrThrow } from "@/lib/domain/decision";
import { formatTaskRef } from "@/lib/domain/work/card";
import { findLaterOccurrence, skipLaterOccurrence } from "@/lib/domain/work/edit-occurrence";
import { checkMayEditTask } from "@/lib/domain/work/edit-task";
import {
  canSkipOccurrence,
  checkOccurrenceIsCurrent,
  decideNextOccurrence,
  type OccurrenceEnding,
} from "@/lib/domain/work/occurrence";
import { isOpenStatus, type Task } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import { findUnchangedTask } from "../cards/find";
import type { CommandHandler, ReadContext, WriteContext } from "../context";
import { fail } from "../fail";
import { claimRows } from "../tables";
import { viewTask } from "./task-view";

/** Completes or skips a task's occurrence, and moves the task to its next. */
export function completeOrSkipOccurrence(
  tx: WriteContext,
  task: Task,
  ending: OccurrenceEnding,
  reason?: string,
): Task {
  const { doneOn } = ending;
  const { occurrence, patch } = unwrapOrThrow(
    decideNextOccurrence(task, ending, tx.today, tx.settings.timeZone),
  );
  const data = { occurrence, on: doneOn ?? tx.today };
  const type = doneOn ? "occurrence.completed" : "occurrence.skipped";
  return changeTask(tx, task, patch, { type, data, reason });
}

/** Moves an accepted repeating task to its next occurrence, which needs its own claim and review. */
export function advanceRepeatIfAccepted(tx: WriteContext, task: Task): Task {
  return task.status === "accepted" && task.repeat
    ? completeOrSkipOccurrence(tx, task, { doneOn: tx.today })
    : task;
}

export const skipOccurrence: CommandHandler<"skipOccurrence"> = {
  run(tx, { occurrence: named, scope, ...asked }) {
    const task = findUnchangedTask(tx, asked);
    unwrapOrThrow(checkMayEditTask(task, tx.actor, false));
    const later = isOpenStatus(task.status) && findLaterOccurrence(task, named, tx.today);
    if (later) {
      const patch = unwrapOrThrow(skipLaterOccurrence(task, later, scope));
      const data = { occurrence: named, on: tx.today };
      return viewTask(tx, changeTask(tx, task, patch, { type: "occurrence.skipped", data }));
    }
    unwrapOrThrow(checkOccurrenceIsCurrent(task, named, tx.today));
    if (!canSkipOccurrence(task) && task.repeat)
      fail(
        "illegal_transition",
        `${formatTaskRef(task)} is ${task.status}, so this occurrence cannot be skipped.`,
        "Make it ready first.",
      );
    return viewTask(
      tx,
      completeOrSkipOccurrence(tx, task, { doneOn: null, named, endsRepeat: scope === "later" }),
    );
  },
};

/** Evidence and approvals from runs of earlier occurrences do not count. */
export function filterToCurrentOccurrence<T extends { claimId: string }>(
  { db }: ReadContext,
  task: Task,
  rows: T[],
): T[] {
  return task.pastRuns === 0
    ? rows
    : rows.filter(({ claimId }) => claimRows.get(db, claimId).fence > task.pastRuns);
}
