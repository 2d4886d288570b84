import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import Sqlite from "better-sqlite3";
import { formatRestoreInstructions, checkLedgerCanOpen, openLedgerReadOnly, withDrizzle } from "@/db/open";
import type { Db } from "@/db/queries";
import { throwRefusal, refuse, type RefusedDecision } from "@/lib/domain/decision";
import type { Settings } from "@/lib/domain/settings";
import { getErrorCode } from "@/lib/ledger/faults";
import { readSettings } from "@/lib/ledger/settings/settings";
import type { HomePaths } from "../home";
import { readShippedMigrations } from "../open-home";
import { getLedgerFiles } from "./backup-state";

export async function withReadOnlyLedger<T>(home: HomePaths, read: (db: Db) => T | Promise<T>): Promise<T> {
  if (![home.ledger, home.id].some(existsSync))
    throwRefusal(
      refuse("not_found", `There is no ledger in ${home.folder}.`, "Check --home, or start Docket once."),
    );
  const migrations = readShippedMigrations();
  const version = checkLedgerCanOpen(getLedgerFiles(home), migrations);
  const db = version === migrations.length ? openLedgerReadOnly(home.ledger, migrations) : undefined;
  if (!db)
    throwRefusal(
      refuse(
        "ledger_unavailable",
        `The ledger ${home.ledger} is of an older Docket.`,
        "Start Docket once, which upgrades it.",
      ),
    );
  try {
    return await read(db);
  } catch (error) {
    if (!/^SQLITE_(CORRUPT|NOTADB)/.test(getErrorCode(error))) throw error;
    return throwRefusal(refuseDamagedLedger(home, (error as Error).message));
  } finally {
    db.$client.close();
  }
}

export function readHomeSettings(home: HomePaths): Promise<Settings> {
  return withReadOnlyLedger(home, readSettings);
}

export function refuseDamagedLedger(home: HomePaths, how: string): RefusedDecision {
  return refuse(
    "ledger_unavailable",
    `The ledger ${home.ledger} is damaged: ${how}.`,
    formatRestoreInstructions(getLedgerFiles(home)),
    { facts: { damaged: true } },
  );
}

/** Opens a SQLite file that is not the live ledger, such as a backup, and closes it once the work has finished. */
export async function withDatabaseFile<T>(
  file: string,
  options: Sqlite.Options,
  work: (db: Db) => T | Promise<T>,
): Promise<T> {
  const sqlite = new Sqlite(file, { fileMustExist: true, ...options });
  try {
    return await work(withDrizzle(sqlite));
  } finally {
    sqlite.close();
  }
}

export async function withTempFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(path.join(tmpdir(), "docket-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
