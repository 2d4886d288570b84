import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { task } from "./cards";
import { batches } from "./intake";

/** How far a batch that imports has got. */
export const imports = sqliteTable("imports", {
  id: text()
    .primaryKey()
    .references(() => batches.id),
  /** A digest of what was read, by which an interrupted import is taken up again. */
  place: text().notNull(),
  done: integer().notNull(),
  total: integer().notNull(),
});

/** What a source's record is recognised by. They are digests, so that they keep no text that may have to be erased. */
export const importMarks = sqliteTable("import_marks", { id: text().primaryKey(), taskId: task() }, (t) => [
  index("import_marks_task").on(t.taskId),
]);
