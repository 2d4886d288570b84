import { existsSync, rmSync } from "node:fs";
import { writeVerifiedBackup, listBackupFiles, findSqliteCorruption } from "@/db/backup";
import type { Db } from "@/db/queries";
import type { Instant } from "@/lib/domain/agenda/time";
import { selectBackupsToDelete } from "@/lib/domain/backups/retention";
import { throwRefusal, getRefusalFromError, refuse } from "@/lib/domain/decision";
import { tryOrUndefined } from "@/lib/domain/try";
import { verifyHistory } from "@/lib/ledger/history/verify";
import { readSettings } from "@/lib/ledger/settings/settings";
import { listFilesRecursively } from "../files";
import type { HomePaths } from "../home";
import { getBackupEncryptionState, readBackupKeyFile } from "./backup-key";
import { withBackupLock } from "./backup-lock";
import { getBackupFolder, readBackupState, updateBackupState, recordBackupFolder } from "./backup-state";
import { saveEndedAccessFile } from "./ended-access-file";
import { encryptBackup, encryptRemainingPlainBackups } from "./encrypt-backups";
import { refuseDamagedLedger, withReadOnlyLedger, withDatabaseFile } from "./read-only-ledger";
import { mirrorSideFiles, backupSideFileStore } from "./side-store";

/** Takes and verifies a backup, and deletes old ones. It works whether or not a server is running. */
export async function createBackup(home: HomePaths, clock: () => Instant) {
  try {
    return await withReadOnlyLedger(home, (db) =>
      withBackupLock(home, () => backUpAndPrune(home, db, clock())),
    );
  } catch (error) {
    const refusal = getRefusalFromError(error);
    const detail = refusal ? `${refusal.detail} ${refusal.hint}` : (error as Error).message;
    const problem = { at: clock(), detail, alarm: refusal?.facts?.damaged ? ("damage" as const) : null };
    // If this fails too, report the original error. The same disk problem probably caused both.
    if (existsSync(home.id)) tryOrUndefined(() => updateBackupState(home, { problem }));
    throw error;
  }
}

async function backUpAndPrune(home: HomePaths, db: Db, now: Instant) {
  // Check the ledger itself. A backup's indexes are rebuilt, so the backup could pass a check that the ledger fails.
  const damage = findSqliteCorruption(db.$client);
  if (damage) throwRefusal(refuseDamagedLedger(home, damage));
  const settings = readSettings(db);
  const folder = getBackupFolder(home, settings);
  // Do not create a missing folder. Its disk may be unmounted, and backups would then fill the wrong disk.
  if (settings.backupFolder && !existsSync(folder))
    throwRefusal(
      refuse(
        "not_found",
        `The folder for backups, ${folder}, is not there.`,
        "Connect its disk, or choose another folder in Settings.",
      ),
    );

  const encryption = getBackupEncryptionState(home, folder);
  if (encryption === "key_missing")
    throwRefusal(
      refuse(
        "not_found",
        `The backups in ${folder} are encrypted, and their key is not in the home folder.`,
        `Put your saved copy at ${home.backupKey}, or save a new key in Settings.`,
      ),
    );

  const key = encryption === "on" ? readBackupKeyFile(home.backupKey) : undefined;
  const { file, plain } = await writeBackup(home, db, folder, key, now).catch((error: unknown) =>
    throwRefusal(
      refuse(
        "job_failed",
        `No backup could be made in ${folder}: ${(error as Error).message}.`,
        `Check the free space and permissions of that folder${key ? ", and of the home folder" : ""}.`,
      ),
    ),
  );
  recordBackupFolder(home, folder);
  saveEndedAccessFile(home, db);

  const { heads, problems } = await withDatabaseFile(plain, { readonly: true }, (copy) =>
    verifyHistory(copy, readBackupState(home).heads),
  );
  const [first] = problems;
  if (first) {
    // The older backups may be the only correct ones, so do not delete any.
    const detail = `The history is not whole. ${first} Run \`docket verify\`.`;
    updateBackupState(home, { problem: { at: now, detail, alarm: "history" } });
  } else {
    updateBackupState(home, { heads: { ...heads, at: now }, problem: undefined });
    for (const old of selectBackupsToDelete(listBackupFiles(folder), now)) rmSync(old.path);
  }
  return { path: file, encryption, problems };
}

/**
 * Writes a backup, encrypted if there is a key. `plain` is an unencrypted copy that is readable until the lock is
 * released.
 */
async function writeBackup(home: HomePaths, db: Db, folder: string, key: string | undefined, now: Instant) {
  for (const leftover of listFilesRecursively(folder))
    if (/ledger-[^/]+\.db(\.age)?\.part(-journal)?$/.test(leftover)) rmSync(leftover);
  const plain = writeVerifiedBackup(db.$client, key ? home.backupWork : folder, now);
  const file = key ? await encryptBackup(home, plain, folder, key) : plain;
  if (key) await encryptRemainingPlainBackups(home, folder, key);
  await mirrorSideFiles(home, backupSideFileStore(folder, key));
  return { file, plain };
}
