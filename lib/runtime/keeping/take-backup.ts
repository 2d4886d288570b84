import { existsSync, rmSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { backUp, backupsIn, damageIn } from "@/db/backup";
import { withDrizzle } from "@/db/open";
import type { Db } from "@/db/rows";
import type { Instant } from "@/lib/domain/agenda/time";
import { fail, refusalIn, refuse } from "@/lib/domain/decision";
import type { BackupState } from "@/lib/domain/keeping/state";
import { thinnedOut } from "@/lib/domain/keeping/thinning";
import { type Verification, verifyHistory } from "@/lib/ledger/history/verify";
import { readSettings } from "@/lib/ledger/settings/settings";
import { filesIn, waitForLock } from "../files";
import type { Home } from "../home";
import { backupFolderOf, backupState, noteBackupState } from "./backup-state";
import { refuseDamaged, withLedger } from "./own-ledger";
import { mirrorSideFiles, sideFilesBeside } from "./side-files";

/** Beside a running server, or without one. `problems` are what is wrong with the history that was backed up. */
export async function takeBackup(
  home: Home,
  clock: () => Instant,
): Promise<{ path: string; problems: string[] }> {
  try {
    return await withLedger(home, async (db) => {
      const unlock = await waitForLock(home.backupLock, "Another backup is being taken.", 10 * 60_000);
      try {
        return await backUpAndThin(home, db, clock());
      } finally {
        unlock();
      }
    });
  } catch (error) {
    const refusal = refusalIn(error);
    const detail = refusal ? `${refusal.detail} ${refusal.hint}` : (error as Error).message;
    try {
      if (existsSync(home.id))
        noteBackupState(home, {
          problem: { at: clock(), detail, alarm: refusal?.facts?.damaged ? "damage" : null },
        });
    } catch {
      // The disk that refused the backup can refuse this too, and the first cause is the one to tell.
    }
    throw error;
  }
}

async function backUpAndThin(home: Home, db: Db, now: Instant) {
  // A copy gets new indexes, so it could pass where the ledger would not.
  const damage = damageIn(db.$client);
  if (damage) fail(refuseDamaged(home, damage));
  const settings = readSettings(db);
  const folder = backupFolderOf(home, settings);
  // Making it would fill the disk that the missing one is meant to be mounted on.
  if (settings.backupFolder && !existsSync(folder))
    fail(
      refuse(
        "not_found",
        `The folder for backups, ${folder}, is not there.`,
        "Connect its disk, or choose another folder in Settings.",
      ),
    );

  let file: string;
  try {
    for (const left of filesIn(folder)) if (/ledger-[^/]+\.db\.part(-journal)?$/.test(left)) rmSync(left);
    file = backUp(db.$client, folder, now);
    mirrorSideFiles(home, sideFilesBeside(folder));
  } catch (error) {
    fail(
      refuse(
        "job_failed",
        `No backup could be made in ${folder}: ${(error as Error).message}.`,
        "Check that folder's free space and permissions.",
      ),
    );
  }

  const { heads, problems } = await verifyFile(file, backupState(home).heads);
  const [first] = problems;
  if (first) {
    // The older backups may be the only true ones, so none is removed.
    noteBackupState(home, {
      folder,
      problem: {
        at: now,
        detail: `The history is not whole. ${first} Run \`docket verify\`.`,
        alarm: "history",
      },
    });
  } else {
    noteBackupState(home, { folder, heads: { ...heads, at: now }, problem: undefined });
    for (const old of thinnedOut(backupsIn(folder), now)) rmSync(old.path);
  }
  return { path: file, problems };
}

async function verifyFile(file: string, recorded: BackupState["heads"]): Promise<Verification> {
  const copy = withDrizzle(new Sqlite(file, { readonly: true }));
  return verifyHistory(copy, recorded).finally(() => copy.$client.close());
}
