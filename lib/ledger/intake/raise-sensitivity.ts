import { and, between, eq, inArray, lt, or } from "drizzle-orm";
import { appointments, inboxItems, messageCases, messages } from "@/db/schema";
import { isSensitivityLowered, type Sensitivity } from "@/lib/domain/grants/sensitivity";
import { FULL_VISIBILITY } from "@/lib/domain/grants/visibility";
import { throwRefusal } from "@/lib/domain/decision";
import { INTAKE_STREAM, type EventPayload } from "@/lib/domain/history/event";
import { refuseUndo } from "@/lib/domain/history/undo";
import { distinct } from "@/lib/domain/values";
import type { Case } from "@/lib/domain/work/case";
import type { Task } from "@/lib/domain/work/task";
import type { WriteContext } from "../context";
import { recordEvent } from "../history/record";
import { newId } from "../ids";
import { messageRows } from "../tables";
import { queueNoteWrite } from "../vault/note-writes";
import { listTaskDrafts } from "../vault/task-drafts";
import { listEntriesOfMessage } from "./note-entries";

// When a sensitivity is raised, everything that holds its text is raised in the same change.

const RAISABLE_TABLES = { messages, appointments, inboxItems };

interface RaisedRow {
  table: keyof typeof RAISABLE_TABLES;
  id: string;
  was: Sensitivity;
}

/** Raises the sensitivity of a case's messages and appointments to the case's own. */
export function raiseSensitivityToMatchCase(
  tx: WriteContext,
  { id: caseId, sensitivity: level }: Case,
): void {
  const below = (table: typeof messages | typeof appointments) =>
    and(eq(table.caseId, caseId), lt(table.sensitivity, level));
  const touching = tx.db
    .select({ id: messageCases.messageId })
    .from(messageCases)
    .where(eq(messageCases.caseId, caseId));
  const ofMessages = tx.db
    .select({ id: messages.id, sensitivity: messages.sensitivity, sourceNote: messages.sourceNote })
    .from(messages)
    .where(or(below(messages), and(inArray(messages.id, touching), lt(messages.sensitivity, level))))
    .all();
  const ofAppointments = tx.db
    .select({ id: appointments.id, was: appointments.sensitivity })
    .from(appointments)
    .where(below(appointments))
    .all();
  raiseRows(tx, level, [
    ...ofMessages.flatMap((message) => prepareMessageRaise(tx, message, level)),
    ...ofAppointments.map((row) => ({ table: "appointments" as const, ...row })),
  ]);
}

/** Raises every revision of the calendar event that an appointment came from. */
export function raiseMessagesOfAppointment(
  tx: WriteContext,
  { messageId, sensitivity: level }: typeof appointments.$inferSelect,
): void {
  if (messageId === null) return;
  const { channel, item } = messageRows.get(tx.db, messageId);
  // A revision's key is the event's id, a line break and a digest.
  const isRevision = between(messages.key, `${item.externalId}\n`, `${item.externalId}\n~`);
  const revisions = tx.db
    .select()
    .from(messages)
    .where(and(eq(messages.channel, channel), isRevision, lt(messages.sensitivity, level)))
    .all();
  raiseRows(
    tx,
    level,
    revisions.flatMap((message) => prepareMessageRaise(tx, message, level)),
  );
}

/** Raises the notes that were drafted for a task to the task's own sensitivity. */
export function raiseDraftsOfTask(tx: WriteContext, { id, sensitivity: level }: Task): void {
  const vault = tx.vault?.withVisibility(FULL_VISIBILITY, {});
  for (const { path } of listTaskDrafts(tx, id)) {
    // If the vault is away, the note's level is unknown, and the write waits for it.
    const present = vault?.isAvailable() ? vault.read(path)?.sensitivity : "normal";
    if (present && isSensitivityLowered(level, present)) queueNoteRaise(tx, path, level);
  }
}

function queueNoteRaise(tx: WriteContext, path: string, level: Sensitivity): void {
  queueNoteWrite(tx, {
    id: newId("write", tx.now),
    action: "sensitivity",
    path,
    vaultPath: tx.settings.vaultPath ?? "",
    edit: { action: "sensitivity", level },
    batchId: "steps" in tx ? tx.correlationId : null,
  });
}

type MessageSensitivityFields = Pick<typeof messages.$inferSelect, "id" | "sensitivity" | "sourceNote">;

export function raiseMessageSensitivity(
  tx: WriteContext,
  message: MessageSensitivityFields,
  level: Sensitivity,
): void {
  raiseRows(tx, level, prepareMessageRaise(tx, message, level));
}

/**
 * Queues the writes that raise a message's source note and the notes whose Now took a fact from it. Returns the
 * message and inbox rows that must be raised.
 */
function prepareMessageRaise(
  tx: WriteContext,
  { id, sensitivity, sourceNote }: MessageSensitivityFields,
  level: Sensitivity,
): RaisedRow[] {
  if (sourceNote !== null) queueNoteRaise(tx, sourceNote, level);
  for (const path of listNotesWithFactsOf(tx, id)) queueNoteRaise(tx, path, level);
  const inInbox = tx.db
    .select({ id: inboxItems.id, was: inboxItems.sensitivity })
    .from(inboxItems)
    .where(and(eq(inboxItems.messageId, id), lt(inboxItems.sensitivity, level)))
    .all();
  return [
    { table: "messages", id, was: sensitivity },
    ...inInbox.map((row) => ({ table: "inboxItems" as const, ...row })),
  ];
}

/** A Log line needs no raise, because it is shown only to those who may open its source. */
function listNotesWithFactsOf(tx: WriteContext, messageId: string): string[] {
  const entries = listEntriesOfMessage(tx, messageId).filter(({ edit }) =>
    edit.lines.some(({ changes }) => changes?.some(({ now }) => now)),
  );
  return distinct(entries.map(({ path }) => path));
}

function raiseRows(tx: WriteContext, level: Sensitivity, rows: RaisedRow[]): void {
  if (rows.length === 0) return;
  for (const row of rows) setSensitivityIfUnchanged(tx, row, row.was, level);
  recordEvent(tx, INTAKE_STREAM, "sensitivity.raised", { data: { level, rows } });
}

/**
 * Restores the sensitivities of the rows in a `sensitivity.raised` event. The caller undoes the note writes
 * separately.
 */
export function undoSensitivityRaise(tx: WriteContext, { data }: EventPayload): void {
  const { level, rows } = data as { level: Sensitivity; rows: RaisedRow[] };
  for (const row of rows)
    if (!setSensitivityIfUnchanged(tx, row, level, row.was))
      throwRefusal(refuseUndo("the sensitivity of a message or appointment has changed since"));
}

/** Changes a row's sensitivity. Returns false, and changes nothing, if the row's sensitivity is no longer `from`. */
function setSensitivityIfUnchanged(
  { db }: WriteContext,
  { table, id }: RaisedRow,
  from: Sensitivity,
  to: Sensitivity,
): boolean {
  const rows = RAISABLE_TABLES[table];
  const unchanged = and(eq(rows.id, id), eq(rows.sensitivity, from));
  return db.update(rows).set({ sensitivity: to }).where(unchanged).run().changes > 0;
}
