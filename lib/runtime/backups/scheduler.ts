import { statSync } from "node:fs";
import { DAY_SECONDS, HOUR_SECONDS } from "@/lib/domain/agenda/time";
import type { Settings } from "@/lib/domain/settings";
import type { BackupOverview } from "@/lib/ledger/context";
import type { Ledger } from "@/lib/ledger/ledger";
import { readSettings } from "@/lib/ledger/settings/settings";
import type { HomePaths } from "../home";
import type { OfflineJobs } from "../offline";
import { isWithinSeconds, repeatInBackground } from "../timers";
import { getBackupEncryptionState } from "./backup-key";
import { getBackupFolder, listConfiguredBackups, readBackupState, lastBackupAt } from "./backup-state";

const DUE_CHECK_MS = 60_000;
const RESTORE_DRILL_INTERVAL_SECONDS = 30 * DAY_SECONDS;

/** Schedules the server's daily backup and its monthly test restore. */
export function createBackupScheduler(
  ledger: Ledger,
  home: HomePaths,
  offline: OfflineJobs,
  until: AbortSignal,
) {
  let triedAt = "";

  async function backUp(): Promise<string> {
    triedAt = ledger.clock();
    try {
      return await offline.backUp();
    } finally {
      const { problem } = readBackupState(home);
      if (problem?.alarm === "damage" && problem.at >= triedAt) ledger.faults.markDamaged();
      ledger.publish({ events: [], transientChange: "highly_restricted" });
    }
  }

  async function backUpIfDue(): Promise<void> {
    const now = ledger.clock();
    if (isWithinSeconds(triedAt, now, HOUR_SECONDS)) return;
    if (isWithinSeconds(lastBackupAt(home, readSettings(ledger.db), now), now, DAY_SECONDS)) return;
    await backUp();
    if (!isWithinSeconds(readBackupState(home).drill?.at, now, RESTORE_DRILL_INTERVAL_SECONDS))
      await offline.doctor();
  }

  return {
    backUp,
    backUpIfDue,
    start: () => repeatInBackground(ledger, until, DUE_CHECK_MS, backUpIfDue),
    view(settings: Settings): BackupOverview {
      const folder = getBackupFolder(home, settings);
      const { problem, drill } = readBackupState(home);
      const writable = ledger.faults.checkWritable();
      return {
        folder,
        encryption: getBackupEncryptionState(home, folder),
        items: listConfiguredBackups(home, settings, ledger.clock()).map((backup) => ({
          ...backup,
          bytes: statSync(backup.path, { throwIfNoEntry: false })?.size ?? 0,
        })),
        problem: problem?.detail ?? null,
        alarm: writable.ok
          ? ((problem?.alarm && problem.detail) ?? null)
          : `${writable.refusal.detail} ${writable.refusal.hint}`,
        drill: drill ?? null,
      };
    },
  };
}
