import type { Day } from "@/lib/domain/agenda/time";
import { fail, must, refuse } from "@/lib/domain/decision";
import { checkVersion, taskRef } from "@/lib/domain/work/card";
import { checkMayEdit } from "@/lib/domain/work/edit-task";
import { currentDue, decideNextOccurrence, isSkippable, occurrenceDone } from "@/lib/domain/work/occurrence";
import type { Task } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import { findTask } from "../cards/find";
import type { Command, Reading, Writing } from "../context";
import { claimRows } from "../tables";
import { viewTask } from "./task-view";

/** Done on a day, or else skipped. */
export function endOccurrence(tx: Writing, task: Task, doneOn: Day | null, reason?: string): Task {
  const next = must(decideNextOccurrence(task, doneOn, tx.today, tx.settings.timeZone));
  const data = {
    occurrence: doneOn ? occurrenceDone(task, doneOn) : currentDue(task, tx.today),
    on: doneOn ?? tx.today,
  };
  return changeTask(tx, task, next, {
    type: doneOn ? "occurrence.completed" : "occurrence.skipped",
    data,
    reason,
  });
}

/** Acceptance completes a repeat's occurrence, and the next one gets its own claim and review. */
export function repeatIfAccepted(tx: Writing, task: Task): Task {
  return task.status === "accepted" && task.repeat ? endOccurrence(tx, task, tx.today) : task;
}

export const skipOccurrence: Command<"skipOccurrence"> = {
  run(tx, { id, expectedVersion }) {
    const task = findTask(tx, id);
    must(checkVersion(task, expectedVersion));
    must(checkMayEdit(task, tx.actor, false));
    if (!isSkippable(task) && task.repeat)
      fail(
        refuse(
          "illegal_transition",
          `${taskRef(task)} is ${task.status}, so this occurrence cannot be skipped.`,
          "Make it ready first.",
        ),
      );
    return viewTask(tx, endOccurrence(tx, task, null));
  },
};

/** What was shown or approved for an earlier occurrence says nothing of this one. */
export function ofThisOccurrence<T extends { claimId: string }>({ db }: Reading, task: Task, rows: T[]): T[] {
  return task.pastRuns === 0
    ? rows
    : rows.filter(({ claimId }) => claimRows.get(db, claimId).fence > task.pastRuns);
}
