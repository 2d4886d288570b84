import { and, eq, gt, ne } from "drizzle-orm";
import { countRows } from "@/db/queries";
import { events } from "@/db/schema";
import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import type { BatchStep } from "@/lib/domain/intake/message";
import { formatCount } from "@/lib/domain/text";
import { formatTaskRef } from "@/lib/domain/work/card";
import { enterStatusPatch } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import type { WriteContext } from "../context";
import { taskRows } from "../tables";
import { deleteTaskImportKeys } from "./already-imported";
import { discardImportJob } from "./write";

const MAX_LISTED_TASKS = 20;

/**
 * Cancels the tasks of an import and deletes their dedupe keys, so that the records can be imported again. Tasks that
 * somebody has changed since are kept, and the returned steps list them.
 */
export function undoImport(tx: WriteContext, batchId: string): BatchStep[] {
  const made = tx.db
    .select({ id: events.stream })
    .from(events)
    .where(and(eq(events.correlationId, batchId), eq(events.type, "task.created")))
    .all();
  // Docket's own changes, such as updating a moved note's link, do not count as edits.
  const isEdit = and(gt(events.sequence, 1), ne(events.actorId, SYSTEM_ACTOR.id));
  const kept: string[] = [];
  for (const { id } of made) {
    const task = taskRows.get(tx.db, id);
    if (countRows(tx.db, events, and(eq(events.stream, id), isEdit)) > 0) kept.push(formatTaskRef(task));
    else {
      const gone = { ...enterStatusPatch("cancelled"), unverified: false, noteRefs: [], trackedLine: null };
      changeTask(tx, task, gone, { type: "change.undone", data: { undoes: batchId } });
      deleteTaskImportKeys(tx.db, id);
    }
  }
  discardImportJob(tx.db, batchId);
  if (kept.length === 0) return [];
  const reason =
    kept.slice(0, MAX_LISTED_TASKS).join(", ") + (kept.length > MAX_LISTED_TASKS ? " and others" : "");
  return [{ did: `The undo kept ${formatCount(kept.length, "task")} that had been changed since`, reason }];
}
