import { casual } from "chrono-node/en";
import type { Weekday } from "../agenda/days";
import type { RepeatPattern } from "../agenda/repeat";
import type { Day } from "../agenda/time";
import type { Said } from "./reading";

/** What a few words add to a date. "Next week Thursday at 3" has three parts, and no two parts may say the same thing. */
export interface Part {
  date?: Day;
  otherDate?: Day;
  weekday?: Weekday;
  /** A day that stands for its whole week, so that a weekday can choose another day in it. */
  week?: Day;
  /** Moves the day that the other parts name, as "a week on" does. */
  shift?: (day: Day) => Day;
  /** `isExact` is false if the hour could be before or after noon. */
  clock?: { hour: number; minute: number; isExact: boolean };
  minutes?: number;
  partOfDay?: string;
  repeat?: RepeatPattern;
  fromCompletion?: boolean;
  /** Gives a repeat's last day from its first. */
  lasts?: (first: Day) => Day;
  noDate?: true;
  /** The words belong to a date that Docket cannot keep, such as an hourly repeat. */
  unusable?: true;
  problem?: string;
  /**
   * What it takes to believe words that have other uses. They must end a `clause` or start the line, or `end` the line,
   * or have the `company` of another part. A lead-in such as "by" helps the first two.
   */
  needs?: "clause" | "end" | "company" | undefined;
}

/** Where a part stands. */
export interface Place extends Said {
  /** The words that lead in to the part, such as "due on", in lower case. */
  lead: string;
  written: string;
  before: string;
  after: string;
  /** What the earlier parts of the same date have said. */
  sofar: Part;
  /** A date without a year falls on or after this day. */
  earliest: Day;
}

/** One way of writing a part. The groups are given in lower case, and are empty if they did not match. */
export interface Form {
  pattern: RegExp;
  read: (groups: string[], place: Place) => Part | undefined;
}

/** A form matches whole words only, so that part of an address or a file name is never picked up. */
export function form(source: string, read: Form["read"]): Form {
  return { pattern: new RegExp(`(?:${source})(?=[,.;:!?)]*(?:\\s|$))`, "iy"), read };
}

/** Gives the number of a month's name, such as "Sept". */
export function parseMonth(name: string): number {
  return casual.parse(`1 ${name} 2000`)[0]?.start.get("month") ?? 0;
}

/** Gives the number of "21st" or "twenty-first", or 0 if no month has such a day in words. */
export function parseOrdinal(words: string): number {
  if (/^\d/.test(words)) return Number.parseInt(words);
  const [found] = casual.parse(`${words} of January 2000`);
  return (found?.index === 0 && found.start.get("day")) || 0;
}
