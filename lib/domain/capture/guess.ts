import type { Repeat } from "../agenda/repeat";
import type { Day } from "../agenda/time";
import type { Priority } from "../work/card";

export interface CapturedFields {
  dueOn?: Day;
  dueKind?: "hard";
  repeat?: Repeat;
  domain?: string;
  tags?: string[];
  priority?: Priority;
  context?: string;
  estimateMinutes?: number;
  someday?: boolean;
}

/** What some words of a line were taken to mean. */
export interface Meaning {
  says: string;
  fields: CapturedFields;
  /** The other way to read them. */
  doubt?: string;
  /** Why they cannot be meant so. */
  problem?: string;
}

export type Guess = Meaning & { text: string };

export interface Circumstances {
  today: Day;
  timeZone: string;
  domains: string[];
  contexts: string[];
}

/** `before` and `after` are the rest of the line, with what has been read blanked out. */
export type Around = Circumstances & { before: string; after: string; hasRepeat: boolean };

export interface Phrase {
  pattern: RegExp;
  /** The groups come in lower case, and empty where they did not match. */
  read(groups: string[], around: Around, written: string): Meaning | undefined;
}

/** It matches whole words only, so that an address or a file's name is never read. */
export function phrase(source: string, read: Phrase["read"]): Phrase {
  return { pattern: new RegExp(`(?<!\\S)(?:${source})(?=[,.;!?]?(?:\\s|$))`, "giu"), read };
}

export function endsTheLine({ after }: Around): boolean {
  return /^[\s,.;!?]*$/.test(after);
}

/** Whether nothing follows but a time of day, which stays in the title. */
export function endsTheWords(around: Around): boolean {
  const time = /^ +(?:at \d[\d:.]*(?: ?[ap]m)?|\d[\d:.]* ?[ap]m|\d\d?:\d\d|morning|afternoon|evening)/i;
  return endsTheLine({ ...around, after: around.after.replace(time, "") });
}

const COUNTS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
export const COUNT = `\\d{1,4}|an?|${COUNTS.join("|")}`;

export function countIn(words: string): number {
  return /^\d/.test(words) ? Number(words) : Math.max(1, COUNTS.indexOf(words) + 1);
}
