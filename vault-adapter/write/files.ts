import { hash } from "node:crypto";
import {
  closeSync,
  existsSync,
  fchmodSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { accept, type Decision, fail, must, refuse, refuseField } from "@/lib/domain/decision";
import type { Attempt, Entry, NoteEdit } from "@/lib/domain/notes/edit";
import { folderOf, nameKey } from "@/lib/domain/notes/resolve";
import { isNotePath, noteName, refuseMissingNote } from "@/lib/domain/work/note-ref";
import { locate, type Place } from "../paths";
import { NOTE_BYTES } from "../read-note";
import { applyEdit, withoutEntry } from "./apply-edit";

// A write has two steps. `prepare` leaves the new bytes in a hidden file beside the note, and `commit` renames that
// over it. So after a crash, the hidden file's absence proves that the write was made. `syncHidden` follows the
// first step, and `syncFolders` each.

/** Where earlier versions of notes are kept, by the digest of their bytes. */
export interface Versions {
  put(bytes: Buffer): string;
  get(digest: string): Buffer | undefined;
}

type IsTaken = (name: string) => boolean;

const KEPT_BYTES = 32_000;

export function checkEdit(place: Place, vaultPath: string, edit: NoteEdit): Decision {
  const bytes = edit.action === "create" ? accept(Buffer.alloc(0)) : writableBytes(place, vaultPath);
  const edited = bytes.ok ? applyEdit(bytes.value, edit) : bytes;
  return edited.ok ? accept() : edited;
}

/** A new note gets the first name that `isTaken` lets it have. A refusal is thrown. */
export function prepare(
  place: Place,
  id: string,
  wanted: string,
  edit: NoteEdit,
  { versions, shared, isTaken }: { versions: Versions; shared: boolean; isTaken: IsTaken },
): Attempt {
  const before = edit.action === "create" ? undefined : must(writableBytes(place, wanted));
  const after = must(applyEdit(before ?? Buffer.alloc(0), edit));
  const vaultPath = before ? wanted : freePath(place, wanted, isTaken);
  // A copy of a long Log for each of its lines would fill the disk. Such lines can be taken out without one.
  const isKept = edit.action !== "entry" || (!shared && after.length < KEPT_BYTES);
  const attempt = {
    path: vaultPath,
    ...(!isKept && { shared: true }),
    before: before ? (isKept ? versions.put(before) : hash("sha256", before)) : null,
    after: hash("sha256", after),
  };
  stage(place, id, vaultPath, after);
  return attempt;
}

/** Apart from `prepare`, since files that were all written first are synced several times faster. */
export function syncHidden(place: Place, id: string, vaultPath: string): void {
  const { hidden } = filesOf(place, id, vaultPath);
  try {
    syncFile(hidden);
  } catch (error) {
    rmSync(hidden, { force: true });
    throw error;
  }
}

export function isPrepared(place: Place, id: string, vaultPath: string): boolean {
  return existsSync(filesOf(place, id, vaultPath).hidden);
}

/** False, with nothing written, if the note is no longer what was read. */
export function commit(
  place: Place,
  id: string,
  { path: vaultPath, before }: Omit<Attempt, "after">,
): boolean {
  const { file, hidden } = filesOf(place, id, vaultPath);
  if (digestOf(file) !== before) return false;
  renameSync(hidden, file);
  return true;
}

export function abandon(place: Place, id: string, vaultPath: string): void {
  rmSync(filesOf(place, id, vaultPath).hidden, { force: true });
}

/** Puts back the version before, or moves a new note to the vault's trash. False if the note has changed since. */
export function takeBack(place: Place, id: string, attempt: Attempt, versions: Versions): boolean {
  if (attempt.shared) return false;
  const { file } = filesOf(place, id, attempt.path);
  const present = digestOf(file);
  if (present !== attempt.after) return present === attempt.before && present !== null;
  if (attempt.before === null) return toTrash(place, file);

  const earlier = versions.get(attempt.before);
  if (!earlier) fail(refuseField("path", "The version before is no longer in the home folder."));
  return replace(place, id, attempt.path, attempt.after, earlier);
}

/** Takes an entry's lines out of a note that `isOwn` knows as Docket's last work. Gives the version that this leaves. */
export function retract(
  place: Place,
  id: string,
  vaultPath: string,
  entry: Entry,
  isOwn: (version: string) => boolean,
): string | undefined {
  const present = must(writableBytes(place, vaultPath));
  const [before, bytes] = [hash("sha256", present), withoutEntry(present, entry)];
  const isDone =
    bytes && (bytes.equals(present) || (isOwn(before) && replace(place, id, vaultPath, before, bytes)));
  return isDone ? hash("sha256", bytes) : undefined;
}

function replace(place: Place, id: string, vaultPath: string, before: string, bytes: Buffer): boolean {
  stage(place, id, vaultPath, bytes);
  syncHidden(place, id, vaultPath);
  const replaced = commit(place, id, { path: vaultPath, before });
  abandon(place, id, vaultPath);
  syncFolders(place, [vaultPath]);
  return replaced;
}

function writableBytes(place: Place, vaultPath: string): Decision<Buffer> {
  const found = locate(place, vaultPath);
  if (!found?.stats.isFile() || !isNotePath(found.file)) return refuseMissingNote(vaultPath);
  // Renaming over it would work, but would go against what the owner set.
  if ((found.stats.mode & 0o200) === 0)
    return refuse("forbidden", `"${vaultPath}" is read-only.`, "Make it writable first.");
  return found.stats.size > NOTE_BYTES
    ? refuseField("path", "That note is over the limit of 5 MB.")
    : accept(readFileSync(found.file));
}

function freePath(place: Place, wanted: string, isTaken: IsTaken): string {
  const folder = makeFolder(place, folderOf(wanted));
  // The index may not have heard of it yet, and a link that leads nowhere is not in it at all.
  const isThere = (name: string) =>
    [name, name.normalize("NFD")].some((form) =>
      lstatSync(path.join(folder, form), { throwIfNoEntry: false }),
    );
  for (let copy = 1; ; copy++) {
    const candidate = copy === 1 ? wanted : wanted.replace(/\.md$/i, ` ${copy}.md`);
    if (!isThere(path.basename(candidate)) && !isTaken(noteName(candidate))) return candidate;
  }
}

/** A level at a time, so that none is made through a link that leaves the vault. */
function makeFolder(place: Place, folder: string): string {
  if (folder !== "" && !locate(place, folder)) {
    const wanted = path.join(makeFolder(place, folderOf(folder)), path.basename(folder));
    if (!lstatSync(wanted, { throwIfNoEntry: false })) mkdirSync(wanted);
  }
  const found = locate(place, folder);
  return found?.stats.isDirectory()
    ? found.file
    : fail(refuseField("path", `"${folder}" is not a folder inside the vault.`));
}

function filesOf(place: Place, id: string, vaultPath: string): { file: string; hidden: string } {
  const folder = locate(place, folderOf(vaultPath))?.file ?? fail(refuseMissingNote(vaultPath));
  const file = locate(place, vaultPath)?.file ?? path.join(folder, path.basename(vaultPath));
  return { file, hidden: path.join(path.dirname(file), `.docket-${id}.tmp`) };
}

function stage(place: Place, id: string, vaultPath: string, bytes: Buffer): void {
  const { file, hidden } = filesOf(place, id, vaultPath);
  if (lstatSync(hidden, { throwIfNoEntry: false })) rmSync(hidden);
  const descriptor = openSync(hidden, "wx");
  try {
    if (existsSync(file)) fchmodSync(descriptor, statSync(file).mode);
    writeFileSync(descriptor, bytes);
  } catch (error) {
    rmSync(hidden, { force: true });
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

export function syncFolders(place: Place, vaultPaths: string[]): void {
  for (const folder of new Set(vaultPaths.map(folderOf))) {
    const found = locate(place, folder);
    if (!found) continue;
    try {
      syncFile(found.file);
    } catch {
      // Some network disks cannot sync a folder.
    }
  }
}

/** Returns once a file's bytes, or a folder's names, are on the disk. */
function syncFile(file: string): void {
  const descriptor = openSync(file, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function toTrash({ root }: Place, file: string): true {
  const trash = path.join(root, ".trash");
  mkdirSync(trash, { recursive: true });
  if (lstatSync(trash).isSymbolicLink())
    fail(refuseField("path", "The vault's .trash is a link, which Docket does not follow."));
  const names = readdirSync(trash);
  let name = path.basename(file);
  for (let copy = 2; names.some((other) => nameKey(other) === nameKey(name)); copy++)
    name = `${noteName(file)} ${copy}.md`;
  renameSync(file, path.join(trash, name));
  return true;
}

function digestOf(file: string): string | null {
  return existsSync(file) ? hash("sha256", readFileSync(file)) : null;
}
