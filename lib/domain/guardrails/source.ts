import { type Instant, MINUTE, secondsBetween } from "../agenda/time";
import type { Binding } from "./binding";
import type { Detection, FindingRule } from "./finding";
import type { SkippedRow, WorkStage } from "./outside";
import type { OutsideWork } from "./work";

export const GUARD_JOBS = ["ingest", "guardrails", "audit"] as const;
export type GuardJob = (typeof GUARD_JOBS)[number];

export const LINEAR_ENDPOINT = "https://api.linear.app/graphql";

export interface LinearSource {
  team: string;
  endpoint: string;
  /** Without one, the key is taken from LINEAR_API_KEY. */
  keyFile?: string | undefined;
}

/** The last that is known of a board. */
export interface Board {
  source: string;
  location: string;
  checkedAt: Instant;
  /** Why it could not be read just now. What follows is then from an earlier time. */
  problem: string | null;
  takenAt: Instant | null;
  work: OutsideWork[];
  skipped: SkippedRow[];
}

/** As much of a board as Lease health shows. */
export interface BoardSummary extends Omit<Board, "work" | "skipped"> {
  counts: Partial<Record<WorkStage, number>>;
  skipped: number;
  running: OutsideWork[];
}

/** What a job hands to the server, which alone writes to the ledger. */
export interface GuardRun {
  at: Instant;
  rules: FindingRule[];
  detections: Detection[];
  boards: BoardSummary[];
  /** By the id of the card. */
  bound: Record<string, Binding>;
}

const MOST_RUNNING = 200;
const FRESH_SECONDS = 30 * MINUTE;

export function summarise({ work, skipped, ...board }: Board): BoardSummary {
  const counts: BoardSummary["counts"] = {};
  for (const { stage } of work) counts[stage] = (counts[stage] ?? 0) + 1;
  const running = work.filter(({ stage, holds }) => stage === "running" || holds.length > 0);
  return { ...board, counts, skipped: skipped.length, running: running.slice(0, MOST_RUNNING) };
}

export function isOld(
  { problem, takenAt }: Pick<Board, "problem" | "takenAt">,
  guardSeconds: number | null,
  now: Instant,
): boolean {
  return (
    problem !== null ||
    takenAt === null ||
    secondsBetween(takenAt, now) > Math.max(FRESH_SECONDS, 2 * (guardSeconds ?? 0))
  );
}

/** `hermes:ops` is "Hermes ops". */
export function saySource(source: string): string {
  return source.replace(":", " ").replace(/^./, (first) => first.toUpperCase());
}
