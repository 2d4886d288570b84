import type { Instant } from "../agenda/time";

export const EXPORT_FORMS = ["full", "redacted", "markdown", "csv"] as const;

/** The history as far as one event: its position, and one digest of every hash up to it. */
export interface Heads {
  position: number;
  digest: string;
}

/** The highest refs and fence that have been handed out. */
export type Marks = Record<"cases" | "tasks" | "inbox_items" | "fence", number>;

/** What is known about backups. It is kept beside the ledger, since it matters most when that is gone. */
export interface BackupState {
  /** Where they last went. */
  folder?: string;
  heads?: Heads & { at: Instant };
  /** Of the last attempt. `alarm` says that it is the ledger that is wrong, and not the backup's folder. */
  problem?: { at: Instant; detail: string; alarm: "damage" | "history" | null };
  drill?: { at: Instant; problem: string | null };
  restoreVerifiedAt?: Instant;
}

export const CHECK_STATES = ["ok", "warn", "fail"] as const;

export interface SetUpCheck {
  name: string;
  state: (typeof CHECK_STATES)[number];
  detail: string;
  fix: string | null;
}
