import { hash } from "node:crypto";
import {
  closeSync,
  existsSync,
  fchmodSync,
  fsyncSync,
  lstatSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { throwRefusal } from "@/lib/domain/decision";
import type { NoteWriteAttempt } from "@/lib/domain/notes/edit";
import { parentFolderOf } from "@/lib/domain/notes/resolve";
import { refuseMissingNote } from "@/lib/domain/work/note-ref";
import { resolveVaultPath, type VaultLocation } from "../paths";
import { findFreeTrashPath, throwIfInaccessible } from "./folders";
import { diffBytes, isTornWrite, overwriteFileInPlace } from "./in-place";

// A note is written in two steps. `stageNoteWrite` saves the new and old bytes in hidden files beside the note.
// `commitNoteWrite` changes the note and then removes those files. After a crash, their absence proves that the write
// finished, and their contents can repair a half-written note. Call `fsyncStagedFiles` after the first step, and
// `fsyncNoteFolders` after each step.

export function getNoteWritePaths(place: VaultLocation, id: string, vaultPath: string) {
  const found = resolveVaultPath(place, vaultPath)?.file;
  if (!found) throwIfInaccessible(place, vaultPath);
  const folder =
    resolveVaultPath(place, parentFolderOf(vaultPath))?.file ?? throwRefusal(refuseMissingNote(vaultPath));
  const file = found ?? path.join(folder, path.basename(vaultPath));
  const beside = (ending: string) => path.join(path.dirname(file), `.docket-${id}${ending}`);
  return { file, hidden: beside(".tmp"), earlier: beside(".before.tmp") };
}

export function stageNoteWrite(
  place: VaultLocation,
  id: string,
  vaultPath: string,
  before: Buffer | undefined,
  after: Buffer,
): void {
  const { file, hidden, earlier } = getNoteWritePaths(place, id, vaultPath);
  const put = (copy: string, bytes: Buffer) => {
    const descriptor = openSync(copy, "wx");
    try {
      if (before) fchmodSync(descriptor, statSync(file).mode);
      writeFileSync(descriptor, bytes);
    } finally {
      closeSync(descriptor);
    }
  };
  removeFiles(hidden, earlier);
  try {
    if (before) put(earlier, before);
    put(hidden, after);
  } catch (error) {
    removeFiles(hidden, earlier);
    throw error;
  }
}

/**
 * Syncs a write's staged files to disk. This is separate from staging, because writing many files first and then
 * syncing them all is several times faster.
 */
export function fsyncStagedFiles(place: VaultLocation, id: string, vaultPath: string): void {
  const { hidden, earlier } = getNoteWritePaths(place, id, vaultPath);
  try {
    if (existsSync(earlier)) fsyncPath(earlier);
    fsyncPath(hidden);
  } catch (error) {
    removeFiles(hidden, earlier);
    throw error;
  }
}

/**
 * Applies a staged write to the note. Returns false, and writes nothing, if the note has changed since it was read.
 */
export function commitNoteWrite(
  place: VaultLocation,
  id: string,
  { path: vaultPath, before }: Omit<NoteWriteAttempt, "after">,
): boolean {
  const { file, hidden, earlier } = getNoteWritePaths(place, id, vaultPath);
  const present = readFileIfExists(file);
  if (sha256OrNull(present) !== before) return false;
  if (!present) {
    renameSync(hidden, file);
    return true;
  }
  try {
    overwriteFileInPlace(file, present, readFileSync(hidden));
  } catch (error) {
    rollBackTornWrite(place, id, vaultPath);
    throw error;
  }
  removeFiles(hidden, earlier);
  return true;
}

/** Restores a half-written note to its previous version. A note that is not half written is left alone. */
export function rollBackTornWrite(place: VaultLocation, id: string, vaultPath: string): void {
  const { file, hidden, earlier } = getNoteWritePaths(place, id, vaultPath);
  const [before, after] = [earlier, hidden].map(readFileIfExists);
  const present = before && readFileIfExists(file);
  if (present && after && isTornWrite(present, before, after)) overwriteFileInPlace(file, present, before);
}

/**
 * Recovers from an interrupted write, and returns whether it had completed. If not, the note is left ready for a
 * retry.
 */
export function recoverInterruptedWrite(place: VaultLocation, id: string, vaultPath: string): boolean {
  rollBackTornWrite(place, id, vaultPath);
  const { file, hidden, earlier } = getNoteWritePaths(place, id, vaultPath);
  const [present, before, after] = [file, earlier, hidden].map(readFileIfExists);
  if (after) {
    if (!present || !before || present.equals(before)) return false;
    const { removed, added } = diffBytes(before, after);
    if (!present.equals(after) && (before.includes(added) || !present.includes(added))) {
      // The note was edited after the crash, perhaps while half written. If text from the last complete version may be
      // lost, that version is saved in the trash.
      if (!present.includes(removed))
        writeFileSync(findFreeTrashPath(place, file), before, { mode: statSync(file).mode });
      return false;
    }
  }
  removeFiles(hidden, earlier);
  return true;
}

/** Returns whether the note is still as it was before the write. Returns false if the note cannot be read. */
export function isNoteUnchanged(
  place: VaultLocation,
  { path: vaultPath, before }: Omit<NoteWriteAttempt, "after">,
): boolean {
  try {
    return sha256OrNull(readFileIfExists(getNoteWritePaths(place, "", vaultPath).file)) === before;
  } catch {
    return false;
  }
}

/** Removes a write's staged files, ignoring errors. Any that remain are removed when the write is retried. */
export function discardStagedFiles(place: VaultLocation, id: string, vaultPath: string): void {
  try {
    const { hidden, earlier } = getNoteWritePaths(place, id, vaultPath);
    removeFiles(hidden, earlier);
  } catch {
    // Leftover staged files do no harm to the note itself.
  }
}

export function fsyncNoteFolders(place: VaultLocation, vaultPaths: string[]): void {
  for (const folder of new Set(vaultPaths.map(parentFolderOf))) {
    const found = resolveVaultPath(place, folder);
    if (!found) continue;
    try {
      fsyncPath(found.file);
    } catch {
      // Some network disks cannot sync a folder.
    }
  }
}

/** Returns once a file's contents, or a folder's entries, have been flushed to disk. */
function fsyncPath(file: string): void {
  const descriptor = openSync(file, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function removeFiles(...files: string[]): void {
  for (const file of files) if (lstatSync(file, { throwIfNoEntry: false })) rmSync(file);
}

/** Reads a file, or returns undefined if it does not exist. Throws if it exists but cannot be read. */
export function readFileIfExists(file: string): Buffer | undefined {
  return statSync(file, { throwIfNoEntry: false }) && readFileSync(file);
}

export function sha256OrNull(bytes: Buffer | undefined): string | null {
  return bytes ? hash("sha256", bytes) : null;
}
