import { sql } from "drizzle-orm";
import { check, index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { type Attempt, NOTE_ACTIONS, type QueuedEdit, WRITE_STATES } from "@/lib/domain/notes/edit";
import { task } from "./cards";
import { flag, isOneOf, json } from "./columns";
import { participant } from "./participants";

/** What each linked note was last known by. It is kept here so that a card can follow its note without the index. */
export const linkedNotes = sqliteTable(
  "linked_notes",
  {
    path: text().primaryKey(),
    /** A trigger adds the row as `new`. */
    state: text({ enum: ["new", "present", "missing"] }).notNull(),
    identity: text(),
    digest: text(),
  },
  (t) => [index("linked_notes_state").on(t.state)],
);

export const UNFINISHED = sql`state in ('pending', 'undoing')`;

export const PENDING_BUT_ENTRIES = sql`state = 'pending' and (action <> 'log' or edit is null)`;

export const MAKES_ENTITY = sql`makes_entity = 1`;

/** The outbox for the vault, and the record of what came of each write. Its text waits in the home folder. */
export const noteWrites = sqliteTable(
  "note_writes",
  {
    number: integer().primaryKey(),
    id: text().notNull().unique(),
    action: text({ enum: NOTE_ACTIONS }).notNull(),
    /** The vault that it was meant for. */
    vaultPath: text().notNull(),
    path: text().notNull(),
    /** Finds the writes of a name, to keep new names apart. */
    nameKey: text().notNull(),
    cardId: text(),
    batchId: text(),
    /** Intake's own edits, which hold only titles and links. A source note's text is its message's. */
    edit: json<QueuedEdit>(),
    messageId: text(),
    makesEntity: flag().default(false),
    state: text({ enum: WRITE_STATES }).notNull(),
    detail: text(),
    attempt: json<Attempt>(),
    createdBy: participant().notNull(),
    createdAt: text().notNull(),
  },
  (t) => [
    index("note_writes_unfinished").on(t.state, t.number).where(UNFINISHED),
    index("note_writes_ahead").on(t.number).where(PENDING_BUT_ENTRIES),
    index("note_writes_name").on(t.nameKey),
    index("note_writes_batch").on(t.batchId),
    index("note_writes_entities").on(t.number).where(MAKES_ENTITY),
    check("note_write_state_is_known", isOneOf(t.state, WRITE_STATES)),
  ],
);

/** What a task's worker was last told, to tell when that has gone stale. */
export const packets = sqliteTable("packets", {
  id: task().primaryKey(),
  readerId: participant().notNull(),
  contextVersion: integer().notNull(),
  builtAt: text().notNull(),
  /** The digest is null for a linked note that was missing. */
  sources: json<{ path: string; digest: string | null }[]>().notNull(),
});
