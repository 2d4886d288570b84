// A note that is created during work on a task is as sensitive as the task and its notes. The task's history records
// it, so that whoever holds or reviews the task can still read it. Linking or citing a note never gives that access.
import { and, eq, sql } from "drizzle-orm";
import { cachedSelect } from "@/db/queries";
import { events } from "@/db/schema";
import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/grants/sensitivity";
import type { GrantScope } from "@/lib/domain/grants/visibility";
import { maxOnScale } from "@/lib/domain/values";
import type { Task } from "@/lib/domain/work/task";
import type { ReadContext, WriteContext } from "../context";
import { parseEventPayload, recordEvent } from "../history/record";
import { noteWriteRows } from "../tables";

/** The event names the write and not the path, because everybody who sees the task can read its history. */
type DraftedEventData = { writeId: string; level: Sensitivity };

export function recordTaskDraft(tx: WriteContext, taskId: string, data: DraftedEventData) {
  recordEvent(tx, taskId, "note.drafted", { data });
}

const draftedEventsQuery = cachedSelect(
  events,
  and(eq(events.stream, sql.placeholder("taskId")), eq(events.type, "note.drafted")),
);

/** Returns the notes that were drafted for a task, each with the sensitivity that it was given. */
export function listTaskDrafts(ctx: ReadContext, taskId: string): { path: string; level: Sensitivity }[] {
  return draftedEventsQuery(ctx.db)
    .all({ taskId })
    .flatMap((event) => {
      const { writeId, level } = parseEventPayload(event).data as DraftedEventData;
      const path = findCreatedPath(ctx, writeId);
      return path ? { path, level } : [];
    });
}

/** Returns the scopes that open the tasks' drafts, up to the sensitivity that each was given or has risen to. */
export function taskDraftScopes(ctx: ReadContext, tasks: Pick<Task, "id" | "sensitivity">[]): GrantScope[] {
  const drafts = tasks.flatMap(({ id, sensitivity }) =>
    listTaskDrafts(ctx, id).map(({ path, level }) => ({
      path,
      level: maxOnScale(SENSITIVITIES, level, sensitivity),
    })),
  );
  return SENSITIVITIES.slice(1).flatMap((maxSensitivity) => {
    const folders = drafts.filter(({ level }) => level === maxSensitivity).map(({ path }) => path);
    return folders.length > 0 ? { maxSensitivity, targets: { tasks: [], folders } } : [];
  });
}

/**
 * Returns the path of the note that a write created. Until the write is made, its path may be that of somebody else's
 * note, and so may it be again if the note is deleted and its name is reused.
 */
function findCreatedPath({ db, settings }: ReadContext, writeId: string) {
  const { path, nameKey, vaultPath } = noteWriteRows.get(db, writeId);
  const latest = noteWriteRows
    .allBy(db, "nameKey", nameKey)
    .findLast((write) => write.action === "create" && write.path === path && write.attempt);
  const stands = latest?.id === writeId && (latest.state === "written" || latest.state === "kept");
  return stands && vaultPath === settings.vaultPath ? path : undefined;
}
