import { backupsIn } from "@/db/backup";
import type { LedgerFiles } from "@/db/open";
import type { Instant } from "@/lib/domain/agenda/time";
import type { BackupState } from "@/lib/domain/keeping/state";
import type { Settings } from "@/lib/domain/settings";
import { distinct } from "@/lib/domain/values";
import { readJson, writePrivate } from "../files";
import type { Home } from "../home";

export function backupState(home: Home): BackupState {
  return readJson<BackupState>(home.backupState) ?? {};
}

export function noteBackupState(
  home: Home,
  patch: { [K in keyof BackupState]?: BackupState[K] | undefined },
): void {
  writePrivate(home.backupState, JSON.stringify({ ...backupState(home), ...patch }));
}

export function backupFolderOf(home: Home, { backupFolder }: Pick<Settings, "backupFolder">): string {
  return backupFolder ?? home.backups;
}

/** With the folder that backups last went to, which the ledger's own settings cannot say once it is damaged. */
export function ledgerFiles(home: Home): LedgerFiles {
  return { ...home, allBackups: () => distinct([backupState(home).folder ?? home.backups, home.backups]) };
}

export function lastBackupAt(home: Home, settings: Settings): Instant | null {
  return backupsIn(backupFolderOf(home, settings))[0]?.at ?? null;
}
