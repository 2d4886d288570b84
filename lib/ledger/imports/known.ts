import { eq, sql } from "drizzle-orm";
import { type Db, prepared, rowsOf } from "@/db/rows";
import { importMarks, noteLinks, tasks } from "@/db/schema";
import type { ImportRecord } from "@/lib/domain/importing/record";
import type { Task } from "@/lib/domain/work/task";
import { cleanText } from "./clean";

export type Known = Pick<Task, "id" | "number" | "status">;

const markRows = rowsOf(importMarks);
const known = { id: tasks.id, number: tasks.number, status: tasks.status };

const marked = prepared((db) =>
  db
    .select(known)
    .from(importMarks)
    .innerJoin(tasks, eq(tasks.id, importMarks.taskId))
    .where(eq(importMarks.id, sql.placeholder("mark")))
    .prepare(),
);

const unmark = prepared((db) =>
  db
    .delete(importMarks)
    .where(eq(importMarks.taskId, sql.placeholder("taskId")))
    .prepare(),
);

const linked = prepared((db) =>
  db
    .select({
      ...known,
      line: tasks.trackedLine,
      marked: sql<number>`exists (select 1 from ${importMarks} where task_id = ${tasks.id})`,
      sourceRefs: tasks.sourceRefs,
    })
    .from(noteLinks)
    .innerJoin(tasks, eq(tasks.id, noteLinks.cardId))
    .where(eq(noteLinks.path, sql.placeholder("path")))
    .orderBy(tasks.number)
    .prepare(),
);

export function taskMarked(db: Db, mark: string): Known | undefined {
  return marked(db).get({ mark });
}

/** A mark stays with the first task that had it. */
export function markTask(db: Db, taskId: string, marks: string[]): void {
  for (const id of marks) if (!markRows.findBy(db, "id", id)) markRows.insert(db, { id, taskId });
}

export function forgetTask(db: Db, taskId: string): void {
  unmark(db).run({ taskId });
}

/** Finds the cards for a checkbox or a task note. They follow a note that is moved, and include lines tracked by hand. */
export function cardsOfNotes(db: Db): (note: ImportRecord["note"]) => Known[] {
  const notes = new Map<string, Map<string | null, Known[]>>();
  const cardsOf = (path: string) => {
    const byLine = new Map<string | null, Known[]>();
    for (const { line, marked, sourceRefs, ...card } of linked(db).all({ path })) {
      const counts = line
        ? line.path === path && (marked || card.status !== "cancelled")
        : marked && sourceRefs[0]?.startsWith("vault: ");
      if (counts) byLine.set(line?.text ?? null, [...(byLine.get(line?.text ?? null) ?? []), card]);
    }
    notes.set(path, byLine);
    return byLine;
  };
  return (note) =>
    note
      ? ((notes.get(note.ref.path) ?? cardsOf(note.ref.path)).get(note.line && cleanText(note.line)) ?? [])
      : [];
}
