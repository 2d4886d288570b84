import { statSync } from "node:fs";
import { howToRestore, type LedgerFiles } from "@/db/open";
import { accept, type Decision, type Refusal, refuse, type Refused } from "@/lib/domain/decision";

export interface Faults {
  checkWritable(): Decision;
  /** Puts an unexpected error into words. Damage closes the ledger to writes until a restart. */
  explain(error: unknown): Refusal;
  /** For damage that a check in another process has found. */
  noteDamage(): void;
}

export function watchForFaults(files: LedgerFiles, report: (error: unknown) => void): Faults {
  const { ino } = statSync(files.ledger);
  let damage: Refused | undefined;
  const damaged = (how: string) =>
    (damage ??= refuse(
      "ledger_unavailable",
      `The ledger ${how}, so Docket takes no changes.`,
      howToRestore(files),
    ));

  return {
    checkWritable() {
      // SQLite would go on writing to a deleted file, and every answer would be a false promise.
      const file = statSync(files.ledger, { throwIfNoEntry: false });
      if (file?.ino !== ino || file.size === 0) return damaged("was removed, replaced or emptied");
      return damage ?? accept();
    },
    noteDamage: () => void damaged("is damaged"),
    explain(error) {
      report(error);
      const code = sqliteCode(error);
      if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return damaged("is damaged").refusal;
      return (
        passingFault(code) ??
        refuse(
          "internal_error",
          "Docket met a fault of its own, and changed nothing.",
          "The server's output has the details.",
        )
      ).refusal;
    },
  };
}

function passingFault(code: string): Refused | undefined {
  const kept = "This change was not saved; all earlier ones are safe.";
  if (code === "SQLITE_FULL")
    return refuse("ledger_unavailable", `The disk is full. ${kept}`, "Free some space and try again.");
  if (code.startsWith("SQLITE_BUSY")) {
    return refuse(
      "ledger_unavailable",
      `Another program has locked the ledger. ${kept}`,
      "Close that program and try again.",
    );
  }
  if (!/^SQLITE_(IOERR|READONLY|CANTOPEN)/.test(code)) return undefined;
  return refuse(
    "ledger_unavailable",
    `The ledger could not be written (${code}). ${kept}`,
    "Check the disk's free space and the home folder's permissions.",
  );
}

export function sqliteCode(error: unknown): string {
  if (!(error instanceof Error)) return "";
  return "code" in error ? String(error.code) : sqliteCode(error.cause);
}
