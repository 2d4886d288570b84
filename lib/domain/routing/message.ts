export const MESSAGE_STATES = [
  /** Its plan has been carried out in the ledger. Its notes may still be queued. */
  "applied",
  /** Auto-sync is off, and a person has yet to decide. */
  "proposed",
  /** It has a question, or could not be read. */
  "inbox",
  /** A person declined its proposal, or undid its batch. It is not filed again unless somebody asks. */
  "declined",
  "undone",
] as const;

export const INTAKE_OUTCOMES = ["applied", "proposed", "duplicate", "inbox"] as const;

/** An idea is never promoted by itself. */
export const IDEA_STAGES = ["captured", "shaping", "someday"] as const;
export const INBOX_STAGES = ["unfiled", ...IDEA_STAGES, "filed", "archived"] as const;

export const CORRECTED_FIELDS = ["domain", "lane", "case", "person"] as const;
export type CorrectedField = (typeof CORRECTED_FIELDS)[number];

export const BATCH_KINDS = ["intake", "tidy", "aside", "week", "import"] as const;
export type BatchKind = (typeof BATCH_KINDS)[number];

/** One thing that a batch did, and why. */
export interface BatchStep {
  did: string;
  reason: string | null;
  ref?: string;
  path?: string;
}
