import { accept, type Decision, refuseField } from "../decision";
import { formatCount } from "../text";
import { distinct } from "../values";
import {
  addMonths,
  weekdayOnOrAfter,
  daysBetween,
  mondayOfWeek,
  getDayOfMonth,
  formatFullDate,
  weekdayOf,
  formatOrdinal,
  type Weekday,
  WEEKDAYS,
} from "./days";
import { addDays, type Day, earlierTime, isDay } from "./time";

export const MAX_REPEAT_INTERVAL = 999;
export const REPEAT_UNITS = ["day", "week", "month", "year"] as const;
export const REPEAT_FROM_OPTIONS = ["schedule", "completion"] as const;
export const MISSED_REPEAT_OPTIONS = ["carry", "lapse"] as const;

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
  /** Missed occurrences are still owed (carry), or are passed over (lapse). */
  missed: (typeof MISSED_REPEAT_OPTIONS)[number];
  /** Carried occurrences are owed as one, so that one tick catches up. */
  missedAsOne?: boolean | undefined;
}

const POSITION_WORDS = ["first", "second", "third", "fourth", "fifth"];
export const WEEKDAY_NAMES = {
  mon: "Monday",
  tue: "Tuesday",
  wed: "Wednesday",
  thu: "Thursday",
  fri: "Friday",
  sat: "Saturday",
  sun: "Sunday",
};
const NAMED_WEEKDAY_SETS: Record<string, string> = {
  "mon tue wed thu fri": "working day",
  "sat sun": "weekend day",
  "mon tue wed thu fri sat sun": "day",
};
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
  if (rhythm.positions ?? rhythm.monthDays) return checkDaysOfMonth(rhythm);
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

function checkDaysOfMonth<R extends RepeatPattern>(rhythm: R): Decision<R> {
  const { unit, weekdays, monthDay, monthDays, positions } = rhythm;
  const field = positions ? "repeat.positions" : "repeat.monthDays";
  if (!isMonthlyOrYearly(rhythm))
    return refuseField(field, `A repeat by the ${unit} has no day of the month.`, 'Use the unit "month".');
  if ((positions ?? monthDays)?.length === 0)
    return refuseField(field, "A repeat on no day never occurs.", "Name one, or leave them out.");
  if (monthDay !== undefined || (monthDays && (positions ?? weekdays)))
    return refuseField(
      field,
      "Its days are given in two ways.",
      "Give only one of monthDay, monthDays, or weekdays with positions.",
    );
  if (!positions) return accept({ ...rhythm, monthDays: monthDays?.toSorted((a, b) => a - b) });
  if (!weekdays)
    return refuseField(field, "A position counts weekdays, and none is named.", "Name them in weekdays.");
  const most = 4 * weekdays.length + 1;
  if (positions.some((position) => position === 0 || Math.abs(position) > most))
    return refuseField(
      field,
      `A position is from 1 to ${most}, or from -1 to -${most} to count from the end.`,
      "Use 1 for the first, and -1 for the last.",
    );
  return accept({ ...rhythm, weekdays: WEEKDAYS.filter((day) => weekdays.includes(day)) });
}

/** Returns the days on which a pattern with `monthDays` or `positions` falls in the month of `day`, in order. */
function daysInMonthOf({ monthDays, positions = [], weekdays = [] }: RepeatPattern, day: Day): Day[] {
  const start = WEEKDAYS.indexOf(weekdayOf(addMonths(day, 0, 1)));
  const fitting = Array.from(
    { length: getDayOfMonth(addMonths(day, 0, 31)) },
    (_, index) => index + 1,
  ).filter((date) => weekdays.some((weekday) => weekday === WEEKDAYS[(start + date - 1) % 7]));
  const dates =
    monthDays ?? positions.flatMap((position) => fitting.at(position > 0 ? position - 1 : position) ?? []);
  return dates.map((date) => addMonths(day, 0, date)).sort();
}

/** Returns the pattern that follows when the occurrence on `from` moves to `to`, and takes all later ones with it. */
export function moveRepeatPattern<R extends RepeatPattern>(rhythm: R, from: Day, to: Day): R {
  const { weekdays, monthDays, positions } = rhythm;
  if (firstDayMatchingRepeat(rhythm, to) === to) return rhythm;
  if (monthDays) {
    const others = monthDays.filter((date) => addMonths(from, 0, date) !== from);
    return { ...rhythm, monthDays: distinct([...others, getDayOfMonth(to)]) };
  }
  if (positions) {
    const nth = Math.ceil(getDayOfMonth(to) / 7);
    const isLast = addDays(to, 7) > addMonths(to, 0, 31) && (nth === 5 || positions.includes(-1));
    const others =
      weekdays?.length === 1
        ? positions.filter((one) => !daysInMonthOf({ ...rhythm, positions: [one] }, from).includes(from))
        : [];
    return { ...rhythm, weekdays: [weekdayOf(to)], positions: distinct([...others, isLast ? -1 : nth]) };
  }
  return weekdays
    ? { ...rhythm, weekdays: [...weekdays.filter((day) => day !== weekdayOf(from)), weekdayOf(to)] }
    : rhythm;
}

export function isMonthlyOrYearly({ unit }: RepeatPattern): boolean {
  return unit === "month" || unit === "year";
}

/** Three missed weeks of watering the plants are one job, but three months of rent are three. */
export function isUsuallyMissedAsOne(rhythm: RepeatPattern): boolean {
  return !isMonthlyOrYearly(rhythm);
}

export function owesEachOccurrence({ missed, missedAsOne }: TaskRepeat): boolean {
  return missed === "carry" && !missedAsOne;
}

/** Sets a monthly or yearly pattern's day of the month from its first date, unless the pattern already has one. */
export function anchorToMonthDay<R extends RepeatPattern>(rhythm: R, first: Day): R {
  return isMonthlyOrYearly(rhythm) && !rhythm.positions && !rhythm.monthDays
    ? { ...rhythm, monthDay: rhythm.monthDay ?? getDayOfMonth(first) }
    : rhythm;
}

/**
 * Returns the first date, on or after `day`, that falls on one of the pattern's weekdays or on its day of the month.
 */
export function firstDayMatchingRepeat(rhythm: RepeatPattern, day: Day): Day {
  const { weekdays, monthDay, monthDays, positions } = rhythm;
  if (positions ?? monthDays)
    return nextOccurrenceAfter({ ...rhythm, every: 1, unit: "month" }, addDays(day, -1));
  const candidates = weekdays?.map((weekday) => weekdayOnOrAfter(day, weekday)) ?? [
    addMonths(day, 0, monthDay),
    addMonths(day, 1, monthDay),
  ];
  return candidates.sort().find((candidate) => candidate >= day) ?? day;
}

/** Returns the pattern's next day, even if that is after its end. */
export function nextOccurrenceAfter(rhythm: RepeatPattern, occurrence: Day): Day {
  const { weekdays, monthDay, monthDays, positions } = rhythm;
  if (positions ?? monthDays) {
    // A month can have no such day, as with the fifth Friday.
    let month = occurrence;
    for (; isDay(month); month = addRepeatIntervals(rhythm, month, 1)) {
      const next = daysInMonthOf(rhythm, month).find((day) => day > occurrence);
      if (next) return next;
    }
    return month;
  }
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
  for (let back = rhythm.every * MAX_DAYS_PER_UNIT[rhythm.unit]; ; back *= 2) {
    const isAll = back >= daysBetween(first, day);
    const last = occurrencesBetween(rhythm, first, isAll ? first : addDays(day, -back), day).at(-1);
    if (last !== undefined || isAll) return last ?? first;
  }
}

export function occurrencesBetween(rhythm: RepeatPattern, first: Day, from: Day, to: Day): Day[] {
  const days: Day[] = [];
  for (
    let day = occurrenceOnOrAfter(rhythm, first, from);
    isDay(day) && day <= earlierTime(to, rhythm.until ?? to);
    day = nextOccurrenceAfter(anchorToMonthDay(rhythm, first), day)
  )
    days.push(day);
  return days;
}

export function formatRepeat(rhythm: RepeatPattern & Partial<TaskRepeat>): string {
  const { every, unit, from, until } = rhythm;
  const on = formatRepeatDays(rhythm);
  return [
    `Every ${every === 1 ? unit : formatCount(every, unit)}`,
    on && `on ${on}`,
    from === "completion" && "after it is done",
    until && `until ${formatFullDate(until)}`,
  ]
    .filter(Boolean)
    .join(" ");
}

function formatRepeatDays({ unit, weekdays, monthDay, monthDays, positions }: RepeatPattern) {
  const all = new Intl.ListFormat("en-GB");
  const ofMonth = unit === "year" ? " of its month" : "";
  if (monthDays)
    return `the ${all.format(monthDays.map((date) => (date === 31 ? "last day" : formatOrdinal(date))))}${ofMonth}`;
  if (positions && weekdays) {
    const days =
      NAMED_WEEKDAY_SETS[weekdays.join(" ")] ?? weekdays.map((day) => WEEKDAY_NAMES[day]).join(" or ");
    return `the ${all.format(positions.map(formatPosition))} ${days}${ofMonth}`;
  }
  if (weekdays) return weekdays.map((day) => WEEKDAY_NAMES[day].slice(0, 3)).join(", ");
  return unit === "month" && monthDay ? `the ${formatOrdinal(monthDay)}` : undefined;
}

function formatPosition(position: number): string {
  if (position === -1) return "last";
  const nth = POSITION_WORDS[Math.abs(position) - 1] ?? formatOrdinal(Math.abs(position));
  return position > 0 ? nth : `${nth} last`;
}

function addRepeatIntervals(rhythm: RepeatPattern, day: Day, rounds: number): Day {
  const steps = rounds * rhythm.every;
  return isMonthlyOrYearly(rhythm)
    ? addMonths(day, rhythm.unit === "year" ? 12 * steps : steps, rhythm.monthDay)
    : addDays(day, steps * MAX_DAYS_PER_UNIT[rhythm.unit]);
}
