import { existsSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import Sqlite, { type Database } from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { fail, refuse } from "@/lib/domain/decision";
import { shellWord } from "@/lib/domain/text";
import { backUp, damageIn, newestGoodBackup } from "./backup";
import { checkApplied, migrate, type Migration, schemaVersion } from "./migrate";
import type { Db } from "./rows";

/** "DCKT" */
const APPLICATION_ID = 0x44434b54;

export interface LedgerFiles {
  ledger: string;
  backups: string;
  folder: string;
  /** Every folder that may hold a backup. */
  allBackups(): string[];
}

/** A larger ledger would delay the start, and is left to the check before each backup. */
const CHECKED_AT_START_BYTES = 16e6;

/** Builds it under another name, so that an interrupted first start leaves no half-made ledger. */
export function createLedger(file: string, migrations: Migration[], fill: (db: Db) => void): void {
  const unfinished = `${file}.part`;
  for (const suffix of ["", "-wal", "-shm"]) rmSync(unfinished + suffix, { force: true });
  writeFileSync(unfinished, "", { mode: 0o600 });
  const sqlite = connect(unfinished);
  try {
    makeLedger(sqlite, migrations);
    fill(withDrizzle(sqlite));
  } finally {
    sqlite.close();
  }
  renameSync(unfinished, file);
}

export function makeLedger(sqlite: Database, migrations: Migration[]): void {
  sqlite.pragma(`application_id = ${APPLICATION_ID}`);
  migrate(sqlite, migrations);
}

export function isLedger(sqlite: Database): boolean {
  return sqlite.pragma("application_id", { simple: true }) === APPLICATION_ID;
}

/** Never creates or repairs: a ledger that is not as expected is left as it was found. */
export function openLedger(files: LedgerFiles, migrations: Migration[], now: string): Db {
  const version = inspectLedger(files, migrations);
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

export function howToRestore(files: LedgerFiles): string {
  const folders = files.allBackups();
  const backup = newestGoodBackup(folders);
  const command = (file: string) => `docket restore ${file} --home ${shellWord(files.folder)}`;
  return backup
    ? `With Docket stopped, this sets it aside and brings back the newest good backup: ${command(shellWord(backup))}`
    : `There is no good backup in ${folders.join(" or ")}. Start afresh with another --home or, with a copy of your own, run: ${command("FILE")}`;
}

/** Gives its schema version, which is one that this Docket can open. */
export function inspectLedger(files: LedgerFiles, migrations: Migration[]): number {
  const version = inspect(files, migrations);
  if (version <= migrations.length) return version;
  return fail(
    refuse(
      "ledger_unavailable",
      `The ledger ${files.ledger} was written by a newer Docket (schema ${version}; this one knows ${migrations.length}). It has not been touched.`,
      "Upgrade Docket to open it.",
    ),
  );
}

/** Read-only, because closing a writable connection would fold the log into a damaged file. */
function inspect(files: LedgerFiles, migrations: Migration[]): number {
  let sqlite: Database | undefined;
  try {
    if (!existsSync(files.ledger)) throw new Error("it is missing");
    if (statSync(files.ledger).size === 0) throw new Error("it is empty");
    sqlite = new Sqlite(files.ledger, { readonly: true });
    if (!isLedger(sqlite)) throw new Error("it is not a Docket ledger");
    const version = schemaVersion(sqlite);
    if (version > migrations.length) return version;
    checkApplied(sqlite, migrations);
    const damage = statSync(files.ledger).size < CHECKED_AT_START_BYTES && damageIn(sqlite, "quick_check");
    if (damage) throw new Error(`it is damaged (${damage})`);
    if (!sqlite.prepare("select 1 from events limit 1").get()) throw new Error("its history is gone");
    return version;
  } catch (cause) {
    const problem = `The ledger ${files.ledger} cannot be used: ${(cause as Error).message}.`;
    // A full disk or a wrong permission is no reason to go back to a backup.
    if (
      /^(SQLITE_(BUSY|IOERR|CANTOPEN|READONLY|FULL|PERM)|EACCES)/.test(
        String((cause as { code?: string }).code),
      )
    )
      fail(
        refuse(
          "ledger_unavailable",
          problem,
          "Check the disk's free space and the home folder's permissions, and that no other program has it locked.",
        ),
      );
    return fail(
      refuse("ledger_unavailable", `${problem} It has not been touched.`, howToRestore(files), {
        facts: { damaged: true },
      }),
    );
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
  // Each commit rewrites much the same pages, so folding the log in less often saves most of that work.
  sqlite.pragma("wal_autocheckpoint = 4000");
  sqlite.pragma("foreign_keys = ON");
  // Without it, REPLACE deletes rows without firing the append-only triggers.
  sqlite.pragma("recursive_triggers = ON");
  sqlite.pragma("temp_store = MEMORY");
  return sqlite;
}

export function withDrizzle(sqlite: Database): Db {
  return drizzle({ client: sqlite, casing: "snake_case" });
}
