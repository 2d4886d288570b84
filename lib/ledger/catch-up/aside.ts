import { and, isNull, not, sql, type SQL } from "drizzle-orm";
import { tasks } from "@/db/schema";
import { taskRef } from "@/lib/domain/work/card";
import { isTodo } from "@/lib/domain/work/policy";
import type { Task } from "@/lib/domain/work/task";
import { overdueTasks, PRESSING } from "../agenda/dated-cards";
import { ASIDE } from "../agenda/views";
import { changeAppointment } from "../appointments/change";
import { passedIn } from "../appointments/occurrences";
import { changeTask } from "../cards/change";
import type { Command, Reading, Writing } from "../context";
import { type Batch, did, inBatch } from "../intake/batch";
import { transition } from "../tasks/move-task";
import { focusOf, visible } from "../visibility";

/** Only to-dos: an agent's task is somebody else's to get on with. */
export const putAside: Command<"putAside"> = {
  run(tx, { domain }) {
    const canWait = and(
      overdueTasks(tx.today),
      not(PRESSING),
      isNull(tasks.wait),
      sql`coalesce(${tasks.plannedOn}, '') < ${tx.today}`,
    );
    return inOneBatch(
      tx,
      "Put aside what can wait",
      tasksAmong(tx, canWait, domain).filter(isTodo),
      (batch, task) => {
        const patch = {
          someday: true,
          dueOn: null,
          plannedOn: null,
          aside: { on: tx.today, dueOn: task.dueOn },
        };
        changeTask(batch, task, patch, { type: "task.edited", reason: "It was put aside" });
        did(batch, `Put aside “${task.title}”`, "Weekly reviews will offer it again", { ref: taskRef(task) });
      },
    );
  },
};

export const cancelAsideTasks: Command<"cancelAsideTasks"> = {
  run: (tx, { domain }) =>
    inOneBatch(tx, "Cancelled what was put aside", tasksAmong(tx, ASIDE, domain), (batch, task) => {
      transition(batch, task, { to: "cancelled", reason: "It was put aside, and is not needed" });
      did(batch, `Cancelled “${task.title}”`, undefined, { ref: taskRef(task) });
    }),
};

export const archivePassed: Command<"archivePassed"> = {
  run: (tx, { domain }) =>
    inOneBatch(
      tx,
      "Archived past appointments",
      passedIn(tx, focusOf(tx.actor, domain), tx.today),
      (batch, appointment) => {
        changeAppointment(batch, appointment, { state: "archived" });
        did(batch, `Archived “${appointment.title}”`, undefined);
      },
    ),
};

function tasksAmong({ db, actor }: Reading, where: SQL | undefined, domain: string | undefined): Task[] {
  return db
    .select()
    .from(tasks)
    .where(and(where, visible(tasks, focusOf(actor, domain))))
    .all();
}

function inOneBatch<T>(tx: Writing, title: string, all: T[], change: (batch: Batch, one: T) => void) {
  if (all.length === 0) return { count: 0, batchId: null };
  return inBatch(tx, { kind: "aside", title }, (batch) => {
    for (const one of all) change(batch, one);
    return { count: all.length, batchId: batch.correlationId };
  });
}
