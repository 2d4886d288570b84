import { statSync } from "node:fs";
import { backupsIn } from "@/db/backup";
import { DAY, HOUR, type Instant, secondsBetween } from "@/lib/domain/agenda/time";
import type { Settings } from "@/lib/domain/settings";
import type { Backups } from "@/lib/ledger/context";
import type { Ledger } from "@/lib/ledger/ledger";
import { readSettings } from "@/lib/ledger/settings/settings";
import type { Home } from "../home";
import type { Offline } from "../offline";
import { everyOn } from "../sweeper";
import { backupFolderOf, backupState, lastBackupAt } from "./backup-state";

const DUE_MS = 60_000;
const DRILL_SECONDS = 30 * DAY;

/** The server's side of backups: one a day, and a restore drill once a month. */
export function createBackingUp(ledger: Ledger, home: Home, offline: Offline, until: AbortSignal) {
  let triedAt = "";

  async function backUp(): Promise<string> {
    triedAt = ledger.clock();
    try {
      return await offline.backUp();
    } finally {
      const { problem } = backupState(home);
      if (problem?.alarm === "damage" && problem.at >= triedAt) ledger.faults.noteDamage();
      ledger.publish({ events: [], pulse: "highly_restricted" });
    }
  }

  async function backUpIfDue(): Promise<void> {
    // A time in the future is a clock that was wrong, and no reason to wait.
    const isWithin = (at: Instant | null | undefined, seconds: number) =>
      Boolean(at) && Math.abs(secondsBetween(at ?? "", ledger.clock())) < seconds;
    if (isWithin(triedAt, HOUR) || isWithin(lastBackupAt(home, readSettings(ledger.db)), DAY)) return;
    await backUp();
    if (!isWithin(backupState(home).drill?.at, DRILL_SECONDS)) await offline.doctor();
  }

  return {
    backUp,
    backUpIfDue,
    start: () => everyOn(ledger, until)(DUE_MS, backUpIfDue),
    view(settings: Settings): Backups {
      const folder = backupFolderOf(home, settings);
      const { problem, drill } = backupState(home);
      const writable = ledger.faults.checkWritable();
      return {
        folder,
        items: backupsIn(folder).map((backup) => ({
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
