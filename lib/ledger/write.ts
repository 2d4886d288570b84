import { inTransaction } from "@/db/queries";
import type { Instant } from "@/lib/domain/agenda/time";
import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import { throwRefusal, unwrapOrThrow, getRefusalFromError } from "@/lib/domain/decision";
import { resetDeadlinesAfterClockChange } from "./clock-set-back";
import type { WriteTrace, WriteContext } from "./context";
import { hasLeasesToExpire, expireLeases } from "./leases/expire-leases";
import { type Ledger, createReadContext, createWriteContext } from "./ledger";

/**
 * Runs a change as the system actor in one immediate transaction, after expiring overdue leases. Returns the change's
 * result, or its refusal.
 */
export function runWriteTransaction<T extends object>(ledger: Ledger, change: (tx: WriteContext) => T) {
  unwrapOrThrow(ledger.faults.checkWritable());
  const expiries: WriteTrace = { events: [] };
  const trace: WriteTrace = { events: [] };

  let writtenAt = ledger.lastWriteAt;
  const outcome = inTransaction(ledger.db, () => {
    const ctx = createReadContext(ledger, SYSTEM_ACTOR, ledger.clock());
    writtenAt = ctx.now;
    if (clockMayBeSetBack(ledger, ctx.now)) resetDeadlinesAfterClockChange(createWriteContext(ctx, expiries));
    expireLeases(createWriteContext(ctx, expiries));
    try {
      // The change runs in a savepoint, so that a refusal rolls back the change but keeps the lease expiries.
      const answer = inTransaction(ledger.db, () => change(createWriteContext(ctx, trace)));
      return { ok: true as const, ...answer, session: trace.session };
    } catch (error) {
      const refusal = getRefusalFromError(error);
      if (!refusal) throw error;
      return { ok: false as const, refusal };
    }
  });

  ledger.lastWriteAt = writtenAt;
  ledger.publish(expiries);
  if (outcome.ok) ledger.publish(trace);
  return outcome;
}

/** Expires leases and corrects deadlines after a clock change, if needed, so that reads are current. */
export function applyTimeBasedChanges(ledger: Ledger, now: Instant) {
  if (clockMayBeSetBack(ledger, now) || hasLeasesToExpire({ db: ledger.db, now }))
    runWriteTransaction(ledger, () => ({}));
}

function clockMayBeSetBack({ lastWriteAt }: Ledger, now: Instant) {
  return lastWriteAt === undefined || now < lastWriteAt;
}

/** Runs a change that has no result, like `runWriteTransaction`, but throws the refusal instead of returning it. */
export function writeAsSystem(ledger: Ledger, change: (tx: WriteContext) => void) {
  const outcome = runWriteTransaction(ledger, (tx) => (change(tx), {}));
  if (!outcome.ok) throwRefusal(outcome);
}
