import { and, eq, sql } from "drizzle-orm";
import { selectAll } from "@/db/queries";
import { events } from "@/db/schema";
import { earlierTime, type Instant } from "@/lib/domain/agenda/time";
import type { Note } from "@/lib/domain/notes/note";
import { isOpenStatus, type Task } from "@/lib/domain/work/task";
import { contextForActor, type ReadContext, type WriteContext } from "../context";
import { visibilityOfTaskHolder } from "../grants/current-work-access";
import { findLiveClaimOnTask, listLiveClaimsOfHolder } from "../leases/claims";
import { packetRows } from "../tables";
import { listPacketLinks } from "./retrieve";

/**
 * Records which policy and notes a packet contained, so that later changes can be detected. It does so only if the
 * reader holds the task, or is a worker who could claim it.
 */
export function recordPacketRead(ctx: ReadContext, task: Task, cited: string[]) {
  const holderId = findLiveClaimOnTask(ctx, task)?.holderId;
  const isForWork = holderId
    ? holderId === ctx.actor.id
    : ctx.actor.role === "worker" && isOpenStatus(task.status);
  if (isForWork) ctx.tryWrite(() => savePacketBaseline(ctx, task, cited));
}

/** Assumes that the worker knows the policy and linked notes, unless it has read a current packet. */
export function recordPacketBaselineOnClaim(tx: WriteContext, task: Task) {
  const read = packetRows.find(tx.db, task.id);
  const stands =
    read?.readerId === tx.actor.id &&
    read.contextVersion === task.contextVersion &&
    read.builtAt >= task.movedAt;
  if (!stands) savePacketBaseline(tx, task, []);
}

function savePacketBaseline(reader: ReadContext, task: Task, cited: string[]) {
  const ctx = contextForActor(reader, {
    ...reader.actor,
    visibility: visibilityOfTaskHolder(reader, reader.actor.id, task),
  });
  const { db, vault } = ctx;
  const paths = new Set([...listPacketLinks(ctx, task).map(({ path }) => path), ...cited]);
  const sources = [...paths].map((path) => ({ path, digest: vault?.read(path)?.digest ?? null }));
  const row = { readerId: ctx.actor.id, contextVersion: task.contextVersion, builtAt: ctx.now, sources };
  packetRows.upsert(db, { id: task.id, ...row });
}

/** Records the new digest of a note that a worker edited, so that its own packet does not go stale. */
export function updatePacketBaselineAfterWrite(
  { db }: WriteContext,
  writerId: string,
  before: Note,
  after: Note,
) {
  for (const { taskId } of listLiveClaimsOfHolder(db, writerId)) {
    const { sources = [] } = packetRows.find(db, taskId) ?? {};
    const isIt = ({ path, digest }: (typeof sources)[number]) =>
      path === before.path && digest === before.digest;
    packetRows.update(db, taskId, {
      sources: sources.map((source) => (isIt(source) ? { ...source, digest: after.digest } : source)),
    });
  }
}

/** Returns when the policy or a cited note first changed after the worker's last packet, if one has. */
export function packetStaleSince(ctx: ReadContext, task: Task): Instant | null {
  const read =
    isOpenStatus(task.status) && task.status !== "submitted" ? packetRows.find(ctx.db, task.id) : undefined;
  if (!read) return null;
  const policyAt =
    read.contextVersion === task.contextVersion ? [] : [policyChangedAt(ctx, task, read.contextVersion)];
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

function policyChangedAt({ db, now }: ReadContext, task: Task, fromVersion: number) {
  const wasVersion = eq(sql`${events.payload} ->> '$.before.contextVersion'`, fromVersion);
  return selectAll(db, events, and(eq(events.stream, task.id), wasVersion))[0]?.at ?? now;
}
