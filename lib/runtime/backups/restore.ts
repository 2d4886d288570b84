import { existsSync, renameSync, rmSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { syncToDisk } from "@/db/backup";
import { tryLockFile } from "@/db/lock";
import { openLedgerReadOnly, withDrizzle } from "@/db/open";
import { type Db, inTransaction } from "@/db/queries";
import type { Instant } from "@/lib/domain/agenda/time";
import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import { throwRefusal, refuse } from "@/lib/domain/decision";
import type { IdHighWaterMarks } from "@/lib/domain/backups/state";
import type { LedgerHost } from "@/lib/ledger/context";
import { createReadContext, createWriteContext } from "@/lib/ledger/ledger";
import { type EndedAccess, reapplyEndedAccess } from "@/lib/ledger/backups/ended-access";
import {
  maxHighWaterMarks,
  highestClaimFence,
  lastEventPosition,
  getLedgerHighWaterMarks,
  raiseHighWaterMarks,
} from "@/lib/ledger/backups/high-water-marks";
import { listLiveClaims } from "@/lib/ledger/leases/claims";
import { revokeMatchingClaims } from "@/lib/ledger/leases/release";
import { type HomePaths, resolveHomePaths, createHomeFolder } from "../home";
import { readShippedMigrations } from "../open-home";
import { chooseBackupKey, storeBackupKeyIfAbsent } from "./backup-key";
import { readEndedAccessFile } from "./ended-access-file";
import { finishPendingRestore } from "./finish-restore";
import { readHighWaterMarksFile, writeHighWaterMarksFile } from "./high-water-marks-file";
import { stageRestore, type StagedRestore } from "./stage-restore";

export interface RestoreResult {
  kind: StagedRestore["kind"];
  events: number;
  endedClaims: number;
  /** How many tokens, sign-ins, grants and so on were still valid in the restored copy and had to be ended again. */
  endedAccess: number;
  /** The folder to which the previous ledger was moved, or null if there was none. */
  setAside: string | null;
  problems: string[];
}

/**
 * Restores the ledger from a backup or an export. The new ledger is built and verified in a separate folder, and
 * committed with one rename, so an interruption leaves either the old ledger or the new one.
 */
export async function restoreLedger(
  home: HomePaths,
  file: string,
  { force = false, keyFile, now }: { force?: boolean; keyFile?: string | undefined; now: Instant },
): Promise<RestoreResult> {
  const key = chooseBackupKey(home, keyFile);
  createHomeFolder(home);
  const unlock =
    tryLockFile(home.lock) ??
    throwRefusal(
      refuse(
        "busy",
        `Docket is running with the home ${home.folder}.`,
        "Stop it first. If it is a service, `docket service uninstall` stops it.",
      ),
    );
  const staging = resolveHomePaths(home.restoring);
  try {
    finishPendingRestore(home);
    rmSync(staging.folder, { recursive: true, force: true });
    const { kind, events, problems } = await stageRestore(file, staging, key);
    if (problems[0] && !force)
      throwRefusal(
        refuse(
          "invalid_input",
          `${file} does not verify. ${problems[0]}`,
          "Try an older one, or add --force to restore it as it is. Nothing has been changed.",
        ),
      );
    const marks = maxHighWaterMarks(readHighWaterMarksFile(home).marks, highWaterMarksOfCurrentLedger(home));
    const ended = prepareRestoredLedger(staging, marks, readEndedAccessFile(home), now);
    // Keep the key, so that on a new machine later backups are encrypted with the key that the owner has already
    // saved.
    if (key) storeBackupKeyIfAbsent(home, key);
    syncToDisk(staging.ledger);
    syncToDisk(staging.folder);
    renameSync(staging.folder, home.restored);
    syncToDisk(home.folder);
    return { kind, events, ...ended, problems, setAside: finishPendingRestore(home) };
  } finally {
    rmSync(staging.folder, { recursive: true, force: true });
    unlock();
  }
}

/** Reads the high-water marks from the current ledger, as a fallback for when the marks file is missing. */
function highWaterMarksOfCurrentLedger(home: HomePaths): Partial<IdHighWaterMarks> {
  if (existsSync(home.marks)) return {};
  let db: Db | undefined;
  try {
    db = openLedgerReadOnly(home.ledger, readShippedMigrations());
    return db ? { ...getLedgerHighWaterMarks(db), fence: highestClaimFence(db) } : {};
  } catch {
    return {};
  } finally {
    db?.$client.close();
  }
}

function prepareRestoredLedger(
  staging: HomePaths,
  marks: IdHighWaterMarks,
  endings: EndedAccess[],
  now: Instant,
) {
  const db = withDrizzle(new Sqlite(staging.ledger));
  try {
    return inTransaction(db, () => {
      raiseHighWaterMarks(db, marks);
      const live = listLiveClaims(db).length;
      const host = { vaultFor: () => undefined } as Partial<LedgerHost> as LedgerHost;
      const tx = createWriteContext(createReadContext({ db, host }, SYSTEM_ACTOR, now), { events: [] });
      revokeMatchingClaims(tx, () => true, "The ledger was restored");
      const endedAccess = reapplyEndedAccess(tx, endings);
      writeHighWaterMarksFile(staging, {
        marks: maxHighWaterMarks(marks, { ...getLedgerHighWaterMarks(db), fence: highestClaimFence(db) }),
        event: lastEventPosition(db),
      });
      return { endedClaims: live, endedAccess };
    });
  } finally {
    db.$client.close();
  }
}
