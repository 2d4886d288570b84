import { existsSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import Sqlite, { type Database } from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { throwRefusal, refuse } from "@/lib/domain/decision";
import { quoteForShell } from "@/lib/domain/text";
import { writeVerifiedBackup, findSqliteCorruption, findNewestGoodBackup } from "./backup";
import { checkAppliedMigrations, migrate, type Migration, schemaVersion } from "./migrate";
import type { Db } from "./queries";

/** The SQLite application id that marks a file as a Docket ledger: "DCKT" in ASCII. */
const APPLICATION_ID = 0x44434b54;

export interface LedgerFiles {
  ledger: string;
  backups: string;
  folder: string;
  /** Returns every folder that may contain a backup. */
  allBackups(): string[];
  backupDigests(): Record<string, string>;
}

/**
 * Only ledgers below this size are checked for damage at start-up. A larger one would delay the start, and is checked
 * before each backup instead.
 */
const MAX_STARTUP_CHECK_BYTES = 16e6;

/**
 * Creates a new ledger under a temporary name and then renames it, so that an interrupted first start leaves no
 * half-built ledger.
 */
export function createLedger(file: string, migrations: Migration[], fill: (db: Db) => void) {
  const unfinished = `${file}.part`;
  for (const suffix of ["", "-wal", "-shm"]) rmSync(unfinished + suffix, { force: true });
  writeFileSync(unfinished, "", { mode: 0o600 });
  const sqlite = connect(unfinished);
  try {
    initialiseLedgerSchema(sqlite, migrations);
    fill(withDrizzle(sqlite));
  } finally {
    sqlite.close();
  }
  renameSync(unfinished, file);
}

export function initialiseLedgerSchema(sqlite: Database, migrations: Migration[]) {
  sqlite.pragma(`application_id = ${APPLICATION_ID}`);
  migrate(sqlite, migrations);
}

export function isLedgerDatabase(sqlite: Database) {
  return sqlite.pragma("application_id", { simple: true }) === APPLICATION_ID;
}

/**
 * Opens the ledger, backing it up and migrating it if its schema is old. It never creates or repairs a ledger: one
 * that is missing or damaged is refused and left untouched.
 */
export function openLedger(files: LedgerFiles, migrations: Migration[], now: string): Db {
  const version = checkLedgerCanOpen(files, migrations);
  const sqlite = connect(files.ledger);
  try {
    if (version < migrations.length) {
      writeVerifiedBackup(sqlite, files.backups, now);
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

/**
 * Opens the ledger read-only, whether or not a server is running. Returns undefined if the file is missing or has a
 * different schema version.
 */
export function openLedgerReadOnly(file: string, migrations: Migration[]): Db | undefined {
  if (!existsSync(file)) return undefined;
  const sqlite = new Sqlite(file, { readonly: true });
  if (schemaVersion(sqlite) === migrations.length) return withDrizzle(sqlite);
  sqlite.close();
  return undefined;
}

export function formatRestoreInstructions(files: LedgerFiles): string {
  const folders = files.allBackups();
  const backup = findNewestGoodBackup(folders, files.backupDigests());
  const command = (file: string) => `docket restore ${file} --home ${quoteForShell(files.folder)}`;
  return backup
    ? `With Docket stopped, this sets it aside and brings back the newest good backup: ${command(quoteForShell(backup))}`
    : `There is no good backup in ${folders.join(" or ")}. Start afresh with another --home or, with a copy of your own, run: ${command("FILE")}`;
}

/** Returns the ledger's schema version. Throws a refusal if this Docket cannot open it. */
export function checkLedgerCanOpen(files: LedgerFiles, migrations: Migration[]): number {
  const version = verifyLedgerFile(files, migrations);
  if (version <= migrations.length) return version;
  return throwRefusal(
    refuse(
      "ledger_unavailable",
      `The ledger ${files.ledger} was written by a newer Docket (schema ${version}; this one knows ${migrations.length}). It has not been touched.`,
      "Upgrade Docket to open it.",
    ),
  );
}

/**
 * Checks the ledger file and returns its schema version. It opens the file read-only, because closing a writable
 * connection would checkpoint the write-ahead log into a possibly damaged file.
 */
function verifyLedgerFile(files: LedgerFiles, migrations: Migration[]) {
  let sqlite: Database | undefined;
  try {
    if (!existsSync(files.ledger)) throw new Error("it is missing");
    if (statSync(files.ledger).size === 0) throw new Error("it is empty");
    sqlite = new Sqlite(files.ledger, { readonly: true });
    if (!isLedgerDatabase(sqlite)) throw new Error("it is not a Docket ledger");
    const version = schemaVersion(sqlite);
    if (version > migrations.length) return version;
    checkAppliedMigrations(sqlite, migrations);
    const damage =
      statSync(files.ledger).size < MAX_STARTUP_CHECK_BYTES && findSqliteCorruption(sqlite, "quick_check");
    if (damage) throw new Error(`it is damaged (${damage})`);
    if (!sqlite.prepare("select 1 from events limit 1").get()) throw new Error("its history is gone");
    return version;
  } catch (cause) {
    const problem = `The ledger ${files.ledger} cannot be used: ${(cause as Error).message}.`;
    // A full disk, a lock or a wrong permission is not damage, so do not suggest restoring a backup.
    const { code } = cause as { code?: string };
    if (/^(SQLITE_(BUSY|IOERR|CANTOPEN|READONLY|FULL|PERM)|EACCES)/.test(String(code)))
      throwRefusal(
        refuse(
          "ledger_unavailable",
          problem,
          "Check the disk's free space and the home folder's permissions, and that no other program has it locked.",
        ),
      );
    return throwRefusal(
      refuse("ledger_unavailable", `${problem} It has not been touched.`, formatRestoreInstructions(files), {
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
  // Without fullfsync, macOS reports a write as synced while it is still in the drive's cache.
  sqlite.pragma("fullfsync = ON");
  sqlite.pragma("foreign_keys = ON");
  // Without recursive triggers, REPLACE deletes rows without firing the triggers that keep tables append-only.
  sqlite.pragma("recursive_triggers = ON");
  sqlite.pragma("temp_store = MEMORY");
  return sqlite;
}

export function withDrizzle(sqlite: Database): Db {
  return drizzle({ client: sqlite, casing: "snake_case" });
}
