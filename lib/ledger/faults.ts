import { statSync } from "node:fs";
import { formatRestoreInstructions, type LedgerFiles } from "@/db/open";
import { accept, type Decision, type Refusal, refuse, type RefusedDecision } from "@/lib/domain/decision";

export interface LedgerFaultMonitor {
  checkWritable(): Decision;
  /**
   * Logs an unexpected error and converts it to a refusal. If it shows that the database is corrupt, the ledger
   * refuses all writes until the next restart.
   */
  reportError(error: unknown): Refusal;
  /** Marks the ledger as damaged, so that it refuses writes. Used when a check in another process finds corruption. */
  markDamaged(): void;
}

export function createFaultMonitor(files: LedgerFiles, report: (error: unknown) => void): LedgerFaultMonitor {
  const { ino } = statSync(files.ledger);
  let damage: RefusedDecision | undefined;
  const damaged = (how: string) =>
    (damage ??= refuse(
      "ledger_unavailable",
      `The ledger ${how}, so Docket takes no changes.`,
      formatRestoreInstructions(files),
    ));

  return {
    checkWritable() {
      // SQLite would keep writing to a deleted file, so changes that were reported as saved would be lost.
      const file = statSync(files.ledger, { throwIfNoEntry: false });
      if (file?.ino !== ino || file.size === 0) return damaged("was removed, replaced or emptied");
      return damage ?? accept();
    },
    markDamaged: () => void damaged("is damaged"),
    reportError(error) {
      report(error);
      const code = getErrorCode(error);
      if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return damaged("is damaged").refusal;
      const detail = "Docket met a fault of its own, and changed nothing.";
      const hint = "The server's output has the details.";
      return (refuseTemporaryFault(code) ?? refuse("internal_error", detail, hint)).refusal;
    },
  };
}

function refuseTemporaryFault(code: string): RefusedDecision | undefined {
  const kept = "This change was not saved; all earlier ones are safe.";
  const unavailable = (cause: string, hint: string) => refuse("ledger_unavailable", `${cause} ${kept}`, hint);
  if (["SQLITE_FULL", "ENOSPC", "EDQUOT", "EFBIG"].includes(code))
    return unavailable("The disk is full.", "Free some space and try again.");
  if (code.startsWith("SQLITE_BUSY"))
    return unavailable("Another program has locked the ledger.", "Close that program and try again.");
  if (!/^SQLITE_(IOERR|READONLY|CANTOPEN)/.test(code)) return undefined;
  const hint = "Check the disk's free space and the home folder's permissions.";
  return unavailable(`The ledger could not be written (${code}).`, hint);
}

export function getErrorCode(error: unknown): string {
  if (!(error instanceof Error)) return "";
  return "code" in error ? String(error.code) : getErrorCode(error.cause);
}
