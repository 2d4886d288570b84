import type { Instant } from "../agenda/time";

export const EXPORT_FORMATS = ["full", "redacted", "markdown", "csv"] as const;

export const BACKUP_ENCRYPTION_STATES = [
  /** The backups are inside the home folder, so they need no encryption. */
  "not_needed",
  "on",
  /** The backups are outside the home folder, and stay unencrypted until the owner has saved a copy of the key. */
  "unconfirmed",
  /** Earlier backups were encrypted, but the key is gone from the home folder. None is taken until it is back. */
  "key_missing",
] as const;
export type BackupEncryptionState = (typeof BACKUP_ENCRYPTION_STATES)[number];

/** A checkpoint of the history: one event's position, and a single digest of all event hashes up to that event. */
export interface HistoryCheckpoint {
  position: number;
  digest: string;
}

/** The highest card numbers and the highest claim fence that have been issued. */
export type IdHighWaterMarks = Record<"cases" | "tasks" | "inbox_items" | "fence", number>;

/** This is stored outside the ledger, because it matters most when the ledger is lost. */
export interface BackupState {
  folder?: string;
  /** Folders that earlier backups were written to. An erasure searches these too. */
  earlierFolders?: string[];
  /** The SHA-256 of each encrypted backup, keyed by path, so that damage can be detected without decrypting it. */
  digests?: Record<string, string>;
  heads?: HistoryCheckpoint & { at: Instant };
  /** Why the last backup failed. `alarm` is set if the fault is in the ledger, and not in the backup folder. */
  problem?: { at: Instant; detail: string; alarm: "damage" | "history" | null };
  drill?: { at: Instant; problem: string | null };
  restoreVerifiedAt?: Instant;
}

export const SETUP_CHECK_STATES = ["ok", "warn", "fail"] as const;

export interface SetupCheckResult {
  name: string;
  state: (typeof SETUP_CHECK_STATES)[number];
  detail: string;
  fix: string | null;
}
