// A note that is created during work on a sensitive task is as sensitive as the task. The task's history records it,
// so that whoever holds or reviews the task can still read it. Linking or citing a note never gives that access.
import { and, eq, sql } from "drizzle-orm";
import { cachedStatement } from "@/db/queries";
import { events } from "@/db/schema";
import type { Sensitivity } from "@/lib/domain/grants/sensitivity";
import type { GrantScope } from "@/lib/domain/grants/visibility";
import type { ReadContext, WriteContext } from "../context";
import { parseEventPayload, recordEvent } from "../history/record";
import { noteWriteRows } from "../tables";

/** The event names the write and not the path, because everybody who sees the task can read its history. */
type DraftedEventData = { writeId: string; level: Sensitivity };

export function recordTaskDraft(tx: WriteContext, taskId: string, data: DraftedEventData): void {
  recordEvent(tx, taskId, "note.drafted", { data });
}

const draftedEventsQuery = cachedStatement((db) =>
  db
    .select()
    .from(events)
    .where(and(eq(events.stream, sql.placeholder("taskId")), eq(events.type, "note.drafted")))
    .prepare(),
);

/** Returns the scopes that open the notes drafted for these tasks, up to the sensitivity that they were given. */
export function taskDraftScopes(ctx: ReadContext, taskIds: string[]): GrantScope[] {
  const pathsByLevel = new Map<Sensitivity, string[]>();
  for (const event of taskIds.flatMap((taskId) => draftedEventsQuery(ctx.db).all({ taskId }))) {
    const { writeId, level } = parseEventPayload(event).data as DraftedEventData;
    const path = findCreatedPath(ctx, writeId);
    if (path) pathsByLevel.set(level, [...(pathsByLevel.get(level) ?? []), path]);
  }
  return [...pathsByLevel].map(([maxSensitivity, folders]) => ({
    maxSensitivity,
    targets: { tasks: [], folders },
  }));
}

/**
 * Returns the path of the note that a write created. Until the write is made, its path may be that of somebody else's
 * note, and so may it be again if the note is deleted and its name is reused.
 */
function findCreatedPath({ db, settings }: ReadContext, writeId: string): string | undefined {
  const { path, nameKey, vaultPath } = noteWriteRows.get(db, writeId);
  const latest = noteWriteRows
    .allBy(db, "nameKey", nameKey)
    .findLast((write) => write.action === "create" && write.path === path && write.attempt);
  const stands = latest?.id === writeId && (latest.state === "written" || latest.state === "kept");
  return stands && vaultPath === settings.vaultPath ? path : undefined;
}
