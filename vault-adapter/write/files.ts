import { hash } from "node:crypto";
import { lstatSync, readFileSync, renameSync } from "node:fs";
import path from "node:path";
import {
  accept,
  type Decision,
  throwRefusal,
  unwrapOrThrow,
  refuse,
  refuseField,
} from "@/lib/domain/decision";
import {
  holdsFacts,
  type NoteWriteAttempt,
  type IntakeLogEdit,
  type NoteEdit,
} from "@/lib/domain/notes/edit";
import { parentFolderOf } from "@/lib/domain/notes/resolve";
import { isNotePath, refuseMissingNote } from "@/lib/domain/work/note-ref";
import { describeFileError, readFileIfExists, isSystemError } from "../disk";
import { resolveVaultPath, type VaultLocation } from "../paths";
import { applyNoteEdit } from "./apply-edit";
import { maxNoteBytesForEdit } from "./apply-splice";
import { removeLogLines, restoreSensitivity, takeBackFacts } from "./entry";
import {
  findFreeTrashPath,
  ensureVaultFolder,
  findFolderCreationProblem,
  throwIfInaccessible,
} from "./folders";
import {
  discardStagedFiles,
  commitNoteWrite,
  sha256OrNull,
  getNoteWritePaths,
  isNoteUnchanged,
  rollBackTornWrite,
  stageNoteWrite,
  fsyncNoteFolders,
  fsyncStagedFiles,
  type FileWrite,
} from "./journal";

/** A store for earlier versions of notes, keyed by the digest of their bytes. */
export interface NoteVersionStore {
  put(bytes: Buffer): string;
  get(digest: string): Buffer | undefined;
}

type IsPathTaken = (vaultPath: string) => boolean;

const MAX_VERSIONED_LOG_BYTES = 32_000;

export function checkNoteEdit(place: VaultLocation, vaultPath: string, edit: NoteEdit): Decision {
  try {
    const obstacle =
      edit.action === "create" ? findFolderCreationProblem(place, parentFolderOf(vaultPath)) : undefined;
    if (obstacle) return refuseField("path", obstacle);
    const bytes =
      edit.action === "create" ? accept(Buffer.alloc(0)) : readWritableNote(place, vaultPath, edit);
    const edited = bytes.ok ? applyNoteEdit(bytes.value, edit) : bytes;
    return edited.ok ? accept() : edited;
  } catch (error) {
    if (!isSystemError(error)) throw error;
    return refuseField("path", `"${vaultPath}" could not be reached: ${describeFileError(error)}.`);
  }
}

/**
 * Applies an edit in memory and stages the result beside the note, ready to commit. A new note gets the first free
 * name that `isTaken` allows. Throws a refusal if the edit cannot be made.
 */
export function prepareNoteWrite(
  place: VaultLocation,
  id: string,
  wanted: string,
  edit: NoteEdit,
  { versions, shared, isTaken }: { versions: NoteVersionStore; shared: boolean; isTaken: IsPathTaken },
): NoteWriteAttempt {
  const before = edit.action === "create" ? undefined : unwrapOrThrow(readWritableNote(place, wanted, edit));
  const after = unwrapOrThrow(applyNoteEdit(before ?? Buffer.alloc(0), edit));
  const vaultPath = before ? wanted : findFreePath(place, wanted, isTaken);
  // The previous version is not saved for a log entry in a long note or a combined write, since a copy for every line
  // would fill the disk. Such an entry is undone by removing its lines.
  const isKept =
    edit.action !== "entry" || holdsFacts(edit) || (!shared && after.length < MAX_VERSIONED_LOG_BYTES);
  const attempt = {
    path: vaultPath,
    ...(!isKept && { shared: true }),
    before: before ? (isKept ? versions.put(before) : hash("sha256", before)) : null,
    after: hash("sha256", after),
  };
  stageNoteWrite({ place, id, path: vaultPath }, before, after);
  return attempt;
}

/**
 * Undoes a write by restoring the previous version, or by moving a new note to the vault's trash. Returns false if the
 * note has changed since, or if no previous version was saved.
 */
export function revertNoteWrite(
  write: FileWrite,
  attempt: NoteWriteAttempt,
  versions: NoteVersionStore,
): boolean {
  clearInterruptedWrite(write);
  if (attempt.shared) return false;
  const { file } = getNoteWritePaths(write);
  const present = sha256OrNull(readFileIfExists(file));
  if (!present) return false;
  if (present !== attempt.after) return present === attempt.before;
  if (attempt.before === null) {
    renameSync(file, findFreeTrashPath(write.place, file));
    return true;
  }

  const earlier = versions.get(attempt.before);
  if (!earlier) throwRefusal(refuseField("path", "The version before is no longer in the home folder."));
  return replaceNoteIfUnchanged(write, attempt.after, earlier);
}

export interface EntryHistory {
  /** Whether Docket left the note with this digest. */
  isOwn: (version: string) => boolean;
  /** The version before the entry, which an entry with facts needs. */
  before?: Buffer | undefined;
  /** The version whose sensitivity the note goes back to, if nothing else needs it raised. */
  unraised?: Buffer | undefined;
}

/**
 * Takes an entry out of a note that Docket has written in since. Returns the digest of the resulting version, and
 * whether all of the entry was taken out. Returns undefined if the note was left as it is.
 */
export function retractEntry(
  write: FileWrite,
  entry: IntakeLogEdit,
  { isOwn, before, unraised }: EntryHistory,
): { left: string; isWhole: boolean } | undefined {
  if (holdsFacts(entry) && !before) return undefined;
  const present = unwrapOrThrow(readWritableNote(write.place, write.path, entry));
  const digest = hash("sha256", present);
  const unlogged = removeLogLines(present, entry);
  if (!unlogged) return undefined;
  const { bytes: rest, isWhole } = before
    ? takeBackFacts(unlogged, entry, before)
    : { bytes: unlogged, isWhole: true };
  const bytes = unraised && isWhole ? restoreSensitivity(rest, unraised) : rest;
  const isDone = bytes.equals(present) || (isOwn(digest) && replaceNoteIfUnchanged(write, digest, bytes));
  return isDone ? { left: hash("sha256", bytes), isWhole } : undefined;
}

/** A replacement that was cut off may have left the note half written. */
export function clearInterruptedWrite(write: FileWrite): void {
  rollBackTornWrite(write);
  discardStagedFiles(write);
}

/**
 * Replaces a note's bytes if their digest is still `before`. Otherwise it returns false and leaves the note unchanged.
 */
export function replaceNoteIfUnchanged(write: FileWrite, before: string, bytes: Buffer): boolean {
  stageNoteWrite(write, readFileIfExists(getNoteWritePaths(write).file), bytes);
  fsyncStagedFiles(write);
  fsyncNoteFolders(write.place, [write.path]);
  try {
    if (commitNoteWrite(write, before)) return true;
  } catch (error) {
    if (isNoteUnchanged(write, before)) discardStagedFiles(write);
    throw error;
  }
  discardStagedFiles(write);
  return false;
}

function readWritableNote(place: VaultLocation, vaultPath: string, edit: NoteEdit): Decision<Buffer> {
  const found = resolveVaultPath(place, vaultPath);
  if (!found) throwIfInaccessible(place, vaultPath);
  if (!found?.stats.isFile() || !isNotePath(found.file)) return refuseMissingNote(vaultPath);
  // The mode is checked here because a privileged process could write a read-only note, against the owner's wish.
  if ((found.stats.mode & 0o200) === 0)
    return refuse("forbidden", `"${vaultPath}" is read-only.`, "Make it writable first.");
  return found.stats.size > maxNoteBytesForEdit(edit)
    ? refuseField("path", "That note is over the limit of 5 MB.")
    : accept(readFileSync(found.file));
}

function findFreePath(place: VaultLocation, wanted: string, isTaken: IsPathTaken): string {
  const folder = ensureVaultFolder(place, parentFolderOf(wanted));
  // The disk is checked too, because a new file may not be indexed yet, and a broken symbolic link is never indexed by
  // name.
  const isThere = (name: string) =>
    [name, name.normalize("NFD")].some((form) =>
      lstatSync(path.join(folder, form), { throwIfNoEntry: false }),
    );
  for (let copy = 1; ; copy++) {
    const candidate = copy === 1 ? wanted : wanted.replace(/\.md$/i, ` ${copy}.md`);
    if (!isThere(path.basename(candidate)) && !isTaken(candidate)) return candidate;
  }
}
