import Sqlite from "better-sqlite3";
import { restore } from "@/lib/runtime/keeping/restore";
import { type Desk } from "./desk";

export const FULL = { as: "jsonl", redacted: false } as const;

/** With the triggers out of the way, as somebody with the file could. */
export function tamper(file: string, change: string): void {
  const sqlite = new Sqlite(file);
  for (const name of sqlite
    .prepare("select name from sqlite_schema where type = 'trigger' and sql like '%RAISE%'")
    .pluck()
    .all())
    sqlite.exec(`drop trigger ${name as string}`);
  sqlite.exec(`pragma foreign_keys = off; ${change}`).close();
}

export async function restoring(desk: Desk, file: string, options = {}) {
  await desk.runtime().close();
  return restore(desk.home, file, { now: desk.now(), ...options }).finally(() => desk.restart());
}
