import { inTransaction } from "@/db/queries";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import { throwRefusal, throwNotFound, getRefusalFromError, refuse } from "@/lib/domain/decision";
import { type EventType, INTAKE_STREAM } from "@/lib/domain/history/event";
import { refuseUndo } from "@/lib/domain/history/undo";
import { type Card, formatCaseRef, formatTaskRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { enterStatusPatch, isOpenStatus } from "@/lib/domain/work/task";
import { changeCase, changeTask } from "../cards/change";
import { positionAtTopOfLane } from "../cases/position";
import { listOpenTasksOfCase } from "../cases/tasks-of-case";
import type { CommandHandler, ReadContext, WriteContext } from "../context";
import { wasCardEditedSinceEvent } from "../history/edited-since";
import { type EventRow, parseEventPayload, recordEvent } from "../history/record";
import {
  listEventsOfChange,
  EDIT_UNDO_HANDLERS,
  type EventUndoHandler,
  undoEventDetails,
} from "../history/undo-handlers";
import { undoImport } from "../imports/undo";
import { changeInboxItem, formatInboxRef } from "../inbox/items";
import { batchRows, caseRows, inboxRows, messageRows, noteWriteRows, taskRows } from "../tables";
import { queueNoteWriteUndo } from "../vault/note-writes";
import { listCaseMessages, readMessageText } from "./messages";
import { type BatchRow, viewBatch } from "./list-batches";

export const undoBatch: CommandHandler<"undoBatch"> = {
  inspect(ctx, { id }) {
    // Save the message's text first: the undo removes its source note, and the message may be filed again.
    const { messageId, messageBefore } = findBatch(ctx, id);
    const message =
      messageId === null || messageBefore?.sourceNote ? undefined : messageRows.get(ctx.db, messageId);
    const text = message && readMessageText(ctx, message);
    if (message && text !== undefined) ctx.host.messageTexts.put(message.id, text);
    return undefined;
  },
  run(tx, { id }) {
    const batch = findBatch(tx, id);
    const { messageId, messageBefore } = batch;
    if (batch.undoneAt) throwRefusal(refuseUndo("it is undone already"));
    if (
      messageId &&
      batchRows
        .allBy(tx.db, "messageId", messageId)
        .some((other) => other.number > batch.number && !other.undoneAt)
    )
      throwRefusal(
        refuse(
          "illegal_transition",
          "That cannot be undone: the message has been filed further since.",
          "Undo the later batch first.",
        ),
      );

    if (messageId && messageBefore) messageRows.update(tx.db, messageId, messageBefore);
    if (batch.kind === "import")
      batchRows.update(tx.db, id, { steps: [...batch.steps, ...undoImport(tx, id)] });
    else undoBatchEvents(tx, batch);
    for (const write of noteWriteRows.allBy(tx.db, "batchId", id)) queueNoteWriteUndo(tx, write);
    batchRows.update(tx.db, id, { undoneAt: tx.now });
    recordEvent(tx, INTAKE_STREAM, "batch.undone", { data: { undoes: id } });
    return viewBatch(tx, batchRows.get(tx.db, id));
  },
  finish: (ctx, { id }) => viewBatch(ctx, batchRows.get(ctx.db, id)),
};

function undoBatchEvents(tx: WriteContext, batch: BatchRow): void {
  for (const event of listEventsOfChange(tx, batch.id)) {
    const takeBack = () => BATCH_UNDO_HANDLERS[event.type]?.(tx, event);
    if (batch.kind === "intake") takeBack();
    else undoIgnoringRefusal(tx, takeBack);
  }
}

/**
 * Runs one undo step, and skips it if it is refused. Outside intake, a batch's steps are independent, so one card that
 * has changed since does not block the rest.
 */
function undoIgnoringRefusal({ db }: WriteContext, takeBack: () => void): void {
  try {
    inTransaction(db, takeBack);
  } catch (error) {
    if (!getRefusalFromError(error)) throw error;
  }
}

function findBatch({ db }: ReadContext, id: string): BatchRow {
  return batchRows.findBy(db, "id", id) ?? throwNotFound("batch", id);
}

/**
 * Records in the batch that the undo kept an edited card. Returns a patch that removes the card's links to the notes
 * that the batch created, which are going to the trash.
 */
function keepEditedCard(
  { db }: WriteContext,
  card: Card,
  ref: string,
  reason: string,
  { correlationId: id }: EventRow,
) {
  const step = { did: `Undoing left “${card.title}” in place`, reason, ref };
  batchRows.update(db, id, { steps: [...batchRows.get(db, id).steps, step] });
  const made = noteWriteRows.allBy(db, "batchId", id).filter(({ action }) => action === "create");
  return { noteRefs: card.noteRefs.filter(({ path }) => !made.some((write) => write.path === path)) };
}

/**
 * Maps each event type to the function that undoes it in a batch. Cards are never deleted: a card that the batch
 * created is cancelled or dropped and loses its note links, unless somebody has edited it.
 */
const BATCH_UNDO_HANDLERS: Partial<Record<EventType, EventUndoHandler>> = {
  ...EDIT_UNDO_HANDLERS,
  "task.created"(tx, event) {
    const task = taskRows.get(tx.db, event.stream);
    if (task.fence > 0) throwRefusal(refuseUndo(`${formatTaskRef(task)} has been worked on since`));
    if (wasCardEditedSinceEvent(tx, task, event)) {
      changeTask(
        tx,
        task,
        keepEditedCard(tx, task, formatTaskRef(task), "It has been edited since", event),
        undoEventDetails(event),
      );
      return;
    }
    changeTask(
      tx,
      task,
      { ...(isOpenStatus(task.status) && enterStatusPatch("cancelled")), noteRefs: [] },
      undoEventDetails(event),
    );
  },
  "case.created"(tx, event) {
    const card = caseRows.get(tx.db, event.stream);
    // The batch's tasks have been undone by now, so any that are still open were kept because somebody edited them.
    const open = listOpenTasksOfCase(tx, card);
    const own = listEventsOfChange(tx, event.correlationId).map(({ stream }) => stream);
    if (listCaseMessages(tx, card.id, 1).length > 0 || open.some(({ id }) => !own.includes(id)))
      throwRefusal(
        refuse(
          "illegal_transition",
          `That cannot be undone: ${formatCaseRef(card)} has been given more since.`,
          "Undo those batches, or move those tasks, first.",
        ),
      );
    if (open.length > 0 || wasCardEditedSinceEvent(tx, card, event)) {
      const why =
        open.length > 0 ? "It holds a to-do that has been edited since" : "It has been edited since";
      changeCase(
        tx,
        card,
        keepEditedCard(tx, card, formatCaseRef(card), why, event),
        undoEventDetails(event),
      );
      return;
    }
    changeCase(
      tx,
      card,
      { lane: "dropped", position: positionAtTopOfLane(tx, card, "dropped"), noteRefs: [] },
      undoEventDetails(event),
    );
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
  "inbox.added": (tx, event) =>
    void changeInboxItem(tx, inboxRows.get(tx.db, inboxItemIdOf(event)), { stage: "archived", noteRefs: [] }),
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
