import { desc, lt } from "drizzle-orm";
import { z } from "zod";
import { noteWrites } from "@/db/schema";
import { type NoteWriteView, noteWriteView } from "@/lib/contracts/views/vault";
import { IN_NOTES, maySee } from "@/lib/domain/authority/sight";
import { fail, must, notFound, refuse, refuseField } from "@/lib/domain/decision";
import { VAULT_STREAM } from "@/lib/domain/history/event";
import { cannotUndo } from "@/lib/domain/history/undo";
import { checkPlanned } from "@/lib/domain/leases/lease";
import { checkMayWrite, type NoteEdit } from "@/lib/domain/notes/edit";
import { folderOf, nameKey } from "@/lib/domain/notes/resolve";
import { distinct } from "@/lib/domain/values";
import { taskRef } from "@/lib/domain/work/card";
import type { Closeout, Task } from "@/lib/domain/work/task";
import type { Command, Query, Reading, Writing } from "../context";
import { record } from "../history/record";
import { newId } from "../ids";
import { liveClaimsOf } from "../leases/claims";
import { readCursor, toPage } from "../paging";
import { noteWriteRows, taskRows } from "../tables";
import { project, who } from "../views";
import { availableVault, findNote } from "./find";

export type NoteWrite = typeof noteWrites.$inferSelect;
/** An edit that waits in the home folder under this id. */
export type Staged = Pick<NoteWrite, "id" | "action" | "path" | "vaultPath">;

export type AskedEdit = Exclude<NoteEdit, { action: "entry" }>;

/** Refuses what the actor may not write or the note could not take, before anything is queued. */
export function stageWrite(ctx: Reading, path: string, edit: AskedEdit): Staged {
  const vault = availableVault(ctx);
  const existing = edit.action === "create" ? undefined : findNote(ctx, path);
  if (!vault.sensitivityOf(path))
    fail(refuse("forbidden", `You cannot write in "${folderOf(path)}".`, "Write in the drafts folder."));
  const folders = vault.folders(ctx.settings.vaultFolders);
  must(
    checkMayWrite(path, existing, { actor: ctx.actor, folders, entrusted: existing ? entrustedTo(ctx) : [] }),
  );
  must(vault.checkEdit(path, edit));
  return stage(ctx, path, edit);
}

/** The Log lines that a closeout asks for. A vault that is away does not keep the task open: they wait for it. */
export function stageCloseout(ctx: Reading, task: Task, closeout: Closeout | undefined): Staged[] {
  if (!closeout?.log) return [];
  if (closeout.noteRefs.length === 0)
    fail(refuseField("closeout.noteRefs", "Name the notes whose Log is to get the line."));
  const ref = taskRef(task);
  const card = maySee(IN_NOTES, task) ? { ref, url: `${ctx.host.origin()}/t/${ref}` } : undefined;
  const edit = { action: "log", text: closeout.log, on: ctx.today, card } as const;
  const paths = distinct(closeout.noteRefs.map(({ path }) => path));
  return paths.map((path) => (ctx.vault?.isAvailable() === false ? stage : stageWrite)(ctx, path, edit));
}

function stage({ host, now, settings }: Reading, path: string, edit: AskedEdit): Staged {
  const id = newId("write", now);
  host.edits.put(id, JSON.stringify(edit));
  return { id, action: edit.action, path, vaultPath: settings.vaultPath ?? "" };
}

function entrustedTo({ db, actor }: Reading): string[] {
  return liveClaimsOf(db, actor.id)
    .filter(
      (claim) =>
        claim.policy.allowedEffects.includes("edit_notes") &&
        claim.scope !== "suggest" &&
        checkPlanned(claim).ok,
    )
    .flatMap(({ taskId }) => taskRows.get(db, taskId).noteRefs.map(({ path }) => path));
}

export function queueWrite(
  tx: Writing,
  staged: Staged & Partial<NoteWrite>,
  cardId: string | null = null,
): void {
  const { id, action, path, batchId } = staged;
  noteWriteRows.insert(tx.db, {
    ...staged,
    nameKey: nameKey(path),
    cardId,
    state: "pending",
    createdBy: tx.actor.id,
    createdAt: tx.now,
  });
  // A batch has one event for all that it queues, and its own way of undoing that.
  if (!batchId) record(tx, VAULT_STREAM, "note.queued", { data: { writeId: id, action, path } });
}

export function queueUndo(tx: Writing, write: NoteWrite): NoteWriteView {
  // One that has not begun is simply called off.
  const state = write.state === "pending" && !write.attempt ? "undone" : "undoing";
  if (state === "undoing" && write.state !== "written" && write.state !== "kept") return viewWrite(tx, write);
  noteWriteRows.update(tx.db, write.id, { state, detail: null });
  record(tx, VAULT_STREAM, "note.undo_queued", { data: { writeId: write.id, path: write.path } });
  return viewWrite(tx, { ...write, state });
}

export const undoNoteWrite: Command<"undoNoteWrite"> = {
  run(tx, { id }) {
    const write = findWrite(tx, id);
    if (write.state === "failed" || write.state === "undone")
      fail(cannotUndo(write.state === "failed" ? "it was never written" : "it is undone already"));
    return queueUndo(tx, write);
  },
  finish: (ctx, { id }) => viewWrite(ctx, findWrite(ctx, id)),
};

export const getNoteWrite: Query<"getNoteWrite"> = (ctx, { id }) => viewWrite(ctx, findWrite(ctx, id));

export const listNoteWrites: Query<"listNoteWrites"> = (ctx, { limit, cursor }) => {
  const before = (number: number, most: number) =>
    ctx.db
      .select()
      .from(noteWrites)
      .where(lt(noteWrites.number, number))
      .orderBy(desc(noteWrites.number))
      .limit(most)
      .all();
  return toPage(before(readCursor(cursor, z.int()) ?? Number.MAX_SAFE_INTEGER, limit + 1), {
    limit,
    // None is ever deleted.
    total: before(Number.MAX_SAFE_INTEGER, 1)[0]?.number ?? 0,
    keyOf: (write) => write.number,
    view: (write) => viewWrite(ctx, write),
  });
};

function findWrite({ db, actor }: Reading, id: string): NoteWrite {
  const write = noteWriteRows.findBy(db, "id", id);
  return write && (actor.role === "owner" || write.createdBy === actor.id) ? write : notFound("write", id);
}

export function viewWrite(ctx: Reading, write: NoteWrite): NoteWriteView {
  return project(noteWriteView, { ...write, createdBy: who(ctx, write.createdBy) });
}
