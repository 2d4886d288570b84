import Sqlite from "better-sqlite3";
import type { HomePaths } from "@/lib/runtime/home";
import { restoreLedger } from "@/lib/runtime/backups/restore";
import { type TestApp } from "./test-app";

export const FULL_EXPORT_OPTIONS = { as: "jsonl", redacted: false } as const;

/** With the triggers out of the way, as somebody with the file could. */
export function tamperWithLedger(file: string, change: string): void {
  const sqlite = new Sqlite(file);
  for (const name of sqlite
    .prepare("select name from sqlite_schema where type = 'trigger' and sql like '%RAISE%'")
    .pluck()
    .all())
    sqlite.exec(`drop trigger ${name as string}`);
  sqlite.exec(`pragma foreign_keys = off; ${change}`).close();
}

/** As a release that knew no keys would have stored the choice. */
export function setBackupFolderWithoutKey({ ledger }: Pick<HomePaths, "ledger">, backupFolder: string): void {
  const sqlite = new Sqlite(ledger);
  sqlite.prepare("insert into settings values ('backupFolder', ?)").run(JSON.stringify(backupFolder));
  sqlite.close();
}

export async function restoreAndRestart(app: TestApp, file: string, options = {}) {
  await app.runtime().close();
  return restoreLedger(app.home, file, { now: app.now(), ...options }).finally(() => app.restart());
}
