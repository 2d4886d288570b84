import type { TaskRepeat } from "../agenda/repeat";
import type { Day, Instant } from "../agenda/time";

/** When and where some words were said. */
export interface Said {
  today: Day;
  timeZone: string;
  /** The moment, if it is known. "In 2 hours" needs it, and with it a time that has passed means tomorrow. */
  now?: Instant | undefined;
  /** The words are about what has happened, so "Friday" and "the 5th" are the last ones. */
  looksBack?: boolean | undefined;
}

/** What the words of a date mean. */
export interface DateReading {
  /** The likelier day. With a repeat, it is the first occurrence. */
  day?: Day;
  /** The second reading of words that have two, such as 3/4. */
  otherDay?: Day;
  /** The time of day, as "15:00". */
  time?: string;
  /** How long it lasts, if the words give an end, as in "3-4pm". */
  minutes?: number;
  repeat?: TaskRepeat;
  /** Why the words cannot be used, such as a date that does not exist. */
  problem?: string;
}

/** A reading, with its words and their place in the text. */
export type FoundDate = DateReading & {
  text: string;
  at: number;
  /** The words give a time and no day, so `day` is only the next one that has this time. */
  isTimeOnly?: true;
};
