import { desc, lt } from "drizzle-orm";
import { z } from "zod";
import { batches } from "@/db/schema";
import { type BatchView, batchView } from "@/lib/contracts/views/intake";
import type { Query, Reading } from "../context";
import { readCursor, toPage } from "../paging";
import { correctionRows, messageRows, noteWriteRows } from "../tables";
import { viewWrite } from "../vault/note-writes";
import { project, who } from "../views";
import { viewCorrection } from "./corrections";
import { viewMessageRow } from "./messages";

export type BatchRow = typeof batches.$inferSelect;

export const listBatches: Query<"listBatches"> = (ctx, { limit, cursor }) => {
  const before = (number: number, most: number) =>
    ctx.db
      .select()
      .from(batches)
      .where(lt(batches.number, number))
      .orderBy(desc(batches.number))
      .limit(most)
      .all();
  return toPage(before(readCursor(cursor, z.int()) ?? Number.MAX_SAFE_INTEGER, limit + 1), {
    limit,
    // None is ever deleted.
    total: before(Number.MAX_SAFE_INTEGER, 1)[0]?.number ?? 0,
    keyOf: (batch) => batch.number,
    view: (batch) => viewBatch(ctx, batch),
  });
};

export function viewBatch(ctx: Reading, batch: BatchRow): BatchView {
  const message = batch.messageId === null ? null : messageRows.get(ctx.db, batch.messageId);
  return project(batchView, {
    ...batch,
    message: message && viewMessageRow(message),
    noteWrites: noteWriteRows.allBy(ctx.db, "batchId", batch.id).map((write) => viewWrite(ctx, write)),
    corrections: message
      ? correctionRows.allBy(ctx.db, "messageId", message.id).map((row) => viewCorrection(ctx, row))
      : [],
    createdBy: who(ctx, batch.createdBy),
  });
}
