import { findSqliteCorruption } from "@/db/backup";
import { throwRefusal } from "@/lib/domain/decision";
import { type HistoryVerification, verifyHistory } from "@/lib/ledger/history/verify";
import { type HomePaths, resolveHomePaths } from "../home";
import { readBackupState } from "./backup-state";
import { readHighWaterMarksFile } from "./high-water-marks-file";
import { withTempFolder, refuseDamagedLedger, withReadOnlyLedger } from "./read-only-ledger";
import { stageRestore } from "./stage-restore";

export function verifyLedger(home: HomePaths): Promise<HistoryVerification> {
  // Read the checkpoints before opening the ledger, or a running server could move them past the history being
  // verified.
  const [{ heads }, { event }] = [readBackupState(home), readHighWaterMarksFile(home)];
  return withReadOnlyLedger(home, async (db) => {
    db.$client.exec("begin");
    const damage = findSqliteCorruption(db.$client);
    if (damage) throwRefusal(refuseDamagedLedger(home, damage));
    const verified = await verifyHistory(db, heads);
    const { position } = verified.heads;
    if (position < event && position >= (heads?.position ?? 0))
      verified.problems.unshift(`The history ends at event ${position}, and had reached ${event}.`);
    return verified;
  });
}

/** Verifies a backup or an export by restoring it into a temporary folder. */
export function verifyBackupOrExport(file: string, key?: string): Promise<HistoryVerification> {
  return withTempFolder((folder) => stageRestore(file, resolveHomePaths(folder), key));
}
