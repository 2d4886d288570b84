import { existsSync, writeFileSync } from "node:fs";
import Sqlite from "better-sqlite3";

/**
 * Tries to take an exclusive lock on a file. Returns a function that releases it, or undefined if it is already held.
 * It uses SQLite's file lock, which the operating system frees however the process ends.
 */
export function tryLockFile(file: string): (() => void) | undefined {
  if (!existsSync(file)) writeFileSync(file, "", { mode: 0o600, flag: "a" });
  const sqlite = new Sqlite(file, { timeout: 0 });
  try {
    sqlite.pragma("journal_mode = MEMORY");
    sqlite.exec("begin exclusive");
    return () => void sqlite.close();
  } catch (error) {
    sqlite.close();
    if ((error as { code?: string }).code === "SQLITE_BUSY") return undefined;
    throw error;
  }
}
