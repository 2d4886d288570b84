import { damageIn } from "@/db/backup";
import { fail } from "@/lib/domain/decision";
import { type Verification, verifyHistory } from "@/lib/ledger/history/verify";
import { type Home, homeAt } from "../home";
import { backupState } from "./backup-state";
import { readMarks } from "./marks-file";
import { inScratch, refuseDamaged, withLedger } from "./own-ledger";
import { stage } from "./stage";

export function verifyLedger(home: Home): Promise<Verification> {
  // Before the snapshot, or a running server could have moved them past it.
  const [{ heads }, { event }] = [backupState(home), readMarks(home)];
  return withLedger(home, async (db) => {
    db.$client.exec("begin");
    const damage = damageIn(db.$client);
    if (damage) fail(refuseDamaged(home, damage));
    const verified = await verifyHistory(db, heads);
    const { position } = verified.heads;
    const isCut = position < event && position >= (heads?.position ?? 0);
    return isCut
      ? {
          ...verified,
          problems: [
            `The history ends at event ${position}, and had reached ${event}.`,
            ...verified.problems,
          ],
        }
      : verified;
  });
}

/** A backup or an export is verified by restoring it where that does no harm. */
export function verifyCopy(file: string): Promise<Verification> {
  return inScratch((folder) => stage(file, homeAt(folder)));
}
