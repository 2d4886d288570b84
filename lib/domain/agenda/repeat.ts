import { accept, type Decision, refuseField } from "../decision";
import { formatCount } from "../text";
import {
  addMonths,
  weekdayOnOrAfter,
  daysBetween,
  mondayOfWeek,
  getDayOfMonth,
  formatOrdinal,
  type Weekday,
  WEEKDAYS,
} from "./days";
import { addDays, type Day, isDay } from "./time";

export const REPEAT_UNITS = ["day", "week", "month", "year"] as const;
export const REPEAT_FROM_OPTIONS = ["schedule", "completion"] as const;
export const MISSED_REPEAT_OPTIONS = ["carry", "lapse", "merge"] as const;

export interface RepeatPattern {
  every: number;
  unit: (typeof REPEAT_UNITS)[number];
  weekdays?: Weekday[] | undefined;
  /** The day of the month to repeat on. A shorter month uses its last day, and later months return to this day. */
  monthDay?: number | undefined;
  /** Several days of the month, in place of `monthDay`. */
  monthDays?: number[] | undefined;
  /** Which of the month's days that fall on `weekdays` to repeat on: 1 is the first, and -1 the last. */
  positions?: number[] | undefined;
  /** The last day on which it can occur. */
  until?: Day | undefined;
}

export interface TaskRepeat extends RepeatPattern {
  from: (typeof REPEAT_FROM_OPTIONS)[number];
  /** Missed occurrences are each owed (carry), are passed over (lapse), or are owed as one (merge). */
  missed: (typeof MISSED_REPEAT_OPTIONS)[number];
}

const MAX_DAYS_PER_UNIT = { day: 1, week: 7, month: 31, year: 366 };

/** Refuses a repeat pattern that could never occur, and returns any other in normalised form. */
export function checkRepeatPattern<R extends RepeatPattern>(rhythm: R): Decision<R> {
  const { every, unit, weekdays, monthDay } = rhythm;
  if (weekdays?.length === 0)
    return refuseField(
      "repeat.weekdays",
      "A repeat on no weekday never occurs.",
      "Name one, or leave them out.",
    );
  if (weekdays && unit !== "week" && !(unit === "day" && every === 1))
    return refuseField(
      "repeat.weekdays",
      `A repeat by the ${unit} does not fall on set weekdays.`,
      'Use the unit "week".',
    );
  if (monthDay !== undefined && !isMonthlyOrYearly(rhythm))
    return refuseField(
      "repeat.monthDay",
      `A repeat by the ${unit} has no day of the month.`,
      'Use the unit "month".',
    );
  return accept(
    weekdays
      ? { ...rhythm, unit: "week", weekdays: WEEKDAYS.filter((day) => weekdays.includes(day)) }
      : rhythm,
  );
}

export function isMonthlyOrYearly({ unit }: RepeatPattern): boolean {
  return unit === "month" || unit === "year";
}

/** Three missed weeks of watering the plants are one job, but three months of rent are three. */
export function defaultMissedOption(rhythm: RepeatPattern): TaskRepeat["missed"] {
  return isMonthlyOrYearly(rhythm) ? "carry" : "merge";
}

/** Sets a monthly or yearly pattern's day of the month from its first date, unless the pattern already has one. */
export function anchorToMonthDay<R extends RepeatPattern>(rhythm: R, first: Day): R {
  return isMonthlyOrYearly(rhythm)
    ? { ...rhythm, monthDay: rhythm.monthDay ?? getDayOfMonth(first) }
    : rhythm;
}

/**
 * Returns the first date, on or after `day`, that falls on one of the pattern's weekdays or on its day of the month.
 */
export function firstDayMatchingRepeat({ weekdays, monthDay }: RepeatPattern, day: Day): Day {
  const candidates = weekdays?.map((weekday) => weekdayOnOrAfter(day, weekday)) ?? [
    addMonths(day, 0, monthDay),
    addMonths(day, 1, monthDay),
  ];
  return candidates.sort().find((candidate) => candidate >= day) ?? day;
}

export function nextOccurrenceAfter(rhythm: RepeatPattern, occurrence: Day): Day {
  const { weekdays, monthDay } = rhythm;
  // The first occurrence may not match the pattern. In that case the next one is the nearest day that does.
  const soon = firstDayMatchingRepeat(rhythm, addDays(occurrence, 1));
  if (weekdays)
    return mondayOfWeek(soon) === mondayOfWeek(occurrence) ? soon : addDays(soon, 7 * (rhythm.every - 1));
  if (rhythm.unit === "month" && addMonths(occurrence, 0, monthDay) > occurrence) return soon;
  return addRepeatIntervals(rhythm, occurrence, 1);
}

/** Returns the first occurrence of a repeat that is on or after `day`. */
export function occurrenceOnOrAfter(rhythm: RepeatPattern, first: Day, day: Day): Day {
  // Skip most of the intervals in one step, because the first occurrence may be centuries ago.
  const rounds = Math.floor(daysBetween(first, day) / (rhythm.every * MAX_DAYS_PER_UNIT[rhythm.unit])) - 1;
  const steady = anchorToMonthDay(rhythm, first);
  let occurrence = rounds > 0 ? addRepeatIntervals(steady, first, rounds) : first;
  while (isDay(occurrence) && occurrence < day) occurrence = nextOccurrenceAfter(steady, occurrence);
  return occurrence;
}

/** Returns the last occurrence of a repeat that is on or before `day`, or its first occurrence if there is none. */
export function occurrenceOnOrBefore(rhythm: RepeatPattern, first: Day, day: Day): Day {
  const round = Math.min(rhythm.every * MAX_DAYS_PER_UNIT[rhythm.unit], daysBetween(first, day));
  return occurrencesBetween(rhythm, first, addDays(day, -round), day).at(-1) ?? first;
}

export function occurrencesBetween(rhythm: RepeatPattern, first: Day, from: Day, to: Day): Day[] {
  const days: Day[] = [];
  for (
    let day = occurrenceOnOrAfter(rhythm, first, from);
    isDay(day) && day <= to;
    day = nextOccurrenceAfter(anchorToMonthDay(rhythm, first), day)
  )
    days.push(day);
  return days;
}

/** Returns a repeating task's next due date, once the current occurrence has been completed or skipped. */
export function nextRepeatDueDate(repeat: TaskRepeat, dueOn: Day, doneOn: Day): Day {
  if (repeat.from === "completion") return nextOccurrenceAfter(repeat, doneOn);
  // Completing a lapsing repeat late also covers the missed occurrences, so the next one is after the day it was done.
  return repeat.missed === "lapse" && doneOn > dueOn
    ? occurrenceOnOrAfter(repeat, dueOn, addDays(doneOn, 1))
    : nextOccurrenceAfter(repeat, dueOn);
}

export function formatRepeat({
  every,
  unit,
  weekdays,
  monthDay,
  from,
}: RepeatPattern & Partial<TaskRepeat>): string {
  const days = weekdays?.map((day) => day.replace(/^./, (first) => first.toUpperCase())).join(", ");
  const on = days ?? (unit === "month" && monthDay && `the ${formatOrdinal(monthDay)}`);
  return [
    `Every ${every === 1 ? unit : formatCount(every, unit)}`,
    on && `on ${on}`,
    from === "completion" && "after it is done",
  ]
    .filter(Boolean)
    .join(" ");
}

function addRepeatIntervals(rhythm: RepeatPattern, day: Day, rounds: number): Day {
  const steps = rounds * rhythm.every;
  return isMonthlyOrYearly(rhythm)
    ? addMonths(day, rhythm.unit === "year" ? 12 * steps : steps, rhythm.monthDay)
    : addDays(day, steps * MAX_DAYS_PER_UNIT[rhythm.unit]);
}
