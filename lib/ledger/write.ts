import { inTransaction } from "@/db/rows";
import { SYSTEM } from "@/lib/domain/authority/actor";
import { fail, must, refusalIn } from "@/lib/domain/decision";
import type { Trace, Writing } from "./context";
import { expireLeases } from "./leases/expire-leases";
import { type Ledger, reading, writing } from "./ledger";

/** Runs a change as Docket itself, in one immediate transaction, after expiring the leases that have run out. */
export function write<T extends object>(ledger: Ledger, change: (tx: Writing) => T) {
  must(ledger.faults.checkWritable());
  const expiries: Trace = { events: [] };
  const trace: Trace = { events: [] };

  const outcome = inTransaction(ledger.db, () => {
    const ctx = reading(ledger, SYSTEM, ledger.clock());
    expireLeases(writing(ctx, expiries));
    try {
      // A savepoint, so that a refusal takes back the change and keeps the expiries that it may rest on.
      const answer = inTransaction(ledger.db, () => change(writing(ctx, trace)));
      return { ok: true as const, ...answer, session: trace.session };
    } catch (error) {
      const refusal = refusalIn(error);
      if (!refusal) throw error;
      return { ok: false as const, refusal };
    }
  });

  ledger.publish(expiries);
  if (outcome.ok) ledger.publish(trace);
  return outcome;
}

/** The same for a change that has no answer. A refusal is thrown. */
export function asDocket(ledger: Ledger, change: (tx: Writing) => void): void {
  const outcome = write(ledger, (tx) => (change(tx), {}));
  if (!outcome.ok) fail(outcome);
}
