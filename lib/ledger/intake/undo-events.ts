import { inTransaction } from "@/db/queries";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import { getRefusalFromError, throwRefusal } from "@/lib/domain/decision";
import type { EventType, FieldValues } from "@/lib/domain/history/event";
import { refuseUndo } from "@/lib/domain/history/undo";
import { isDeepEqual, pick } from "@/lib/domain/values";
import { type Card, formatCaseRef, formatTaskRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { enterStatusPatch, isOpenStatus } from "@/lib/domain/work/task";
import { changeCase, changeTask } from "../cards/change";
import { findVisibleCardName } from "../cards/find";
import { getCaseLists } from "../cases/lists";
import { positionAtTopOfLane } from "../cases/position";
import { listOpenTasksOfCase } from "../cases/tasks-of-case";
import type { WriteContext } from "../context";
import { fail } from "../fail";
import { wasCardEditedSinceEvent } from "../history/edited-since";
import { type EventRow, parseEventPayload } from "../history/record";
import { EDIT_UNDO_HANDLERS, listEventsOfChange, undoEventDetails } from "../history/undo-handlers";
import { newId } from "../ids";
import { changeInboxItem, formatInboxRef } from "../inbox/items";
import {
  appointmentRows,
  batchRows,
  caseRows,
  inboxRows,
  noteWriteRows,
  suggestionRows,
  taskRows,
} from "../tables";
import { queueNoteWrite } from "../vault/note-writes";
import type { BatchRow } from "./list-batches";
import { listCaseMessages } from "./messages";

/** Given when a batch is undone to make way for a better plan. */
export interface Replacement {
  /** The ids that the new plan names. What the batch made among them stays. */
  named: ReadonlySet<string>;
  /** The ids of the cards that whoever sent the new plan cannot see, and so cannot change. */
  untouched: ReadonlySet<string>;
}

type BatchUndoHandler = (tx: WriteContext, event: EventRow, replacement?: Replacement) => void;

const EDITED = "It has been edited since";
const APPOINTMENT_CONTENT = ["title", "schedule", "exceptions", "place", "people", "caseId"];
const IDEA_CONTENT = ["stage", "title", "summary"];

export function undoBatchEvents(tx: WriteContext, batch: BatchRow, replacement?: Replacement): void {
  for (const event of listEventsOfChange(tx, batch.id)) {
    // A better plan never lowers what was raised.
    if (replacement && (event.type === "sensitivity.raised" || replacement.untouched.has(event.stream)))
      continue;
    try {
      inTransaction(tx.db, () => BATCH_UNDO_HANDLERS[event.type]?.(tx, event, replacement));
    } catch (error) {
      const refusal = getRefusalFromError(error);
      if (!refusal) throw error;
      // Outside intake, a batch's steps are independent, so one card that has changed since does not block the rest.
      if (batch.kind !== "intake") continue;
      if (refusal.code !== "illegal_transition" || !(replacement ?? isEdit(event))) throw error;
      sayWhatWasLeft(tx, event, nameOfSubject(tx, event), EDITED);
    }
  }
}

/** An edit that has been overtaken by a later one is left as it is. Any other refusal stops the whole undo. */
function isEdit(event: EventRow): boolean {
  const isFromCalendar =
    event.type.startsWith("appointment.") && "messageId" in (parseEventPayload(event).after ?? {});
  return event.type in EDIT_UNDO_HANDLERS && event.type !== "sensitivity.raised" && !isFromCalendar;
}

function nameOfSubject(tx: WriteContext, event: EventRow): { title: string; ref?: string } {
  const { appointmentId } = parseEventPayload(event).data ?? {};
  return (
    findVisibleCardName(tx, event.stream) ??
    appointmentRows.find(tx.db, typeof appointmentId === "string" ? appointmentId : null) ?? {
      title: "an item",
    }
  );
}

function sayWhatWasLeft(
  { db }: WriteContext,
  { correlationId: id, type }: EventRow,
  { title, ref }: { title: string; ref?: string },
  reason: string,
): void {
  const what = type === "list.changed" ? `a line of “${title}”` : `“${title}”`;
  const did = `Undoing left ${what} in place`;
  const { steps } = batchRows.get(db, id);
  if (!steps.some((step) => step.did === did && step.ref === ref))
    batchRows.update(db, id, { steps: [...steps, { did, reason, ...(ref && { ref }) }] });
}

/** Returns a patch that removes a card's links to the notes that the batch created, which are going to the trash. */
function keepCard(tx: WriteContext, card: Card, ref: string, reason: string, event: EventRow) {
  sayWhatWasLeft(tx, event, { title: card.title, ref }, reason);
  const made = noteWriteRows
    .allBy(tx.db, "batchId", event.correlationId)
    .filter(({ action }) => action === "create");
  return { noteRefs: card.noteRefs.filter(({ path }) => !made.some((write) => write.path === path)) };
}

function reasonToKeep(
  id: string,
  isEdited: boolean,
  replacement: Replacement | undefined,
): string | undefined {
  if (replacement?.named.has(id)) return "The new plan names it";
  return isEdited ? EDITED : undefined;
}

function differsFromCreation(present: FieldValues, event: EventRow, fields: string[]): boolean {
  const { after = {} } = parseEventPayload(event);
  return fields.some((field) => !isDeepEqual(present[field] || null, after[field] || null));
}

/**
 * Maps each event type to the function that undoes it in a batch. Cards are never deleted: a card that the batch
 * created is cancelled or dropped and loses its note links, unless somebody has edited it.
 */
const BATCH_UNDO_HANDLERS: Partial<Record<EventType, BatchUndoHandler>> = {
  ...EDIT_UNDO_HANDLERS,
  "suggestion.decided"(tx, event) {
    suggestionRows.update(tx.db, String(parseEventPayload(event).data?.suggestionId), { state: "open" });
  },
  "task.created"(tx, event, replacement) {
    const task = taskRows.get(tx.db, event.stream);
    const ref = formatTaskRef(task);
    if (task.fence > 0) throwRefusal(refuseUndo(`${ref} has been worked on since`));
    const why = reasonToKeep(task.id, wasCardEditedSinceEvent(tx, task, event), replacement);
    const patch = why
      ? keepCard(tx, task, ref, why, event)
      : { ...(isOpenStatus(task.status) && enterStatusPatch("cancelled")), noteRefs: [] };
    changeTask(tx, task, patch, undoEventDetails(event));
  },
  "case.created"(tx, event, replacement) {
    const card = caseRows.get(tx.db, event.stream);
    const ref = formatCaseRef(card);
    // The batch's tasks have been undone by now, so any that are still open were kept because somebody edited them.
    const open = listOpenTasksOfCase(tx, card);
    const own = listEventsOfChange(tx, event.correlationId).map(({ stream }) => stream);
    const hasMore = listCaseMessages(tx, card.id, 1).length > 0 || open.some(({ id }) => !own.includes(id));
    // An area was only opened to hold a list, so later lines on that list are no reason to refuse.
    if (hasMore && !replacement && card.lane !== "area")
      fail(
        "illegal_transition",
        `That cannot be undone: ${ref} has been given more since.`,
        "Undo those batches, or move those tasks, first.",
      );
    const why =
      (hasMore && "It has been given more since") ||
      (open.length > 0 && "It holds a to-do that has been edited since") ||
      reasonToKeep(
        card.id,
        wasCardEditedSinceEvent(tx, card, event) || getCaseLists(tx, card.id).length > 0,
        replacement,
      );
    const patch = why
      ? keepCard(tx, card, ref, why, event)
      : { lane: "dropped" as const, position: positionAtTopOfLane(tx, card, "dropped"), noteRefs: [] };
    changeCase(tx, card, patch, undoEventDetails(event));
  },
  "appointment.created"(tx, event, replacement) {
    const appointment = appointmentRows.get(tx.db, String(parseEventPayload(event).data?.appointmentId));
    const isEdited = !appointment.event && differsFromCreation(appointment, event, APPOINTMENT_CONTENT);
    const why = reasonToKeep(appointment.id, isEdited, replacement);
    if (why) sayWhatWasLeft(tx, event, appointment, why);
    else EDIT_UNDO_HANDLERS["appointment.created"]?.(tx, event);
  },
  "message.linked"(tx, event) {
    const { before = {}, after = {}, data } = parseEventPayload(event);
    const paths = ({ noteRefs = [] }: Partial<Case>) => noteRefs.map(({ path }) => path);
    const card = caseRows.get(tx.db, event.stream);
    const stillAbout = listCaseMessages(tx, card.id, INPUT_LIMITS.page).flatMap(
      ({ entityNotes }) => entityNotes,
    );
    const added = paths(after).filter((path) => !paths(before).includes(path) && !stillAbout.includes(path));
    const noteRefs = card.noteRefs.filter(({ path }) => !added.includes(path));
    changeCase(tx, card, { noteRefs }, { type: "message.unlinked", data, after: { messageId: null } });
  },
  // A correction takes back the wrong lines, so undoing it writes them again.
  "note.undo_queued"(tx, event) {
    const write = noteWriteRows.get(tx.db, String(parseEventPayload(event).data?.writeId));
    const again = pick(write, ["action", "path", "vaultPath", "edit", "batchId", "makesEntity"]);
    if (write.edit && write.state !== "kept") queueNoteWrite(tx, { ...again, id: newId("write", tx.now) });
  },
  "inbox.added"(tx, event) {
    const item = inboxRows.get(tx.db, inboxItemIdOf(event));
    const isIdea = parseEventPayload(event).after?.stage === "captured";
    if (isIdea && item.stage !== "archived" && differsFromCreation(item, event, IDEA_CONTENT))
      sayWhatWasLeft(tx, event, { title: item.title, ref: formatInboxRef(item) }, EDITED);
    else changeInboxItem(tx, item, { stage: "archived", noteRefs: [] });
  },
  "inbox.edited"(tx, event) {
    const item = inboxRows.get(tx.db, inboxItemIdOf(event));
    if (item.stage === "filed" && parseEventPayload(event).after?.stage !== "filed")
      throwRefusal(refuseUndo(`${formatInboxRef(item)} has been filed since`));
    changeInboxItem(tx, item, parseEventPayload(event).before ?? {});
  },
};

function inboxItemIdOf(event: EventRow): string {
  return String(parseEventPayload(event).data?.inboxItemId);
}
