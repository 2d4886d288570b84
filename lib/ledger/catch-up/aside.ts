import { and, isNull, not, sql, type SQL } from "drizzle-orm";
import { tasks } from "@/db/schema";
import { formatTaskRef } from "@/lib/domain/work/card";
import { isTodo } from "@/lib/domain/work/policy";
import type { Task } from "@/lib/domain/work/task";
import { whereTaskOverdue, WHERE_URGENT_IF_LATE } from "../agenda/dated-cards";
import { WHERE_PUT_ASIDE } from "../agenda/views";
import { changeAppointment } from "../appointments/change";
import { listPastAppointments } from "../appointments/occurrences";
import { changeTask } from "../cards/change";
import type { CommandHandler, ReadContext, WriteContext } from "../context";
import { type BatchContext, addBatchStep, runInBatch } from "../intake/batch";
import { transitionTask } from "../tasks/move-task";
import { visibilityFilterFor, whereVisible } from "../visibility";

/**
 * Puts aside the overdue to-dos that can wait. Agents' tasks are left alone, because they are not the owner's to do.
 */
export const putAside: CommandHandler<"putAside"> = {
  run(tx, { domain }) {
    const canWait = and(
      whereTaskOverdue(tx.today),
      not(WHERE_URGENT_IF_LATE),
      isNull(tasks.wait),
      sql`coalesce(${tasks.plannedOn}, '') < ${tx.today}`,
    );
    return changeAllInOneBatch(
      tx,
      "Put aside what can wait",
      listVisibleTasksWhere(tx, canWait, domain).filter(isTodo),
      (batch, task) => {
        const patch = {
          someday: true,
          dueOn: null,
          plannedOn: null,
          aside: { on: tx.today, dueOn: task.dueOn },
        };
        changeTask(batch, task, patch, { type: "task.edited", reason: "It was put aside" });
        addBatchStep(batch, `Put aside “${task.title}”`, "Weekly reviews will offer it again", {
          ref: formatTaskRef(task),
        });
      },
    );
  },
};

export const cancelAsideTasks: CommandHandler<"cancelAsideTasks"> = {
  run: (tx, { domain }) =>
    changeAllInOneBatch(
      tx,
      "Cancelled what was put aside",
      listVisibleTasksWhere(tx, WHERE_PUT_ASIDE, domain),
      (batch, task) => {
        transitionTask(batch, task, { to: "cancelled", reason: "It was put aside, and is not needed" });
        addBatchStep(batch, `Cancelled “${task.title}”`, undefined, { ref: formatTaskRef(task) });
      },
    ),
};

export const archivePassed: CommandHandler<"archivePassed"> = {
  run: (tx, { domain }) =>
    changeAllInOneBatch(
      tx,
      "Archived past appointments",
      listPastAppointments(tx, visibilityFilterFor(tx.actor, domain), tx.today),
      (batch, appointment) => {
        changeAppointment(batch, appointment, { state: "archived" });
        addBatchStep(batch, `Archived “${appointment.title}”`, undefined);
      },
    ),
};

function listVisibleTasksWhere(
  { db, actor }: ReadContext,
  where: SQL | undefined,
  domain: string | undefined,
): Task[] {
  return db
    .select()
    .from(tasks)
    .where(and(where, whereVisible(tasks, visibilityFilterFor(actor, domain))))
    .orderBy(tasks.dueOn, tasks.number)
    .all();
}

function changeAllInOneBatch<T>(
  tx: WriteContext,
  title: string,
  all: T[],
  change: (batch: BatchContext, one: T) => void,
) {
  if (all.length === 0) return { count: 0, batchId: null };
  return runInBatch(tx, { kind: "aside", title }, (batch) => {
    for (const one of all) change(batch, one);
    return { count: all.length, batchId: batch.correlationId };
  });
}
