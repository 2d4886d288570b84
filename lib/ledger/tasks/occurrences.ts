import type { Day } from "@/lib/domain/agenda/time";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { formatTaskRef } from "@/lib/domain/work/card";
import { checkMayEditTask } from "@/lib/domain/work/edit-task";
import {
  canSkipOccurrence,
  currentDueDate,
  decideNextOccurrence,
  occurrenceCompletedOn,
} from "@/lib/domain/work/occurrence";
import type { Task } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import { findUnchangedTask } from "../cards/find";
import type { CommandHandler, ReadContext, WriteContext } from "../context";
import { fail } from "../fail";
import { claimRows } from "../tables";
import { viewTask } from "./task-view";

/** Moves a task to its next occurrence. This one is completed on `doneOn`, or skipped if that is null. */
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
  const type = doneOn ? "occurrence.completed" : "occurrence.skipped";
  return changeTask(tx, task, next, { type, data, reason });
}

/** Moves an accepted repeating task to its next occurrence, which needs its own claim and review. */
export function advanceRepeatIfAccepted(tx: WriteContext, task: Task): Task {
  return task.status === "accepted" && task.repeat ? completeOrSkipOccurrence(tx, task, tx.today) : task;
}

export const skipOccurrence: CommandHandler<"skipOccurrence"> = {
  run(tx, asked) {
    const task = findUnchangedTask(tx, asked);
    unwrapOrThrow(checkMayEditTask(task, tx.actor, false));
    if (!canSkipOccurrence(task) && task.repeat)
      fail(
        "illegal_transition",
        `${formatTaskRef(task)} is ${task.status}, so this occurrence cannot be skipped.`,
        "Make it ready first.",
      );
    return viewTask(tx, completeOrSkipOccurrence(tx, task, null));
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
