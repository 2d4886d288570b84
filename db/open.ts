import { existsSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import Sqlite, { type Database } from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { backUp, newestGoodBackup } from "./backup";
import { checkApplied, migrate, type Migration, schemaVersion } from "./migrate";
import type { Db } from "./rows";

/** "DCKT" */
const APPLICATION_ID = 0x44434b54;

export interface LedgerFiles {
  ledger: string;
  backups: string;
}

/** Builds it under another name, so that an interrupted first start leaves no half-made ledger. */
export function createLedger(file: string, migrations: Migration[], fill: (db: Db) => void): void {
  const unfinished = `${file}.part`;
  for (const suffix of ["", "-wal", "-shm"]) rmSync(unfinished + suffix, { force: true });
  writeFileSync(unfinished, "", { mode: 0o600 });
  const sqlite = connect(unfinished);
  try {
    sqlite.pragma(`application_id = ${APPLICATION_ID}`);
    migrate(sqlite, migrations);
    fill(withDrizzle(sqlite));
  } finally {
    sqlite.close();
  }
  renameSync(unfinished, file);
}

/** Never creates or repairs: a ledger that is not as expected is left as it was found. */
export function openLedger(files: LedgerFiles, migrations: Migration[], now: string): Db {
  const version = inspect(files, migrations);
  if (version > migrations.length) {
    throw new Error(
      `The ledger ${files.ledger} was written by a newer Docket (schema ${version}; this one knows ${migrations.length}). ` +
        "It has not been touched. Upgrade Docket to open it.",
    );
  }
  const sqlite = connect(files.ledger);
  try {
    if (version < migrations.length) {
      backUp(sqlite, files.backups, now);
      migrate(sqlite, migrations);
    }
  } catch (cause) {
    sqlite.close();
    throw new Error(
      `The ledger ${files.ledger} was not upgraded, and is as it was: ${(cause as Error).message}.`,
      { cause },
    );
  }
  return withDrizzle(sqlite);
}

/** Reads beside a running server, or without one. Nothing if there is no ledger of this very schema. */
export function openToRead(file: string, migrations: Migration[]): Db | undefined {
  if (!existsSync(file)) return undefined;
  const sqlite = new Sqlite(file, { readonly: true });
  if (schemaVersion(sqlite) === migrations.length) return withDrizzle(sqlite);
  sqlite.close();
  return undefined;
}

export function howToRestore({ ledger, backups }: LedgerFiles): string {
  const backup = newestGoodBackup(backups);
  const aside = `Stop Docket and move ${ledger} aside, with its -wal and -shm files`;
  return backup
    ? `${aside}. Then copy the newest good backup, ${backup}, into its place.`
    : `There is no good backup in ${backups}. ${aside}, and put a copy of your own in its place; or start afresh with another --home.`;
}

/** Read-only, because closing a writable connection would fold the log into a damaged file. */
function inspect(files: LedgerFiles, migrations: Migration[]): number {
  let sqlite: Database | undefined;
  try {
    if (!existsSync(files.ledger)) throw new Error("it is missing");
    if (statSync(files.ledger).size === 0) throw new Error("it is empty");
    sqlite = new Sqlite(files.ledger, { readonly: true });
    if (sqlite.pragma("application_id", { simple: true }) !== APPLICATION_ID)
      throw new Error("it is not a Docket ledger");
    const version = schemaVersion(sqlite);
    if (version > migrations.length) return version;
    checkApplied(sqlite, migrations);
    if (!sqlite.prepare("select 1 from events limit 1").get()) throw new Error("its history is gone");
    return version;
  } catch (cause) {
    const problem = `The ledger ${files.ledger} cannot be used: ${(cause as Error).message}.`;
    throw new Error(`${problem} It has not been touched. ${howToRestore(files)}`, { cause });
  } finally {
    sqlite?.close();
  }
}

function connect(file: string): Database {
  const sqlite = new Sqlite(file, { fileMustExist: true });
  sqlite.pragma("journal_mode = WAL");
  sqlite.pragma("synchronous = FULL");
  // Without it, macOS reports a write as synced while it is still in the drive's cache.
  sqlite.pragma("fullfsync = ON");
  sqlite.pragma("foreign_keys = ON");
  // Without it, REPLACE deletes rows without firing the append-only triggers.
  sqlite.pragma("recursive_triggers = ON");
  sqlite.pragma("temp_store = MEMORY");
  return sqlite;
}

function withDrizzle(sqlite: Database): Db {
  return drizzle({ client: sqlite, casing: "snake_case" });
}
