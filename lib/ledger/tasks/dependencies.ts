import { asc, eq, sql } from "drizzle-orm";
import { inserter, prepared } from "@/db/rows";
import { dependencies, tasks } from "@/db/schema";
import { maySee } from "@/lib/domain/authority/sight";
import { fail, refuseField } from "@/lib/domain/decision";
import type { Payload } from "@/lib/domain/history/event";
import { same } from "@/lib/domain/values";
import { taskRef } from "@/lib/domain/work/card";
import type { Task } from "@/lib/domain/work/task";
import { findTask } from "../cards/find";
import type { Reading, Writing } from "../context";

const insert = inserter(dependencies);
const select = prepared((db) =>
  db
    .select({
      id: tasks.id,
      number: tasks.number,
      title: tasks.title,
      status: tasks.status,
      lastDoneOn: tasks.lastDoneOn,
      caseId: tasks.caseId,
      domain: tasks.domain,
      sensitivity: tasks.sensitivity,
    })
    .from(dependencies)
    .innerJoin(tasks, eq(tasks.id, dependencies.dependsOn))
    .where(eq(dependencies.taskId, sql.placeholder("id")))
    .orderBy(asc(dependencies.dependsOn))
    .prepare(),
);

/** All of them, hidden ones too: the caller decides what to show. */
export function dependenciesOf({ db }: Pick<Reading, "db">, task: Task) {
  return select(db).all({ id: task.id });
}

/** Replaces those that the actor can see, and says what changed. */
export function setDependencies(
  tx: Writing,
  task: Task,
  idsOrRefs: string[],
): Pick<Payload, "before" | "after"> {
  const present = dependenciesOf(tx, task);
  const wanted = idsOrRefs.map((idOrRef) => findTask(tx, idOrRef));
  const circular = wanted.find((other) => leadsTo(tx, other, task));
  if (circular) {
    const message = `Depending on ${taskRef(circular)} would make a cycle, in which no task could ever start.`;
    fail(refuseField("dependsOn", message, "Remove one dependency of the cycle."));
  }

  const hidden = present.filter((other) => !maySee(tx.actor, other));
  const before = present.map(({ id }) => id);
  const after = [...new Set([...hidden, ...wanted].map(({ id }) => id))].sort();
  if (same(before, after)) return {};
  tx.db.delete(dependencies).where(eq(dependencies.taskId, task.id)).run();
  for (const dependsOn of after) insert(tx.db, { taskId: task.id, dependsOn });
  return { before: { dependsOn: before }, after: { dependsOn: after } };
}

/** Walks up from `to` through its dependants, of which a new task has none. */
function leadsTo({ db }: Reading, from: Task, to: Task): boolean {
  const path = sql`
    with recursive above(id) as (
      select ${to.id} union select task_id from ${dependencies} join above on depends_on = above.id
    ) select 1 from above where id = ${from.id}`;
  return db.get(path) !== undefined;
}
