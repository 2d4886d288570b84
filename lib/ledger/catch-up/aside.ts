import { and, isNull, not, sql, type SQL } from "drizzle-orm";
import { selectAll } from "@/db/queries";
import { tasks } from "@/db/schema";
import { formatTaskRef } from "@/lib/domain/work/card";
import { isTodo } from "@/lib/domain/work/policy";
import { whereTaskOverdue, WHERE_URGENT_IF_LATE } from "../agenda/dated-cards";
import { WHERE_PUT_ASIDE } from "../agenda/views";
import { changeAppointment } from "../appointments/change";
import { listPastAppointments } from "../appointments/occurrences";
import { changeTask } from "../cards/change";
import type { CommandHandler, ReadContext, WriteContext } from "../context";
import { type BatchContext, addBatchStep, runInBatch } from "../intake/batch";
import { transitionTask } from "../tasks/move-task";
import { visibilityFilterFor, whereVisible } from "../visibility";

/** Agents' tasks are left alone, because they are not the owner's to do. */
export const putAside: CommandHandler<"putAside"> = {
  run(tx, { domain }) {
    const canWait = and(
      whereTaskOverdue(tx.today),
      not(WHERE_URGENT_IF_LATE),
      isNull(tasks.wait),
      sql`coalesce(${tasks.plannedOn}, '') < ${tx.today}`,
    );
    const todos = listVisibleTasks(tx, canWait, domain).filter(isTodo);
    return changeInBatch(tx, "Put aside what can wait", todos, (batch, task) => {
      const patch = {
        someday: true,
        plannedOn: null,
        aside: { on: tx.today, dueOn: task.dueOn },
      };
      changeTask(batch, task, patch, { type: "task.edited", reason: "It was put aside" });
      const ref = formatTaskRef(task);
      addBatchStep(batch, `Put aside “${task.title}”`, "Weekly reviews will offer it again", { ref });
    });
  },
};

export const cancelAsideTasks: CommandHandler<"cancelAsideTasks"> = {
  run(tx, { domain }) {
    const aside = listVisibleTasks(tx, WHERE_PUT_ASIDE, domain);
    return changeInBatch(tx, "Cancelled what was put aside", aside, (batch, task) => {
      transitionTask(batch, task, { to: "cancelled", reason: "It was put aside, and is not needed" });
      addBatchStep(batch, `Cancelled “${task.title}”`, undefined, { ref: formatTaskRef(task) });
    });
  },
};

export const archivePassed: CommandHandler<"archivePassed"> = {
  run(tx, { domain }) {
    const past = listPastAppointments(tx, visibilityFilterFor(tx.actor, domain), tx.today);
    return changeInBatch(tx, "Archived past appointments", past, (batch, appointment) => {
      changeAppointment(batch, appointment, { state: "archived" });
      addBatchStep(batch, `Archived “${appointment.title}”`, undefined);
    });
  },
};

function listVisibleTasks({ db, actor }: ReadContext, where: SQL | undefined, domain?: string) {
  const visible = whereVisible(tasks, visibilityFilterFor(actor, domain));
  return selectAll(db, tasks, and(where, visible), tasks.dueOn, tasks.number);
}

function changeInBatch<T>(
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
