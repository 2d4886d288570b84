import { daysBetween, formatFullDate } from "@/lib/domain/agenda/days";
import type { Day } from "@/lib/domain/agenda/time";
import type { TimeOfDay } from "@/lib/domain/agenda/time-of-day";
import type { DateReading } from "@/lib/domain/dates/reading";

const NEAR_DAYS = ["Yesterday", "Today", "Tomorrow"];

/** What a date field holds. Both parts are null when it is empty. */
export interface DateValue {
  day: Day | null;
  time?: TimeOfDay | null | undefined;
}

export interface DateLimits {
  takesTime?: boolean | undefined;
  /** The field is about what has happened, so "fri" is the last Friday. */
  looksBack?: boolean | undefined;
  min?: Day | undefined;
  max?: Day | undefined;
}

/** What the text of a date field comes to: one value, or a problem, which may be that there are two. */
export interface DateMeaning {
  value?: DateValue;
  choices?: DateValue[];
  problem?: string;
}

/** Fits a reading to what its field can hold. Nothing that was typed is dropped without a word. */
export function fitReading(text: string, reading: DateReading, limits: DateLimits): DateMeaning {
  const { day, otherDay, time = null, repeat, problem } = reading;
  const { takesTime, min, max } = limits;
  const quoted = `“${text.trim()}”`;
  if (problem) return { problem: problem.includes(quoted) ? problem : `${quoted}: ${problem}` };
  if (repeat) return { problem: `${quoted} is a repeat. This takes one day.` };
  if (time && !takesTime) return { problem: `${quoted} has a time. This takes only a day.` };
  if (!day) return { value: { day: null, time: null } };

  const days = otherDay ? [day, otherDay] : [day];
  const choices = days
    .filter((one) => one >= (min ?? one) && one <= (max ?? one))
    .map((one) => ({ day: one, time }));
  if (choices.length === 0) {
    const limit =
      min && day < min ? `${formatFullDate(min)} or later` : `${formatFullDate(max ?? day)} or earlier`;
    return { problem: `${quoted} is ${formatFullDate(day)}. Choose ${limit}.` };
  }
  return choices.length > 1
    ? { choices, problem: `${quoted} can be two days. Choose one.` }
    : { value: choices[0] };
}

export function describeDateValue({ day, time }: DateValue): string {
  return day ? `${formatFullDate(day)}${time ? ` at ${time}` : ""}` : "No date";
}

/** Writes a value in words that read back as the same value, so that they can be edited. */
export function writeDateValue({ day, time }: DateValue, today: Day): string {
  if (!day) return "";
  const words = NEAR_DAYS[daysBetween(today, day) + 1] ?? formatFullDate(day).slice(4);
  return time ? `${words} ${time}` : words;
}
