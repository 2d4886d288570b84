import type { TaskRepeat } from "../agenda/repeat";
import type { Day } from "../agenda/time";
import type { Said } from "../dates/reading";
import type { Priority } from "../work/card";

export interface CapturedTaskFields {
  dueOn?: Day;
  dueAt?: string;
  dueKind?: "hard";
  repeat?: TaskRepeat;
  domain?: string;
  tags?: string[];
  priority?: Priority;
  context?: string;
  estimateMinutes?: number;
  someday?: boolean;
}

/** How a phrase in a captured line was interpreted. */
export interface PhraseMeaning {
  says: string;
  fields: CapturedTaskFields;
  /** A warning to show when the phrase could also mean something else. */
  doubt?: string;
  /** The day that it could also mean. To choose it, use it as `dueOn`. */
  otherDay?: Day;
  /** Why the phrase is invalid, such as a date that does not exist. */
  problem?: string;
}

export type CaptureGuess = PhraseMeaning & { text: string };

export interface CaptureContext extends Said {
  domains: string[];
  contexts: string[];
}

/**
 * The context in which a phrase is parsed. `before` and `after` are the rest of the line, with the phrases that were
 * already recognised blanked out.
 */
export type PhraseContext = CaptureContext & { before: string; after: string };

export interface PhraseMatcher {
  pattern: RegExp;
  /** Interprets a match of `pattern`. Capture groups are passed in lower case, and are empty if they did not match. */
  read(groups: string[], around: PhraseContext, written: string): PhraseMeaning | undefined;
}

/** Builds a matcher that matches whole words only, so that part of an address or a file name is never picked up. */
export function createPhraseMatcher(source: string, read: PhraseMatcher["read"]): PhraseMatcher {
  return { pattern: new RegExp(`(?<!\\S)(?:${source})(?=[,.;!?]?(?:\\s|$))`, "giu"), read };
}

export function isAtEndOfLine({ after }: PhraseContext): boolean {
  return /^[\s,.;!?]*$/.test(after);
}
