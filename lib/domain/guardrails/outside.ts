import type { Day, Instant } from "../agenda/time";
import type { Priority } from "../work/card";

/** Every board's own statuses come down to these. */
export const STAGES = ["backlog", "ready", "running", "blocked", "review", "done"] as const;
export type WorkStage = (typeof STAGES)[number];

/** A hold on a piece of work that its board has not ended. Null is what the board does not say. */
export interface Hold {
  holder: string | null;
  since: Instant | null;
  until: Instant | null;
  heartbeatAt: Instant | null;
}

/** A card or an issue, whole, as it was read from an outside board. */
export interface OutsideRecord {
  /** What people call it there, such as `ABC-123`. */
  id: string;
  title: string;
  body: string;
  /** In the board's own word. */
  status: string;
  stage: WorkStage;
  assignee: string | null;
  labels: string[];
  priority: Priority | null;
  dueOn: Day | null;
  url: string | null;
  /** Why it is blocked, where the board says. */
  blockKind: string | null;
  createdAt: Instant | null;
  completedAt: Instant | null;
  lastRunEndedAt: Instant | null;
  /** The oldest first. */
  comments: { author: string | null; body: string; at: Instant | null }[];
  dependsOn: string[];
  holds: Hold[];
}

export interface SkippedRow {
  row: string;
  reason: string;
}

export interface BoardReading {
  records: OutsideRecord[];
  skipped: SkippedRow[];
}
