import type { Day } from "@/lib/domain/agenda/time";
import { throwRefusal, unwrapOrThrow, refuse } from "@/lib/domain/decision";
import { checkExpectedVersion, formatTaskRef } from "@/lib/domain/work/card";
import { checkMayEditTask } from "@/lib/domain/work/edit-task";
import {
  checkOccurrenceIsCurrent,
  currentDueDate,
  decideNextOccurrence,
  canSkipOccurrence,
  occurrenceCompletedOn,
} from "@/lib/domain/work/occurrence";
import type { Task } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import { findTask } from "../cards/find";
import type { CommandHandler, ReadContext, WriteContext } from "../context";
import { claimRows } from "../tables";
import { viewTask } from "./task-view";

/**
 * Moves a repeating task to its next occurrence. The current one is completed on `doneOn`, or skipped if that is null.
 */
export function completeOrSkipOccurrence(
  tx: WriteContext,
  task: Task,
  doneOn: Day | null,
  reason?: string,
): Task {
  const next = unwrapOrThrow(decideNextOccurrence(task, doneOn, tx.today, tx.settings.timeZone));
  const data = {
    occurrence: doneOn ? occurrenceCompletedOn(task, doneOn) : currentDueDate(task, tx.today),
    on: doneOn ?? tx.today,
  };
  return changeTask(tx, task, next, {
    type: doneOn ? "occurrence.completed" : "occurrence.skipped",
    data,
    reason,
  });
}

/** Moves an accepted repeating task to its next occurrence, which needs its own claim and review. */
export function advanceRepeatIfAccepted(tx: WriteContext, task: Task): Task {
  return task.status === "accepted" && task.repeat ? completeOrSkipOccurrence(tx, task, tx.today) : task;
}

export const skipOccurrence: CommandHandler<"skipOccurrence"> = {
  run(tx, { id, occurrence, expectedVersion }) {
    const task = findTask(tx, id);
    unwrapOrThrow(checkExpectedVersion(task, expectedVersion));
    unwrapOrThrow(checkOccurrenceIsCurrent(task, occurrence, tx.today));
    unwrapOrThrow(checkMayEditTask(task, tx.actor, false));
    if (!canSkipOccurrence(task) && task.repeat)
      throwRefusal(
        refuse(
          "illegal_transition",
          `${formatTaskRef(task)} is ${task.status}, so this occurrence cannot be skipped.`,
          "Make it ready first.",
        ),
      );
    return viewTask(tx, completeOrSkipOccurrence(tx, task, null));
  },
};

/**
 * Keeps the rows from runs of the task's current occurrence. Evidence and approvals from earlier occurrences do not
 * count.
 */
export function filterToCurrentOccurrence<T extends { claimId: string }>(
  { db }: ReadContext,
  task: Task,
  rows: T[],
): T[] {
  return task.pastRuns === 0
    ? rows
    : rows.filter(({ claimId }) => claimRows.get(db, claimId).fence > task.pastRuns);
}
