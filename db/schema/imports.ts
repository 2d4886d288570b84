import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { taskIdColumn } from "./cards";
import { batches } from "./intake";

/** The progress of each import batch. */
export const imports = sqliteTable("imports", {
  id: text()
    .primaryKey()
    .references(() => batches.id),
  /** A digest of the source's kind and location, used to recognise and resume an interrupted import. */
  place: text().notNull(),
  done: integer().notNull(),
  total: integer().notNull(),
});

/**
 * The keys by which already imported records are recognised. They are stored as digests, so they hold no text that
 * might have to be erased.
 */
export const importMarks = sqliteTable(
  "import_marks",
  { id: text().primaryKey(), taskId: taskIdColumn() },
  (t) => [index("import_marks_task").on(t.taskId)],
);
