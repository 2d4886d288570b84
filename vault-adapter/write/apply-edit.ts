import { accept, type Decision } from "@/lib/domain/decision";
import type { NoteEdit } from "@/lib/domain/notes/edit";
import { applySplice } from "./apply-splice";
import { applyEntry } from "./entry";
import { formatNewNote } from "./splices";

/** Applies an edit to a note's bytes and returns the new bytes. */
export function applyNoteEdit(bytes: Buffer, edit: NoteEdit): Decision<Buffer> {
  if (edit.action === "create") return accept(Buffer.from(formatNewNote(edit)));
  if (edit.action !== "entry") return applySplice(bytes, edit);
  const applied = applyEntry(bytes, edit);
  return applied.ok ? accept(applied.value.bytes) : applied;
}
