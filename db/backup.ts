import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import Sqlite, { type Database } from "better-sqlite3";

/** A backup gets its name only once it has been opened and found whole. */
export function backUp(sqlite: Database, folder: string, now: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const file = path.join(folder, `ledger-${now.replaceAll(":", "-")}.db`);
  const unverified = `${file}.part`;
  writeFileSync(unverified, "", { mode: 0o600 });
  sqlite.prepare("vacuum into ?").run(unverified);
  if (!isWhole(unverified)) throw new Error(`its backup ${unverified} failed the integrity check`);
  renameSync(unverified, file);
  return file;
}

export function newestGoodBackup(folder: string): string | undefined {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".db")) : [];
  return names
    .sort()
    .reverse()
    .map((name) => path.join(folder, name))
    .find(isWhole);
}

function isWhole(file: string): boolean {
  let copy: Database | undefined;
  try {
    copy = new Sqlite(file, { readonly: true });
    return (
      copy.pragma("integrity_check", { simple: true }) === "ok" &&
      copy.pragma("user_version", { simple: true }) !== 0
    );
  } catch {
    return false;
  } finally {
    copy?.close();
  }
}

/** Going by the names, which only whole backups get. */
export function lastBackupIn(folder: string): string | null {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const [, day, clock] =
    names
      .sort()
      .map((name) => /^ledger-(.{10})T(.+Z)\.db$/.exec(name))
      .findLast(Boolean) ?? [];
  return day && clock ? `${day}T${clock.replaceAll("-", ":")}` : null;
}
