import { and, eq, sql } from "drizzle-orm";
import { prepared } from "@/db/rows";
import { events } from "@/db/schema";
import { earliest, type Instant } from "@/lib/domain/agenda/time";
import type { Note } from "@/lib/domain/notes/note";
import { isOpen, type Task } from "@/lib/domain/work/task";
import type { Reading, Writing } from "../context";
import { sightOfParticipant } from "../grants/chains";
import { liveClaimOn, liveClaimsOf } from "../leases/claims";
import { packetRows } from "../tables";
import { linksOf } from "./retrieve";

/** A packet that the task's worker reads, or an agent that may become it, is what later changes are measured from. */
export function noteHandedOut(ctx: Reading, task: Task, cited: string[]): void {
  const holderId = liveClaimOn(ctx, task)?.holderId;
  const isForWork = holderId ? holderId === ctx.actor.id : ctx.actor.role === "worker" && isOpen(task.status);
  if (isForWork) ctx.jot(() => remember(ctx, task, cited));
}

/** A worker that claims without reading the packet is taken to know the linked notes as they are now. */
export function noteClaimed(tx: Writing, task: Task): void {
  const read = packetRows.findBy(tx.db, "id", task.id);
  const stands =
    read?.readerId === tx.actor.id &&
    read.contextVersion === task.contextVersion &&
    read.builtAt >= task.movedAt;
  if (!stands) remember(tx, task, []);
}

function remember(ctx: Reading, task: Task, cited: string[]): void {
  const { db, vault } = ctx;
  const paths = new Set([...linksOf(ctx, task).map(({ path }) => path), ...cited]);
  const sources = [...paths].map((path) => ({ path, digest: vault?.read(path)?.digest ?? null }));
  const row = { readerId: ctx.actor.id, contextVersion: task.contextVersion, builtAt: ctx.now, sources };
  if (packetRows.findBy(db, "id", task.id)) packetRows.update(db, task.id, row);
  else packetRows.insert(db, { id: task.id, ...row });
}

/** A worker knows what it has itself just written. */
export function noteOwnWrite({ db }: Writing, writerId: string, before: Note, after: Note): void {
  for (const { taskId } of liveClaimsOf(db, writerId)) {
    const { sources = [] } = packetRows.findBy(db, "id", taskId) ?? {};
    const isIt = ({ path, digest }: (typeof sources)[number]) =>
      path === before.path && digest === before.digest;
    packetRows.update(db, taskId, {
      sources: sources.map((source) => (isIt(source) ? { ...source, digest: after.digest } : source)),
    });
  }
}

const policyChange = prepared((db) =>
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

/** When the policy or a cited note first differed from what the worker was last given. */
export function staleSince(ctx: Reading, task: Task): Instant | null {
  const read =
    isOpen(task.status) && task.status !== "submitted" ? packetRows.findBy(ctx.db, "id", task.id) : undefined;
  if (!read) return null;
  const policyAt =
    read.contextVersion === task.contextVersion
      ? []
      : [policyChange(ctx.db).get({ id: task.id, version: read.contextVersion })?.at ?? ctx.now];
  const vault =
    read.sources.length > 0 && ctx.vault?.isAvailable()
      ? ctx.vault.seenBy(sightOfParticipant(ctx, read.readerId), ctx.settings.folderRules)
      : undefined;
  const notesAt = read.sources.flatMap(({ path, digest }) => {
    const note = vault?.read(path);
    if (!vault || (note?.digest ?? null) === digest) return [];
    // A file's own time can lie outside the span in which it must have changed.
    const at = note?.modifiedAt ?? vault.folderChangedAt(path) ?? ctx.now;
    return [at < read.builtAt ? read.builtAt : earliest(at, ctx.now)];
  });
  return [...policyAt, ...notesAt].sort()[0] ?? null;
}
