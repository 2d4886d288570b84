import type { Day, Instant } from "../agenda/time";
import type { Priority } from "../work/card";

/** The common stages to which every board's own statuses are mapped. */
export const WORK_STAGES = ["backlog", "ready", "running", "blocked", "review", "done"] as const;
export type WorkStage = (typeof WORK_STAGES)[number];

/** A lease on a work item that its board has not ended. A field is null if the board does not provide it. */
export interface BoardLease {
  holder: string | null;
  since: Instant | null;
  until: Instant | null;
  heartbeatAt: Instant | null;
}

/** A complete card or issue, as it was read from an outside board. */
export interface OutsideBoardRecord {
  /** The item's id as people see it on its board, such as `ABC-123`. */
  id: string;
  title: string;
  body: string;
  /** The status as the outside board names it. */
  status: string;
  stage: WorkStage;
  assignee: string | null;
  labels: string[];
  priority: Priority | null;
  dueOn: Day | null;
  url: string | null;
  /** Why the item is blocked, if the board gives a reason. */
  blockKind: string | null;
  createdAt: Instant | null;
  completedAt: Instant | null;
  lastRunEndedAt: Instant | null;
  /** The item's comments, oldest first. */
  comments: { author: string | null; body: string; at: Instant | null }[];
  dependsOn: string[];
  holds: BoardLease[];
}

export interface SkippedBoardRow {
  row: string;
  reason: string;
}

export interface BoardReadResult {
  records: OutsideBoardRecord[];
  skipped: SkippedBoardRow[];
}
