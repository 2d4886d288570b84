import { existsSync } from "node:fs";
import { type BackupFile, listBackupFiles, sha256OfFile, sortBackupsNewestFirst } from "@/db/backup";
import type { LedgerFiles } from "@/db/open";
import type { Instant } from "@/lib/domain/agenda/time";
import type { BackupState } from "@/lib/domain/backups/state";
import type { Settings } from "@/lib/domain/settings";
import { distinct } from "@/lib/domain/values";
import { readJsonFileIfValid, writePrivateFile } from "../files";
import type { HomePaths } from "../home";

export function readBackupState(home: HomePaths): BackupState {
  return readJsonFileIfValid<BackupState>(home.backupState) ?? {};
}

export function updateBackupState(home: HomePaths, patch: BackupState): void {
  writePrivateFile(home.backupState, JSON.stringify({ ...readBackupState(home), ...patch }));
}

/** Records the digest of a newly written encrypted backup, and drops the digests of backups that no longer exist. */
export function recordBackupDigest(home: HomePaths, file: string): void {
  const known = Object.entries(readBackupState(home).digests ?? {}).filter(([other]) => existsSync(other));
  updateBackupState(home, { digests: { ...Object.fromEntries(known), [file]: sha256OfFile(file) } });
}

export function recordBackupFolder(home: HomePaths, folder: string): void {
  const { folder: last = folder, earlierFolders = [] } = readBackupState(home);
  updateBackupState(home, {
    folder,
    earlierFolders: distinct([last, ...earlierFolders]).filter((other) => other !== folder),
  });
}

export function getBackupFolder(home: HomePaths, { backupFolder }: Settings): string {
  return backupFolder ?? home.backups;
}

/**
 * Returns the paths of the ledger and its backups. The last backup folder comes from the state file, because the
 * settings cannot be read from a damaged ledger.
 */
export function getLedgerFiles(home: HomePaths): LedgerFiles {
  return {
    ...home,
    allBackups: () => distinct([readBackupState(home).folder ?? home.backups, home.backups]),
    backupDigests: () => readBackupState(home).digests ?? {},
  };
}

/** Returns the backups in the configured backup folder, newest first. */
export function listConfiguredBackups(home: HomePaths, settings: Settings, now: Instant): BackupFile[] {
  return sortBackupsNewestFirst(listBackupFiles(getBackupFolder(home, settings)), now);
}

export function lastBackupAt(home: HomePaths, settings: Settings, now: Instant): Instant | null {
  return listConfiguredBackups(home, settings, now).find(({ at }) => at <= now)?.at ?? null;
}
