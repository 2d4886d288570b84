import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import Sqlite, { type Database } from "better-sqlite3";
import { schemaVersion } from "./migrate";

export interface Backup {
  path: string;
  at: string;
}

const NAME = /^ledger-(\d{4}-\d\d-\d\d)T([\d.-]+Z)\.db$/;

/** A backup gets its name only once it is on the disk, and has been opened and found whole. */
export function backUp(sqlite: Database, folder: string, now: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const file = path.join(folder, `ledger-${now.replaceAll(":", "-")}.db`);
  const unverified = `${file}.part`;
  try {
    writeFileSync(unverified, "", { mode: 0o600 });
    sqlite.prepare("vacuum into ?").run(unverified);
    syncToDisk(unverified);
    if (!isWhole(unverified)) throw new Error(`its backup ${unverified} failed the integrity check`);
    renameSync(unverified, file);
    syncToDisk(folder);
    return file;
  } finally {
    rmSync(unverified, { force: true });
  }
}

/** The newest first. Other files in the folder are none of Docket's business. */
export function backupsIn(folder: string): Backup[] {
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  return names
    .sort()
    .reverse()
    .flatMap((name) => {
      const [, day, clock] = NAME.exec(name) ?? [];
      return day && clock
        ? { path: path.join(folder, name), at: `${day}T${clock.replaceAll("-", ":")}` }
        : [];
    });
}

export function newestGoodBackup(folders: string[]): string | undefined {
  const all = folders.flatMap(backupsIn).sort((a, b) => b.at.localeCompare(a.at));
  return all.find((backup) => isWhole(backup.path))?.path;
}

/** What SQLite finds wrong with the file's own structure, if anything. */
export function damageIn(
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

/** Never for a database that is open in this process: closing the file would drop SQLite's locks on it. */
export function syncToDisk(fileOrFolder: string): void {
  const handle = openSync(fileOrFolder, "r");
  try {
    fsyncSync(handle);
  } finally {
    closeSync(handle);
  }
}

function isWhole(file: string): boolean {
  let copy: Database | undefined;
  try {
    copy = new Sqlite(file, { readonly: true });
    return damageIn(copy) === undefined && schemaVersion(copy) !== 0;
  } catch {
    return false;
  } finally {
    copy?.close();
  }
}
