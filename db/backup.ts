import { createHash } from "node:crypto";
import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import Sqlite, { type Database } from "better-sqlite3";
import { schemaVersion } from "./migrate";

export interface BackupFile {
  path: string;
  at: string;
}

const BACKUP_FILE_NAME = /^ledger-(\d{4}-\d\d-\d\d)T([\d.-]+Z)\.db(\.age)?$/;

export const ENCRYPTED_EXTENSION = ".age";

export function isEncryptedBackup(file: string) {
  return file.endsWith(ENCRYPTED_EXTENSION);
}

/**
 * Writes a backup and returns its path. The file gets its final name only after it has been synced to disk and has
 * passed an integrity check.
 */
export function writeVerifiedBackup(sqlite: Database, folder: string, now: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const file = path.join(folder, `ledger-${now.replaceAll(":", "-")}.db`);
  const unverified = `${file}.part`;
  try {
    writeFileSync(unverified, "", { mode: 0o600 });
    sqlite.prepare("vacuum into ?").run(unverified);
    syncToDisk(unverified);
    if (!isIntactBackup(unverified)) throw new Error(`its backup ${unverified} failed the integrity check`);
    renameSync(unverified, file);
    syncToDisk(folder);
    return file;
  } finally {
    rmSync(unverified, { force: true });
  }
}

/** Lists the backups in a folder, newest first. Other files in the folder are ignored. */
export function listBackupFiles(folder: string): BackupFile[] {
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  return names
    .sort()
    .reverse()
    .flatMap((name) => {
      const [, day, clock] = BACKUP_FILE_NAME.exec(name) ?? [];
      return day && clock
        ? { path: path.join(folder, name), at: `${day}T${clock.replaceAll("-", ":")}` }
        : [];
    });
}

/** Backups dated in the future come last, because a wrong clock says nothing of their age. */
export function sortBackupsNewestFirst(backups: BackupFile[], now: string): BackupFile[] {
  return backups.toSorted((a, b) => Number(a.at > now) - Number(b.at > now) || b.at.localeCompare(a.at));
}

/**
 * Returns the path of the newest intact backup. An encrypted backup is checked against its recorded digest, and is
 * assumed to be intact if there is none.
 */
export function findNewestGoodBackup(folders: string[], digests: Record<string, string>): string | undefined {
  const isGood = (file: string) =>
    isEncryptedBackup(file) ? !digests[file] || digests[file] === sha256OfFile(file) : isIntactBackup(file);
  return sortBackupsNewestFirst(folders.flatMap(listBackupFiles), new Date().toISOString())
    .map((backup) => backup.path)
    .find(isGood);
}

export function sha256OfFile(file: string): string {
  const [digest, chunk] = [createHash("sha256"), Buffer.alloc(1 << 20)];
  const handle = openSync(file, "r");
  try {
    for (let length; (length = readSync(handle, chunk)) > 0;) digest.update(chunk.subarray(0, length));
    return digest.digest("hex");
  } finally {
    closeSync(handle);
  }
}

/** Runs SQLite's integrity check. Returns the first problem found, or undefined if the database is intact. */
export function findSqliteCorruption(
  sqlite: Database,
  check: "integrity_check" | "quick_check" = "integrity_check",
): string | undefined {
  try {
    const first = String(sqlite.pragma(`${check}(1)`, { simple: true }));
    return first === "ok" ? undefined : first.replace(/^\*.*\n/, "");
  } catch (error) {
    if (!/^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(String((error as { code?: string }).code))) throw error;
    return (error as Error).message;
  }
}

/**
 * Flushes a file or folder to disk. Never use this on a database that is open in this process, because closing the
 * file would release SQLite's locks on it.
 */
export function syncToDisk(fileOrFolder: string) {
  const handle = openSync(fileOrFolder, "r");
  try {
    fsyncSync(handle);
  } finally {
    closeSync(handle);
  }
}

function isIntactBackup(file: string) {
  let copy: Database | undefined;
  try {
    copy = new Sqlite(file, { readonly: true });
    return findSqliteCorruption(copy) === undefined && schemaVersion(copy) !== 0;
  } catch {
    return false;
  } finally {
    copy?.close();
  }
}
