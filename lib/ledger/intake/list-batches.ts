import { and, desc, eq, isNull, lt, or } from "drizzle-orm";
import * as z from "zod";
import { batches, modelRequests } from "@/db/schema";
import { type BatchView, batchView } from "@/lib/contracts/views/intake";
import type { QueryHandler, ReadContext } from "../context";
import { modelRequestRows, sumModelUsage } from "../model/usage";
import { decodePageCursor, buildCursorPage } from "../paging";
import { batchRows, correctionRows, messageRows, noteWriteRows } from "../tables";
import { viewNoteWrite } from "../vault/note-writes";
import { pickViewFields, getParticipantSummary } from "../views";
import { viewCorrection } from "./corrections";
import { viewMessageRow } from "./messages";

export type BatchRow = typeof batches.$inferSelect;

export const listBatches: QueryHandler<"listBatches"> = (ctx, { limit, cursor }) => {
  const before = (number: number, most: number) =>
    ctx.db
      .select()
      .from(batches)
      .where(lt(batches.number, number))
      .orderBy(desc(batches.number))
      .limit(most)
      .all();
  return buildCursorPage(before(decodePageCursor(cursor, z.int()) ?? Number.MAX_SAFE_INTEGER, limit + 1), {
    limit,
    // Batches are never deleted, so the highest number is the total.
    total: before(Number.MAX_SAFE_INTEGER, 1)[0]?.number ?? 0,
    keyOf: (batch) => batch.number,
    view: (batch) => viewBatch(ctx, batch),
  });
};

export function viewBatch(ctx: ReadContext, batch: BatchRow): BatchView {
  const message = batch.messageId === null ? null : messageRows.get(ctx.db, batch.messageId);
  return pickViewFields(batchView, {
    ...batch,
    message: message && viewMessageRow(ctx, message),
    noteWrites: noteWriteRows.allBy(ctx.db, "batchId", batch.id).map((write) => viewNoteWrite(ctx, write)),
    corrections: message
      ? correctionRows.allBy(ctx.db, "messageId", message.id).map((row) => viewCorrection(ctx, row))
      : [],
    usage: usageOfBatch(ctx, batch),
    createdBy: getParticipantSummary(ctx, batch.createdBy),
  });
}

/** Calls that have led to no batch of their own, such as a proposal's or a failed retry, show with the latest. */
function usageOfBatch({ db }: ReadContext, { id, messageId }: BatchRow): BatchView["usage"] {
  if (messageId === null || !modelRequestRows.findBy(db, "messageId", messageId)) return null;
  const isLatest = batchRows.allBy(db, "messageId", messageId).at(-1)?.id === id;
  const charged = or(eq(modelRequests.batchId, id), isLatest ? isNull(modelRequests.batchId) : undefined);
  const usage = sumModelUsage(db, and(eq(modelRequests.messageId, messageId), charged));
  return usage.calls > 0 ? usage : null;
}
