import { and, eq } from "drizzle-orm";
import { deleteRows } from "@/db/queries";
import { messageCases } from "@/db/schema";
import { throwRefusal, throwNotFound, refuse } from "@/lib/domain/decision";
import { INTAKE_STREAM } from "@/lib/domain/history/event";
import { refuseUndo } from "@/lib/domain/history/undo";
import type { CommandHandler, ReadContext, WriteContext } from "../context";
import { recordEvent } from "../history/record";
import { undoImport } from "../imports/undo";
import { batchRows, messageRows, noteWriteRows } from "../tables";
import { queueNoteWriteUndo } from "../vault/note-writes";
import { type BatchRow, viewBatch } from "./list-batches";
import { readMessageText } from "./messages";
import { type Replacement, undoBatchEvents } from "./undo-events";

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
    const { messageId } = batch;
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

    takeBackBatch(tx, batch);
    return viewBatch(tx, batchRows.get(tx.db, id));
  },
  finish: (ctx, { id }) => viewBatch(ctx, batchRows.get(ctx.db, id)),
};

export function takeBackBatch(tx: WriteContext, batch: BatchRow, replacement?: Replacement): void {
  const { id, messageId, messageBefore } = batch;
  if (messageId && messageBefore) messageRows.update(tx.db, messageId, messageBefore);
  if (messageId)
    deleteRows(tx.db, messageCases, and(eq(messageCases.messageId, messageId), eq(messageCases.batchId, id)));
  if (batch.kind === "import")
    batchRows.update(tx.db, id, { steps: [...batch.steps, ...undoImport(tx, id)] });
  else undoBatchEvents(tx, batch, replacement);
  for (const write of noteWriteRows.allBy(tx.db, "batchId", id))
    if (!replacement || write.action !== "sensitivity") queueNoteWriteUndo(tx, write);
  batchRows.update(tx.db, id, { undoneAt: tx.now });
  recordEvent(tx, INTAKE_STREAM, "batch.undone", { data: { undoes: id } });
}

function findBatch({ db }: ReadContext, id: string): BatchRow {
  return batchRows.findBy(db, "id", id) ?? throwNotFound("batch", id);
}
