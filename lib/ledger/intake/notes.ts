import { type Day, dayOfTime } from "@/lib/domain/agenda/time";
import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/authority/sensitivity";
import { IN_NOTES, maySee } from "@/lib/domain/authority/sight";
import { type QueuedEdit, safeName } from "@/lib/domain/notes/edit";
import type { Folders } from "@/lib/domain/notes/layout";
import { nameKey } from "@/lib/domain/notes/resolve";
import { entityOf } from "@/lib/domain/routing/entity";
import type { Entity } from "@/lib/domain/routing/knowledge";
import type { PlannedEntity } from "@/lib/domain/routing/plan";
import { logText, provenanceOf } from "@/lib/domain/routing/source-note";
import { clip } from "@/lib/domain/text";
import { atLeast, greatest } from "@/lib/domain/values";
import { caseRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { noteName } from "@/lib/domain/work/note-ref";
import { appointmentOfMeeting } from "../appointments/occurrences";
import type { Reading } from "../context";
import { newId } from "../ids";
import { messageRows, noteWriteRows } from "../tables";
import { caseUrl } from "../vault/cards-of-note";
import { type NoteWrite, queueWrite } from "../vault/note-writes";
import { type Batch, did } from "./batch";
import type { Message } from "./messages";

// The vault's part of a batch. Names are settled here, so that cards and notes can link to each other before any is written.

const NAME_BYTES = 100;
const NUMBERED = 3;

/** Nothing if there is no vault. */
export function freePathIn(
  ctx: Reading,
  role: keyof Folders,
  title: string,
  apart: number,
): string | undefined {
  const { db, vault, settings } = ctx;
  if (!vault) return undefined;
  const folder = vault.folders(settings.vaultFolders)[role];
  const isTaken = (name: string) =>
    noteWriteRows
      .allBy(db, "nameKey", nameKey(name))
      .some(({ state, path }) => state === "pending" || vault.read(path)) ||
    vault.resolve(name, `${folder}/.`) !== undefined;

  const name = safeName(clip(title, NAME_BYTES, ""));
  // After a few namesakes the count jumps, so that a thousand mails with one subject need no thousand tries each.
  for (let copy = 1; ; copy = copy === NUMBERED ? copy + apart : copy + 1) {
    const candidate = copy === 1 ? name : `${name} ${copy}`;
    if (!isTaken(candidate)) return `${folder}/${candidate}.md`;
  }
}

export function queueEdit(batch: Batch, path: string, edit: QueuedEdit, more: Partial<NoteWrite> = {}): void {
  const action = edit.action === "create" ? "create" : "log";
  const staged = {
    id: newId("write", batch.now),
    action,
    path,
    vaultPath: batch.settings.vaultPath ?? "",
  } as const;
  queueWrite(batch, { ...staged, ...more, edit, batchId: batch.correlationId });
}

export function sourcePathFor(ctx: Reading, message: Message): string | null {
  const title = `${dayOf(ctx, message)} ${message.title.replace(/…$/, "")}`;
  return message.sourceNote ?? freePathIn(ctx, "sources", title, message.number) ?? null;
}

/** A source note is written once, and never again. */
export function writeSource(batch: Batch, before: Message, message: Message, linkedFrom?: Case): void {
  const { sourceNote: path, item, sensitivity } = message;
  if (path === null || before.sourceNote !== null) return;
  const held = appointmentOfMeeting(batch, item);
  const event = (held?.messageId && messageRows.get(batch.db, held.messageId).sourceNote) || undefined;
  const people = message.entityNotes.map((note) => linkTo(batch, note));
  const properties = {
    ...provenanceOf({ ...item, text: "" }, dayOf(batch, message), {
      people,
      sensitivity,
      appointment: event && linkTo(batch, event),
    }),
    ...(linkedFrom && maySee(IN_NOTES, linkedFrom) && { cases: [caseUrl(batch, linkedFrom)] }),
  };
  queueEdit(batch, path, { action: "create", text: "", properties }, { messageId: message.id });
  did(batch, "Kept it as a source note", held && `It was recorded during “${held.title}”`, { path });
}

export function makeEntity(
  batch: Batch,
  wanted: PlannedEntity,
  sensitivity: Sensitivity,
): Entity | undefined {
  const path = freePathIn(batch, "people", wanted.name, 1);
  if (!path) return undefined;
  const properties = {
    type: wanted.kind ?? "person",
    ...(noteName(path) !== wanted.name && { aliases: [wanted.name] }),
    ...(wanted.email && { email: wanted.email }),
    sensitivity,
  };
  queueEdit(batch, path, { action: "create", text: "", properties }, { makesEntity: true });
  return entityOf(path, properties);
}

/** A line for the source, and the list of cases brought up to date. */
export function logFor(batch: Batch, message: Message, path: string, card: Case | undefined): void {
  if (message.sourceNote === null) return;
  // The line names the source, so it goes only where those who read it could read the source too.
  const level = batch.vault?.read(path)?.sensitivity ?? message.sensitivity;
  if (!atLeast(SENSITIVITIES, greatest(SENSITIVITIES, level, "private"), message.sensitivity)) return;
  const text = logText(
    message.channel,
    message.sourceNote,
    card && maySee(IN_NOTES, card) ? caseRef(card) : undefined,
  );
  queueEdit(batch, path, { action: "entry", lines: [{ on: dayOf(batch, message), text }] });
}

function linkTo({ vault }: Reading, path: string): string {
  const found = vault?.resolve(noteName(path), "");
  return `[[${found === undefined || found === path ? noteName(path) : path.replace(/\.md$/i, "")}]]`;
}

function dayOf({ settings }: Reading, { occurredAt, item: { event } }: Message): Day {
  return dayOfTime(settings.timeZone, event?.start ?? occurredAt);
}
