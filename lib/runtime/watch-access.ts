import { hasAccessChanged, takeAccessSnapshot } from "@/lib/ledger/auth/access-snapshot";
import type { Ledger } from "@/lib/ledger/ledger";
import type { Runtime } from "./handle";
import { repeatUntil } from "./timers";

/**
 * How often access is checked: often enough for a page to drop hidden data within a second, but not on every write.
 */
const POLL_INTERVAL_MS = 200;

/**
 * Returns a function that watches a credential for changes in access. A reader cannot see the event that hides a card
 * from them, so their open page has to be told in this way.
 */
export function createAccessWatcher(ledger: Ledger, subscribe: Runtime["subscribe"]): Runtime["watchAccess"] {
  return (credential, onChange, until) => {
    if (until.aborted) return;
    let access = takeAccessSnapshot(ledger, credential);
    let written = false;
    subscribe(() => (written = true), until);

    repeatUntil(until, POLL_INTERVAL_MS, () => {
      if (!written && !access?.grantExpiries.some((end) => end <= ledger.clock())) return;
      written = false;
      try {
        const before = access;
        access = takeAccessSnapshot(ledger, credential);
        if (hasAccessChanged(before, access)) onChange();
      } catch (error) {
        ledger.faults.reportError(error);
      }
    });
  };
}
