import { type Instant, secondsBetween } from "@/lib/domain/agenda/time";
import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import { getRefusalFromError } from "@/lib/domain/decision";
import { lowestSensitivityOfNewlyStale } from "@/lib/ledger/leases/newly-stale";
import { type Ledger, createReadContext } from "@/lib/ledger/ledger";
import { updateCardSearchIndex } from "@/lib/ledger/search/card-index";
import { deleteExpiredRecords } from "@/lib/ledger/set-up";
import { applyTimeBasedChanges, runWriteTransaction } from "@/lib/ledger/write";

const LEASE_EXPIRY_INTERVAL_MS = 1000;
const STALE_CHECK_INTERVAL_MS = 5000;
const INDEX_INTERVAL_MS = 30_000;
const CLEANUP_INTERVAL_MS = 60 * 60 * 1000;

/**
 * Starts the timers that expire leases, update the card index and delete old records. No rule depends on them; they
 * let open pages show expired and stale leases promptly.
 */
export function startMaintenanceTimers(ledger: Ledger, until: AbortSignal): void {
  const every = (ms: number, job: () => unknown) => repeatInBackground(ledger, until, ms, job);
  every(LEASE_EXPIRY_INTERVAL_MS, () => applyTimeBasedChanges(ledger, ledger.clock()));
  let lookedAt = ledger.clock();
  every(STALE_CHECK_INTERVAL_MS, () => {
    const ctx = createReadContext(ledger, SYSTEM_ACTOR, ledger.clock());
    ledger.publish({ events: [], transientChange: lowestSensitivityOfNewlyStale(ctx, lookedAt) });
    lookedAt = ctx.now;
  });
  // A search also updates the index, but would be slow if it had a long backlog.
  every(INDEX_INTERVAL_MS, () => updateCardSearchIndex(ledger));
  every(CLEANUP_INTERVAL_MS, () => runWriteTransaction(ledger, deleteExpiredRecords));
}

export function repeatUntil(until: AbortSignal, ms: number, job: () => void): void {
  const timer = setInterval(job, ms).unref();
  until.addEventListener("abort", () => clearInterval(timer));
}

export function repeatInBackground(ledger: Ledger, until: AbortSignal, ms: number, job: () => unknown): void {
  repeatUntil(until, ms, () => runInBackground(ledger, until, job));
}

/**
 * Runs a job without waiting for it, and logs any unexpected error. Does nothing during shutdown or if the ledger
 * refuses writes.
 */
export function runInBackground(ledger: Ledger, until: AbortSignal, job: () => unknown): void {
  const attempt = async () => !until.aborted && ledger.faults.checkWritable().ok && (await job());
  attempt().catch(
    (error: unknown) => until.aborted || getRefusalFromError(error) || ledger.faults.reportError(error),
  );
}

/**
 * Returns true if `at` is less than so many seconds from now. A time far in the future comes from a wrong clock, and
 * must not hold up a job, so it does not count as recent.
 */
export function isWithinSeconds(at: Instant | null | undefined, now: Instant, seconds: number): boolean {
  return !!at && Math.abs(secondsBetween(at, now)) < seconds;
}
