import { distinct } from "../values";

export const MESSAGE_STATES = [
  /** The message's plan has been applied to the ledger. Its note writes may still be queued. */
  "applied",
  /** Auto-sync is off, and the message's plan is waiting for a person's approval. */
  "proposed",
  /** The message is in the inbox, because its plan asks a question or it could not be read. */
  "inbox",
  /** A person declined the message's plan. Like an undone message, it is not filed again unless somebody asks. */
  "declined",
  "undone",
] as const;

export const INTAKE_OUTCOMES = ["applied", "proposed", "duplicate", "inbox"] as const;

/** The stages of an idea in the inbox. An idea never becomes a task or case automatically. */
export const IDEA_STAGES = ["captured", "shaping", "someday"] as const;
export const INBOX_STAGES = ["unfiled", ...IDEA_STAGES, "filed", "archived"] as const;

export const CORRECTABLE_FIELDS = ["domain", "lane", "case", "person"] as const;
export type CorrectableField = (typeof CORRECTABLE_FIELDS)[number];

export const BATCH_KINDS = ["intake", "tidy", "aside", "week", "import"] as const;
export type BatchKind = (typeof BATCH_KINDS)[number];

/** One action that a batch took, and the reason for it. */
export interface BatchStep {
  did: string;
  reason: string | null;
  ref?: string;
  path?: string;
  /** The words of the item that the action rests on. */
  quote?: string;
  /** True for bookkeeping, such as linking a person, which a summary leaves out. */
  minor?: boolean;
}

const MAX_SUMMARISED_STEPS = 3;

/** Says in one line what a batch changed. Returns null if it did only bookkeeping. */
export function summariseBatch(steps: BatchStep[]): string | null {
  const changes = distinct(steps.flatMap(({ did, minor }) => (minor ? [] : did)));
  const more = changes.length - MAX_SUMMARISED_STEPS;
  return (
    [...changes.slice(0, MAX_SUMMARISED_STEPS), ...(more > 0 ? [`${more} more`] : [])].join(" · ") || null
  );
}
