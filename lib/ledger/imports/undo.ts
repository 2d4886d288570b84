import { and, eq, gt, ne, sql } from "drizzle-orm";
import { prepared } from "@/db/rows";
import { events } from "@/db/schema";
import { SYSTEM } from "@/lib/domain/authority/actor";
import type { BatchStep } from "@/lib/domain/routing/message";
import { counted } from "@/lib/domain/text";
import { taskRef } from "@/lib/domain/work/card";
import { enter } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import type { Writing } from "../context";
import { taskRows } from "../tables";
import { forgetTask } from "./known";
import { dropJob } from "./write";

const NAMED = 20;

/** Docket's own changes, such as following a note that moved, are nobody's work. */
const touched = prepared((db) =>
  db
    .select({ position: events.position })
    .from(events)
    .where(
      and(eq(events.stream, sql.placeholder("id")), gt(events.sequence, 1), ne(events.actorId, SYSTEM.id)),
    )
    .prepare(),
);

/**
 * Cancels the cards of an import and forgets their records, so that those can be imported afresh.
 * A card that somebody has touched since is theirs, and stays. The steps say which.
 */
export function undoImport(tx: Writing, batchId: string): BatchStep[] {
  const made = tx.db
    .select({ id: events.stream })
    .from(events)
    .where(and(eq(events.correlationId, batchId), eq(events.type, "task.created")))
    .all();
  const kept: string[] = [];
  for (const { id } of made) {
    const task = taskRows.get(tx.db, id);
    if (touched(tx.db).get({ id })) kept.push(taskRef(task));
    else {
      const gone = { ...enter("cancelled"), unverified: false, noteRefs: [], trackedLine: null };
      changeTask(tx, task, gone, { type: "change.undone", data: { undoes: batchId } });
      forgetTask(tx.db, id);
    }
  }
  dropJob(tx.db, batchId);
  if (kept.length === 0) return [];
  const reason = kept.slice(0, NAMED).join(", ") + (kept.length > NAMED ? " and others" : "");
  return [{ did: `The undo kept ${counted(kept.length, "task")} that had been changed since`, reason }];
}
