import { sql } from "drizzle-orm";
import { check, index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import {
  type NoteWriteAttempt,
  type QueuedNoteEdit,
  NOTE_WRITE_ACTIONS,
  NOTE_WRITE_STATES,
} from "@/lib/domain/notes/edit";
import { SENSITIVITIES } from "../../lib/domain/grants/sensitivity";
import { taskIdColumn } from "./cards";
import { booleanColumn, sqlIsOneOf, jsonColumn } from "./columns";
import { participantIdColumn } from "./participants";

/**
 * The last known fingerprint of each note that a card links to. It is stored in the ledger, so that a card can follow
 * a moved note even if the vault's index is lost.
 */
export const linkedNotes = sqliteTable(
  "linked_notes",
  {
    path: text().primaryKey(),
    /** Whether the note exists in the vault. A trigger inserts each row as `new`. */
    state: text({ enum: ["new", "present", "missing"] }).notNull(),
    identity: text(),
    digest: text(),
    /** The note's last known sensitivity, so that a hidden note's name stays hidden after the note is gone. */
    sensitivity: text({ enum: SENSITIVITIES }),
  },
  (t) => [index("linked_notes_state").on(t.state)],
);

export const WHERE_WRITE_UNFINISHED = sql`state in ('pending', 'undoing')`;

export const WHERE_PENDING_EXCEPT_INTAKE_LOG = sql`state = 'pending' and (action <> 'log' or edit is null)`;

export const WHERE_WRITE_CREATES_ENTITY = sql`makes_entity = 1`;

/** The queue of writes to the vault, with the outcome of each. A queued write's text is kept in the home folder. */
export const noteWrites = sqliteTable(
  "note_writes",
  {
    number: integer().primaryKey(),
    id: text().notNull().unique(),
    action: text({ enum: NOTE_WRITE_ACTIONS }).notNull(),
    /** The path of the vault that the write was queued for. */
    vaultPath: text().notNull(),
    path: text().notNull(),
    /** The note's normalised file name, used to stop two new notes from getting the same name. */
    nameKey: text().notNull(),
    cardId: text(),
    batchId: text(),
    /**
     * The edit itself, for intake's writes, which contain only titles and links. A source note's text comes from its
     * message.
     */
    edit: jsonColumn<QueuedNoteEdit>(),
    messageId: text(),
    makesEntity: booleanColumn().default(false),
    state: text({ enum: NOTE_WRITE_STATES }).notNull(),
    detail: text(),
    attempt: jsonColumn<NoteWriteAttempt>(),
    createdBy: participantIdColumn().notNull(),
    createdAt: text().notNull(),
  },
  (t) => [
    index("note_writes_unfinished").on(t.state, t.number).where(WHERE_WRITE_UNFINISHED),
    index("note_writes_ahead").on(t.number).where(WHERE_PENDING_EXCEPT_INTAKE_LOG),
    index("note_writes_name").on(t.nameKey),
    index("note_writes_batch").on(t.batchId),
    index("note_writes_entities").on(t.number).where(WHERE_WRITE_CREATES_ENTITY),
    check("note_write_state_is_known", sqlIsOneOf(t.state, NOTE_WRITE_STATES)),
  ],
);

/** The sources of the packet that each task's worker last read, used to tell when that packet is out of date. */
export const packets = sqliteTable("packets", {
  id: taskIdColumn().primaryKey(),
  readerId: participantIdColumn().notNull(),
  contextVersion: integer().notNull(),
  builtAt: text().notNull(),
  /** The notes that the packet was built from. The digest is null for a linked note that was missing. */
  sources: jsonColumn<{ path: string; digest: string | null }[]>().notNull(),
});
