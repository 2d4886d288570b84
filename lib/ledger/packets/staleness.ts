import { and, eq, sql } from "drizzle-orm";
import { cachedStatement } from "@/db/queries";
import { events } from "@/db/schema";
import { earlierTime, type Instant } from "@/lib/domain/agenda/time";
import type { Note } from "@/lib/domain/notes/note";
import { isOpenStatus, type Task } from "@/lib/domain/work/task";
import { contextForActor, type ReadContext, type WriteContext } from "../context";
import { visibilityOfTaskHolder } from "../grants/current-work-access";
import { findLiveClaimOnTask, listLiveClaimsOfHolder } from "../leases/claims";
import { packetRows } from "../tables";
import { listTaskAndCaseNoteLinks } from "./retrieve";

/**
 * Records which policy and notes a packet contained, so that later changes can be detected. It does so only if the
 * reader holds the task, or is a worker who could claim it.
 */
export function recordPacketRead(ctx: ReadContext, task: Task, cited: string[]): void {
  const holderId = findLiveClaimOnTask(ctx, task)?.holderId;
  const isForWork = holderId
    ? holderId === ctx.actor.id
    : ctx.actor.role === "worker" && isOpenStatus(task.status);
  if (isForWork) ctx.tryWrite(() => savePacketBaseline(ctx, task, cited));
}

/**
 * Records the current policy and linked notes as what the worker knows, unless it read a current packet before
 * claiming.
 */
export function recordPacketBaselineOnClaim(tx: WriteContext, task: Task): void {
  const read = packetRows.findBy(tx.db, "id", task.id);
  const stands =
    read?.readerId === tx.actor.id &&
    read.contextVersion === task.contextVersion &&
    read.builtAt >= task.movedAt;
  if (!stands) savePacketBaseline(tx, task, []);
}

function savePacketBaseline(reader: ReadContext, task: Task, cited: string[]): void {
  const ctx = contextForActor(reader, {
    ...reader.actor,
    visibility: visibilityOfTaskHolder(reader, reader.actor.id, task),
  });
  const { db, vault } = ctx;
  const paths = new Set([...listTaskAndCaseNoteLinks(ctx, task).map(({ path }) => path), ...cited]);
  const sources = [...paths].map((path) => ({ path, digest: vault?.read(path)?.digest ?? null }));
  const row = { readerId: ctx.actor.id, contextVersion: task.contextVersion, builtAt: ctx.now, sources };
  if (packetRows.findBy(db, "id", task.id)) packetRows.update(db, task.id, row);
  else packetRows.insert(db, { id: task.id, ...row });
}

/**
 * Updates the recorded digest of a note that a worker has just edited, so that its own edit does not make its packet
 * stale.
 */
export function updatePacketBaselineAfterWrite(
  { db }: WriteContext,
  writerId: string,
  before: Note,
  after: Note,
): void {
  for (const { taskId } of listLiveClaimsOfHolder(db, writerId)) {
    const { sources = [] } = packetRows.findBy(db, "id", taskId) ?? {};
    const isIt = ({ path, digest }: (typeof sources)[number]) =>
      path === before.path && digest === before.digest;
    packetRows.update(db, taskId, {
      sources: sources.map((source) => (isIt(source) ? { ...source, digest: after.digest } : source)),
    });
  }
}

const policyChangeQuery = cachedStatement((db) =>
  db
    .select({ at: events.at })
    .from(events)
    .where(
      and(
        eq(events.stream, sql.placeholder("id")),
        sql`${events.payload} ->> '$.before.contextVersion' = ${sql.placeholder("version")}`,
      ),
    )
    .prepare(),
);

/**
 * Returns when the policy or a cited note first changed after the worker's last packet, or null if neither has
 * changed.
 */
export function packetStaleSince(ctx: ReadContext, task: Task): Instant | null {
  const read =
    isOpenStatus(task.status) && task.status !== "submitted"
      ? packetRows.findBy(ctx.db, "id", task.id)
      : undefined;
  if (!read) return null;
  const policyAt =
    read.contextVersion === task.contextVersion
      ? []
      : [policyChangeQuery(ctx.db).get({ id: task.id, version: read.contextVersion })?.at ?? ctx.now];
  const vault =
    read.sources.length > 0 && ctx.vault?.isAvailable()
      ? ctx.vault.withVisibility(visibilityOfTaskHolder(ctx, read.readerId, task), ctx.settings.folderRules)
      : undefined;
  const notesAt = read.sources.flatMap(({ path, digest }) => {
    const note = vault?.read(path);
    if (!vault || (note?.digest ?? null) === digest) return [];
    // A file's modification time can be wrong, so clamp it between the time of the packet and now.
    const at = note?.modifiedAt ?? vault.folderChangedAt(path) ?? ctx.now;
    return [at < read.builtAt ? read.builtAt : earlierTime(at, ctx.now)];
  });
  return [...policyAt, ...notesAt].sort()[0] ?? null;
}
