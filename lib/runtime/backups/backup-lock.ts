import { mkdirSync, rmSync } from "node:fs";
import { waitForFileLock } from "../files";
import type { HomePaths } from "../home";

const WAIT_MS = 10 * 60_000;

/**
 * Runs the work under the lock on the backups. The work gets an empty `home.backupWork` folder, which is deleted
 * afterwards.
 */
export async function withBackupLock<T>(home: HomePaths, work: () => Promise<T>): Promise<T> {
  const unlock = await waitForFileLock(home.backupLock, "Another backup is being taken.", WAIT_MS);
  const clear = () => rmSync(home.backupWork, { recursive: true, force: true });
  try {
    clear();
    mkdirSync(home.backupWork, { mode: 0o700 });
    return await work();
  } finally {
    clear();
    unlock();
  }
}
