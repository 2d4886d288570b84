import type { Instant } from "@/lib/domain/agenda/time";
import type { Hold } from "@/lib/domain/guardrails/outside";
import { textIn, timeIn, type Row } from "./hermes-rows";

/** Hermes records a claim twice, on the card and on the run, and does not always renew both. */
export interface Claim {
  runId: string | null;
  lock: string | null;
  hold: Hold;
}

export function claimIn(row: Row, columns: { runId: string; holder: string }): Claim {
  return {
    runId: textIn(row, columns.runId),
    lock: textIn(row, "claim_lock"),
    hold: {
      holder: textIn(row, columns.holder),
      since: timeIn(row, "started_at"),
      until: timeIn(row, "claim_expires"),
      heartbeatAt: timeIn(row, "last_heartbeat_at"),
    },
  };
}

/** Given the card's own claim, if it is running, and its unended runs. */
export function holdsOf(own: Claim | undefined, runs: Claim[]): Hold[] {
  if (!own) return runs.map((run) => run.hold);
  if (runs.length === 0) return [own.hold];
  // The lock names the dispatcher, so several runs can share it.
  const current = runs.findLast((run) =>
    own.runId && run.runId ? own.runId === run.runId : !own.lock || !run.lock || own.lock === run.lock,
  );
  const holds = runs.map((run) => (run === current ? merged(run.hold, own.hold) : run.hold));
  // A run left over from an earlier attempt must not hide the claim that is in force.
  return current || !own.lock ? holds : [...holds, own.hold];
}

export function later(a: Instant | null, b: Instant | null): Instant | null {
  return a && b ? (a > b ? a : b) : (a ?? b);
}

function merged(run: Hold, card: Hold): Hold {
  // A card keeps the last heartbeat of an earlier attempt.
  const leftOver = card.heartbeatAt && run.since && card.heartbeatAt < run.since;
  return {
    holder: run.holder ?? card.holder,
    since: run.since ?? card.since,
    until: later(run.until, card.until),
    heartbeatAt: later(run.heartbeatAt, leftOver ? null : card.heartbeatAt),
  };
}
