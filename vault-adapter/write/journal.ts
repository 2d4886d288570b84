import { hash } from "node:crypto";
import {
  existsSync,
  fchmodSync,
  fsyncSync,
  lstatSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { throwRefusal } from "@/lib/domain/decision";
import { parentFolderOf } from "@/lib/domain/notes/resolve";
import { tryOrUndefined } from "@/lib/domain/try";
import { refuseMissingNote } from "@/lib/domain/work/note-ref";
import { withOpenFile, readFileIfExists } from "../disk";
import { resolveVaultPath, type VaultLocation } from "../paths";
import { findFreeTrashPath, throwIfInaccessible } from "./folders";
import { diffBytes, isTornWrite, overwriteFileInPlace } from "./in-place";

// A note is written in two steps. `stageNoteWrite` saves the new and old bytes in hidden files beside the note.
// `commitNoteWrite` changes the note and then removes those files. After a crash, their absence proves that the write
// finished, and their contents can repair a half-written note. Call `fsyncStagedFiles` after the first step, and
// `fsyncNoteFolders` after each step.

/** One write to one note. Its staged files are named after the id. */
export interface FileWrite {
  place: VaultLocation;
  id: string;
  path: string;
}

export function getNoteWritePaths({ place, id, path: vaultPath }: FileWrite) {
  const found = resolveVaultPath(place, vaultPath)?.file;
  if (!found) throwIfInaccessible(place, vaultPath);
  const folder =
    resolveVaultPath(place, parentFolderOf(vaultPath))?.file ?? throwRefusal(refuseMissingNote(vaultPath));
  const file = found ?? path.join(folder, path.basename(vaultPath));
  const beside = (ending: string) => path.join(path.dirname(file), `.docket-${id}${ending}`);
  return { file, newCopy: beside(".tmp"), oldCopy: beside(".before.tmp") };
}

export function stageNoteWrite(write: FileWrite, before: Buffer | undefined, after: Buffer): void {
  const { file, newCopy, oldCopy } = getNoteWritePaths(write);
  const put = (copy: string, bytes: Buffer) =>
    withOpenFile(copy, "wx", (descriptor) => {
      if (before) fchmodSync(descriptor, statSync(file).mode);
      writeFileSync(descriptor, bytes);
    });
  removeFiles(newCopy, oldCopy);
  try {
    if (before) put(oldCopy, before);
    put(newCopy, after);
  } catch (error) {
    removeFiles(newCopy, oldCopy);
    throw error;
  }
}

/**
 * Syncs a write's staged files to disk. This is separate from staging, because writing many files first and then
 * syncing them all is several times faster.
 */
export function fsyncStagedFiles(write: FileWrite): void {
  const { newCopy, oldCopy } = getNoteWritePaths(write);
  try {
    if (existsSync(oldCopy)) fsyncPath(oldCopy);
    fsyncPath(newCopy);
  } catch (error) {
    removeFiles(newCopy, oldCopy);
    throw error;
  }
}

/**
 * Applies a staged write to the note. Returns false, and writes nothing, if the note has changed since it was read.
 */
export function commitNoteWrite(write: FileWrite, before: string | null): boolean {
  const { file, newCopy, oldCopy } = getNoteWritePaths(write);
  const present = readFileIfExists(file);
  if (sha256OrNull(present) !== before) return false;
  if (!present) {
    renameSync(newCopy, file);
    return true;
  }
  try {
    overwriteFileInPlace(file, present, readFileSync(newCopy));
  } catch (error) {
    rollBackTornWrite(write);
    throw error;
  }
  removeFiles(newCopy, oldCopy);
  return true;
}

/** Restores a half-written note to its previous version. A note that is not half written is left alone. */
export function rollBackTornWrite(write: FileWrite): void {
  const { file, newCopy, oldCopy } = getNoteWritePaths(write);
  const [before, after] = [oldCopy, newCopy].map(readFileIfExists);
  const present = before && readFileIfExists(file);
  if (present && after && isTornWrite(present, before, after)) overwriteFileInPlace(file, present, before);
}

/**
 * Recovers from an interrupted write, and returns whether it had completed. If not, the note is left ready for a
 * retry.
 */
export function recoverInterruptedWrite(write: FileWrite): boolean {
  rollBackTornWrite(write);
  const { file, newCopy, oldCopy } = getNoteWritePaths(write);
  const [present, before, after] = [file, oldCopy, newCopy].map(readFileIfExists);
  if (after) {
    if (!present || !before || present.equals(before)) return false;
    const { removed, added } = diffBytes(before, after);
    if (!present.equals(after) && (before.includes(added) || !present.includes(added))) {
      // The note was edited after the crash, perhaps while half written. If text from the last complete version may be
      // lost, that version is saved in the trash.
      if (!present.includes(removed))
        writeFileSync(findFreeTrashPath(write.place, file), before, { mode: statSync(file).mode });
      return false;
    }
  }
  removeFiles(newCopy, oldCopy);
  return true;
}

/** Returns whether the note is still as it was before the write. Returns false if the note cannot be read. */
export function isNoteUnchanged(write: FileWrite, before: string | null): boolean {
  return tryOrUndefined(() => sha256OrNull(readFileIfExists(getNoteWritePaths(write).file))) === before;
}

/** Removes a write's staged files, ignoring errors. Any that remain are removed when the write is retried. */
export function discardStagedFiles(write: FileWrite): void {
  tryOrUndefined(() => {
    const { newCopy, oldCopy } = getNoteWritePaths(write);
    removeFiles(newCopy, oldCopy);
  });
}

export function fsyncNoteFolders(place: VaultLocation, vaultPaths: string[]): void {
  for (const folder of new Set(vaultPaths.map(parentFolderOf))) {
    const found = resolveVaultPath(place, folder);
    // Some network disks cannot sync a folder.
    if (found) tryOrUndefined(() => fsyncPath(found.file));
  }
}

function fsyncPath(file: string): void {
  withOpenFile(file, "r", fsyncSync);
}

function removeFiles(...files: string[]): void {
  for (const file of files) if (lstatSync(file, { throwIfNoEntry: false })) rmSync(file);
}

export function sha256OrNull(bytes: Buffer | undefined): string | null {
  return bytes ? hash("sha256", bytes) : null;
}
