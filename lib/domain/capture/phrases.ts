import type { TaskRepeat } from "../agenda/repeat";
import type { Day } from "../agenda/time";
import type { Priority } from "../work/card";

export interface CapturedTaskFields {
  dueOn?: Day;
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
  /** Why the phrase is invalid, such as a date that does not exist. */
  problem?: string;
}

export type CaptureGuess = PhraseMeaning & { text: string };

export interface CaptureContext {
  today: Day;
  timeZone: string;
  domains: string[];
  contexts: string[];
}

/**
 * The context in which a phrase is parsed. `before` and `after` are the rest of the line, with the phrases that were
 * already recognised blanked out.
 */
export type PhraseContext = CaptureContext & { before: string; after: string; hasRepeat: boolean };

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

/** Whether a phrase ends the line, ignoring any time of day after it. The time of day stays in the title. */
export function isAtEndIgnoringTime(around: PhraseContext): boolean {
  const time = /^ +(?:at \d[\d:.]*(?: ?[ap]m)?|\d[\d:.]* ?[ap]m|\d\d?:\d\d|morning|afternoon|evening)/i;
  return isAtEndOfLine({ ...around, after: around.after.replace(time, "") });
}

const NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
export const COUNT_PATTERN = `\\d{1,4}|an?|${NUMBER_WORDS.join("|")}`;

export function parseCountWord(words: string): number {
  return /^\d/.test(words) ? Number(words) : Math.max(1, NUMBER_WORDS.indexOf(words) + 1);
}
