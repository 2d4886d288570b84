import { inTransaction } from "@/db/rows";
import { LIMITS } from "@/lib/contracts/limits";
import { fail, notFound, refusalIn, refuse } from "@/lib/domain/decision";
import { type EventType, INTAKE_STREAM } from "@/lib/domain/history/event";
import { cannotUndo } from "@/lib/domain/history/undo";
import { caseRef, taskRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { enter, isOpen } from "@/lib/domain/work/task";
import { changeCase, changeTask } from "../cards/change";
import { positionAtTop } from "../cases/position";
import { openTasksOf } from "../cases/tasks-of-case";
import type { Command, Reading, Writing } from "../context";
import { payloadOf, record } from "../history/record";
import { type Event, eventsOfChange, RESTORE, type TakeBack, undoing } from "../history/restore";
import { undoImport } from "../imports/undo";
import { changeInboxItem, inboxRef } from "../inbox/items";
import { batchRows, caseRows, inboxRows, messageRows, noteWriteRows, taskRows } from "../tables";
import { queueUndo } from "../vault/note-writes";
import { messagesOf, textOf } from "./messages";
import { type BatchRow, viewBatch } from "./list-batches";

export const undoBatch: Command<"undoBatch"> = {
  inspect(ctx, { id }) {
    // Its source note is about to go, and the message may be filed again.
    const { messageId, messageBefore } = findBatch(ctx, id);
    const message =
      messageId === null || messageBefore?.sourceNote ? undefined : messageRows.get(ctx.db, messageId);
    const text = message && textOf(ctx, message);
    if (message && text !== undefined) ctx.host.texts.put(message.id, text);
    return undefined;
  },
  run(tx, { id }) {
    const batch = findBatch(tx, id);
    const { messageId, messageBefore } = batch;
    if (batch.undoneAt) fail(cannotUndo("it is undone already"));
    if (
      messageId &&
      batchRows
        .allBy(tx.db, "messageId", messageId)
        .some((other) => other.number > batch.number && !other.undoneAt)
    )
      fail(
        refuse(
          "illegal_transition",
          "That cannot be undone: the message has been filed further since.",
          "Undo the later batch first.",
        ),
      );

    if (messageId && messageBefore) messageRows.update(tx.db, messageId, messageBefore);
    if (batch.kind === "import")
      batchRows.update(tx.db, id, { steps: [...batch.steps, ...undoImport(tx, id)] });
    else takeBackEvents(tx, batch);
    for (const write of noteWriteRows.allBy(tx.db, "batchId", id)) queueUndo(tx, write);
    batchRows.update(tx.db, id, { undoneAt: tx.now });
    record(tx, INTAKE_STREAM, "batch.undone", { data: { undoes: id } });
    return viewBatch(tx, batchRows.get(tx.db, id));
  },
  finish: (ctx, { id }) => viewBatch(ctx, batchRows.get(ctx.db, id)),
};

function takeBackEvents(tx: Writing, batch: BatchRow): void {
  for (const event of eventsOfChange(tx, batch.id)) {
    const takeBack = () => TAKE_BACK[event.type]?.(tx, event);
    if (batch.kind === "intake") takeBack();
    else unlessChanged(tx, takeBack);
  }
}

/** The parts of a tidying do not depend on each other, so one that has moved on does not hold back the rest. */
function unlessChanged({ db }: Writing, takeBack: () => void): void {
  try {
    inTransaction(db, takeBack);
  } catch (error) {
    if (!refusalIn(error)) throw error;
  }
}

function findBatch({ db }: Reading, id: string): BatchRow {
  return batchRows.findBy(db, "id", id) ?? notFound("batch", id);
}

/** Cards are never deleted, so one that the batch made is ended, and lets go of its notes. */
const TAKE_BACK: Partial<Record<EventType, TakeBack>> = {
  ...RESTORE,
  "task.created"(tx, event) {
    const task = taskRows.get(tx.db, event.stream);
    if (task.fence > 0) fail(cannotUndo(`${taskRef(task)} has been worked on since`));
    changeTask(tx, task, { ...(isOpen(task.status) && enter("cancelled")), noteRefs: [] }, undoing(event));
  },
  "case.created"(tx, event) {
    const card = caseRows.get(tx.db, event.stream);
    if (messagesOf(tx, card.id, 1).length > 0 || openTasksOf(tx, card).length > 0)
      fail(
        refuse(
          "illegal_transition",
          `That cannot be undone: ${caseRef(card)} has been given more since.`,
          "Undo those batches, or move those tasks, first.",
        ),
      );
    changeCase(
      tx,
      card,
      { lane: "dropped", position: positionAtTop(tx, card, "dropped"), noteRefs: [] },
      undoing(event),
    );
  },
  "message.linked"(tx, event) {
    const { before = {}, after = {}, data } = payloadOf(event);
    const paths = ({ noteRefs = [] }: Partial<Case>) => noteRefs.map(({ path }) => path);
    const card = caseRows.get(tx.db, event.stream);
    const stillAbout = messagesOf(tx, card.id, LIMITS.page).flatMap(({ entityNotes }) => entityNotes);
    const added = paths(after).filter((path) => !paths(before).includes(path) && !stillAbout.includes(path));
    const noteRefs = card.noteRefs.filter(({ path }) => !added.includes(path));
    changeCase(tx, card, { noteRefs }, { type: "message.unlinked", data, after: { messageId: null } });
  },
  "inbox.added": (tx, event) =>
    void changeInboxItem(tx, inboxRows.get(tx.db, idIn(event)), { stage: "archived", noteRefs: [] }),
  "inbox.edited"(tx, event) {
    const item = inboxRows.get(tx.db, idIn(event));
    if (item.stage === "filed" && payloadOf(event).after?.stage !== "filed")
      fail(cannotUndo(`${inboxRef(item)} has been filed since`));
    changeInboxItem(tx, item, payloadOf(event).before ?? {});
  },
};

function idIn(event: Event): string {
  return String(payloadOf(event).data?.inboxItemId);
}
