import { SYSTEM } from "@/lib/domain/authority/actor";
import { refusalIn } from "@/lib/domain/decision";
import { type Ledger, reading } from "@/lib/ledger/ledger";
import { write } from "@/lib/ledger/write";
import { anyLeaseRunOut } from "@/lib/ledger/leases/expire-leases";
import { pulseOfGoneStale } from "@/lib/ledger/leases/gone-stale";
import { indexCards } from "@/lib/ledger/search/card-index";
import { tidy } from "@/lib/ledger/set-up";

const LEASES_MS = 1000;
const STALE_MS = 5000;
const INDEX_MS = 30_000;
const TIDY_MS = 60 * 60 * 1000;

/** No rule depends on the sweeper. It lets an open page show what time has done to a lease. */
export function startSweeper(ledger: Ledger, until: AbortSignal): void {
  const every = everyOn(ledger, until);
  every(LEASES_MS, () => {
    // Every write begins by expiring what has run out.
    if (anyLeaseRunOut({ db: ledger.db, now: ledger.clock() })) write(ledger, () => ({}));
  });
  let lookedAt = ledger.clock();
  every(STALE_MS, () => {
    const ctx = reading(ledger, SYSTEM, ledger.clock());
    ledger.publish({ events: [], pulse: pulseOfGoneStale(ctx, lookedAt) });
    lookedAt = ctx.now;
  });
  // A search does this too, but would then have much to read first.
  every(INDEX_MS, () => indexCards(ledger));
  every(TIDY_MS, () => write(ledger, tidy));
}

/** Gives a way to repeat a job for as long as the ledger can be written. */
export function everyOn(ledger: Ledger, until: AbortSignal) {
  return (ms: number, job: () => unknown): void => {
    const timer = setInterval(() => inBackground(ledger, until, job), ms).unref();
    until.addEventListener("abort", () => clearInterval(timer));
  };
}

/** Nobody waits for it, so a fault is only reported. */
export function inBackground(ledger: Ledger, until: AbortSignal, job: () => unknown): void {
  const attempt = async () => !until.aborted && ledger.faults.checkWritable().ok && (await job());
  attempt().catch((error: unknown) => until.aborted || refusalIn(error) || ledger.faults.explain(error));
}
