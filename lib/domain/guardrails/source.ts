import { type Instant, MINUTE_SECONDS, secondsBetween } from "../agenda/time";
import type { IssueBinding } from "./binding";
import type { DetectedFinding, FindingRule } from "./finding";
import type { SkippedBoardRow, WorkStage } from "./outside-board";
import type { OutsideWorkItem } from "./work-item";

export const GUARDRAIL_JOBS = ["ingest", "guardrails", "audit"] as const;
export type GuardrailJob = (typeof GUARDRAIL_JOBS)[number];

export const LINEAR_ENDPOINT = "https://api.linear.app/graphql";

export interface LinearSettings {
  team: string;
  endpoint: string;
  /** The file that holds the Linear API key. If it is not set, the key is taken from LINEAR_API_KEY. */
  keyFile?: string;
}

export interface BoardSnapshot {
  source: string;
  location: string;
  checkedAt: Instant;
  /** Why the latest attempt to read the board failed. If this is set, the fields below come from an earlier read. */
  problem: string | null;
  takenAt: Instant | null;
  work: OutsideWorkItem[];
  skipped: SkippedBoardRow[];
}

/** The part of a board's snapshot that the Lease health screen shows. */
export interface BoardSummary extends Omit<BoardSnapshot, "work" | "skipped"> {
  counts: Partial<Record<WorkStage, number>>;
  skipped: number;
  running: OutsideWorkItem[];
}

/** The result that a guardrail job passes to the server, since only the server writes to the ledger. */
export interface GuardrailRunResult {
  at: Instant;
  rules: FindingRule[];
  detections: DetectedFinding[];
  boards: BoardSummary[];
  /** The refreshed bindings, keyed by card id. */
  bound: Record<string, IssueBinding>;
}

const MAX_RUNNING_ITEMS = 200;
const SNAPSHOT_FRESH_SECONDS = 30 * MINUTE_SECONDS;

export function summariseBoard({ work, skipped, ...board }: BoardSnapshot): BoardSummary {
  const counts: BoardSummary["counts"] = {};
  for (const { stage } of work) counts[stage] = (counts[stage] ?? 0) + 1;
  const running = work.filter(({ stage, holds }) => stage === "running" || holds.length > 0);
  return { ...board, counts, skipped: skipped.length, running: running.slice(0, MAX_RUNNING_ITEMS) };
}

export function isBoardSnapshotStale(
  { problem, takenAt }: Pick<BoardSnapshot, "problem" | "takenAt">,
  guardSeconds: number | null,
  now: Instant,
): boolean {
  return (
    problem !== null ||
    takenAt === null ||
    secondsBetween(takenAt, now) > Math.max(SNAPSHOT_FRESH_SECONDS, 2 * (guardSeconds ?? 0))
  );
}

/** Formats a source's id for display: `hermes:ops` becomes "Hermes ops". */
export function formatSourceName(source: string): string {
  return source.replace(":", " ").replace(/^./, (first) => first.toUpperCase());
}
