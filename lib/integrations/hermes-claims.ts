import type { Instant } from "@/lib/domain/agenda/time";
import type { BoardLease } from "@/lib/domain/guardrails/outside-board";
import { readText, readTime, type HermesRow } from "./hermes-rows";

/** Hermes records each claim on both the card and the run, and does not always renew both. */
export interface HermesClaim {
  runId: string | null;
  lock: string | null;
  hold: BoardLease;
}

export function parseHermesClaim(row: HermesRow, columns: { runId: string; holder: string }): HermesClaim {
  return {
    runId: readText(row, columns.runId),
    lock: readText(row, "claim_lock"),
    hold: {
      holder: readText(row, columns.holder),
      since: readTime(row, "started_at"),
      until: readTime(row, "claim_expires"),
      heartbeatAt: readTime(row, "last_heartbeat_at"),
    },
  };
}

/**
 * Returns who holds a Hermes card, by merging the claim on the card itself, if it is running, with its unfinished
 * runs.
 */
export function mergeHermesClaims(own: HermesClaim | undefined, runs: HermesClaim[]): BoardLease[] {
  if (!own) return runs.map((run) => run.hold);
  if (runs.length === 0) return [own.hold];
  // Run ids are preferred for matching, because the lock identifies Hermes' dispatcher and several runs can share it.
  const current = runs.findLast((run) =>
    own.runId && run.runId ? own.runId === run.runId : !own.lock || !run.lock || own.lock === run.lock,
  );
  const holds = runs.map((run) => (run === current ? mergeHolds(run.hold, own.hold) : run.hold));
  // If no run matches the card's claim, that claim is listed too, so that a leftover run does not hide it.
  return current || !own.lock ? holds : [...holds, own.hold];
}

export function laterInstant(a: Instant | null, b: Instant | null): Instant | null {
  return a && b ? (a > b ? a : b) : (a ?? b);
}

function mergeHolds(run: BoardLease, card: BoardLease): BoardLease {
  // A card can still hold the last heartbeat of an earlier attempt. A heartbeat from before this run began is ignored.
  const leftOver = card.heartbeatAt && run.since && card.heartbeatAt < run.since;
  return {
    holder: run.holder ?? card.holder,
    since: run.since ?? card.since,
    until: laterInstant(run.until, card.until),
    heartbeatAt: laterInstant(run.heartbeatAt, leftOver ? null : card.heartbeatAt),
  };
}
