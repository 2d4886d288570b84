import { and, asc, count, eq, inArray, lt, ne, or, sql } from "drizzle-orm";
import { prepared, rowCount } from "@/db/rows";
import { appointments, messages, tasks } from "@/db/schema";
import { LIMITS } from "@/lib/contracts/limits";
import type { CardName } from "@/lib/contracts/views/cards";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { greatest } from "@/lib/domain/values";
import { taskRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { OPEN_STATUSES, type Status, type Task } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import type { Reading, Writing } from "../context";
import { revokeIfHidden } from "../leases/end-run";
import { type Focus, focusOf, visible } from "../visibility";

const byStatus = prepared((db, focus: Focus) =>
  db
    .select({ status: tasks.status, count: count() })
    .from(tasks)
    .where(and(eq(tasks.caseId, sql.placeholder("caseId")), visible(tasks, focus)))
    .groupBy(tasks.status)
    .prepare(),
);

/** Gives a way to count the case's visible tasks in any statuses, from one query. */
export function tallyTasks(
  { db }: Reading,
  caseId: string,
  focus: Focus,
): (statuses: readonly Status[]) => number {
  const rows = byStatus(db, focus).all({ caseId });
  return (statuses) => rows.reduce((sum, row) => sum + (statuses.includes(row.status) ? row.count : 0), 0);
}

/** Only those that the actor can see: the others must not show in a refusal. */
export function openTasksOf({ db, actor }: Reading, card: Case): Task[] {
  const open = and(
    eq(tasks.caseId, card.id),
    inArray(tasks.status, OPEN_STATUSES),
    visible(tasks, focusOf(actor)),
  );
  return db.select().from(tasks).where(open).orderBy(asc(tasks.number)).all();
}

/** Brings a case's tasks, messages and appointments into line with its domain and sensitivity. */
export function passDownToTasks(tx: Writing, card: Case): void {
  for (const table of [messages, appointments]) {
    const sensitivity = sql`max(${table.sensitivity}, ${SENSITIVITIES.indexOf(card.sensitivity)})`;
    tx.db.update(table).set({ domain: card.domain, sensitivity }).where(eq(table.caseId, card.id)).run();
  }
  const astray = and(
    eq(tasks.caseId, card.id),
    or(ne(tasks.domain, card.domain), lt(tasks.sensitivity, card.sensitivity)),
  );
  for (const task of tx.db.select().from(tasks).where(astray).all()) {
    const patch = {
      domain: card.domain,
      sensitivity: greatest(SENSITIVITIES, task.sensitivity, card.sensitivity),
    };
    revokeIfHidden(tx, changeTask(tx, task, patch, { type: "task.edited", reason: "It follows its case" }));
  }
}

const dropped = prepared((db, focus: Focus) =>
  db
    .select({ id: tasks.id, number: tasks.number, title: tasks.title })
    .from(tasks)
    .where(and(eq(tasks.droppedWith, sql.placeholder("caseId")), visible(tasks, focus)))
    .limit(rowCount(LIMITS.page))
    .prepare(),
);

export function droppedTasksOf({ db, actor }: Reading, card: Case): CardName[] {
  return dropped(db, focusOf(actor))
    .all({ caseId: card.id })
    .map(({ number, ...task }) => ({ ...task, ref: taskRef({ number }) }));
}
