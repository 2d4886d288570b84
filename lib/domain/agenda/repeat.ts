import { accept, type Decision, refuseField } from "../decision";
import { counted } from "../text";
import {
  addMonths,
  comingWeekday,
  daysBetween,
  mondayOf,
  monthDayOf,
  ordinal,
  type Weekday,
  WEEKDAYS,
} from "./days";
import { addDays, type Day, isDay } from "./time";

export const REPEAT_UNITS = ["day", "week", "month", "year"] as const;
export const REPEAT_FROM = ["schedule", "completion"] as const;
export const REPEAT_MISSED = ["carry", "lapse"] as const;

export interface Rhythm {
  every: number;
  unit: (typeof REPEAT_UNITS)[number];
  weekdays?: Weekday[] | undefined;
  /** The anchor, which a short month does not move. */
  monthDay?: number | undefined;
}

export interface Repeat extends Rhythm {
  from: (typeof REPEAT_FROM)[number];
  missed: (typeof REPEAT_MISSED)[number];
}

const LONGEST_DAYS = { day: 1, week: 7, month: 31, year: 366 };

/** Refuses a rhythm that could not occur, and gives the others in one spelling. */
export function checkRhythm<R extends Rhythm>(rhythm: R): Decision<R> {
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
  if (monthDay !== undefined && !isByMonths(rhythm))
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

export function isByMonths({ unit }: Rhythm): boolean {
  return unit === "month" || unit === "year";
}

/** Remembers the day of the month on which it starts. */
export function anchored<R extends Rhythm>(rhythm: R, first: Day): R {
  return isByMonths(rhythm) ? { ...rhythm, monthDay: rhythm.monthDay ?? monthDayOf(first) } : rhythm;
}

/** The first day, from this one on, that has the rhythm's weekday or day of the month. */
export function firstFitting({ weekdays, monthDay }: Rhythm, day: Day): Day {
  const candidates = weekdays?.map((weekday) => comingWeekday(day, weekday)) ?? [
    addMonths(day, 0, monthDay),
    addMonths(day, 1, monthDay),
  ];
  return candidates.sort().find((candidate) => candidate >= day) ?? day;
}

export function nextAfter(rhythm: Rhythm, occurrence: Day): Day {
  const { weekdays, monthDay } = rhythm;
  // A first occurrence can be off the rhythm, which then takes over at its next chance.
  const soon = firstFitting(rhythm, addDays(occurrence, 1));
  if (weekdays) return mondayOf(soon) === mondayOf(occurrence) ? soon : addDays(soon, 7 * (rhythm.every - 1));
  if (rhythm.unit === "month" && addMonths(occurrence, 0, monthDay) > occurrence) return soon;
  return afterRounds(rhythm, occurrence, 1);
}

/** The first occurrence that is not before `day`. */
export function occurrenceFrom(rhythm: Rhythm, first: Day, day: Day): Day {
  // Most of the way in one stride, since the first can be centuries back.
  const rounds = Math.floor(daysBetween(first, day) / (rhythm.every * LONGEST_DAYS[rhythm.unit])) - 1;
  const steady = anchored(rhythm, first);
  let occurrence = rounds > 0 ? afterRounds(steady, first, rounds) : first;
  while (isDay(occurrence) && occurrence < day) occurrence = nextAfter(steady, occurrence);
  return occurrence;
}

/** The last occurrence that is not after `day`, or else the first. */
export function occurrenceUpTo(rhythm: Rhythm, first: Day, day: Day): Day {
  const round = Math.min(rhythm.every * LONGEST_DAYS[rhythm.unit], daysBetween(first, day));
  return occurrencesBetween(rhythm, first, addDays(day, -round), day).at(-1) ?? first;
}

export function occurrencesBetween(rhythm: Rhythm, first: Day, from: Day, to: Day): Day[] {
  const days: Day[] = [];
  for (
    let day = occurrenceFrom(rhythm, first, from);
    isDay(day) && day <= to;
    day = nextAfter(anchored(rhythm, first), day)
  )
    days.push(day);
  return days;
}

/** Where a repeat stands once its occurrence has been done on a day, or skipped. */
export function dueAfter(repeat: Repeat, dueOn: Day, doneOn: Day): Day {
  if (repeat.from === "completion") return nextAfter(repeat, doneOn);
  // Done late, a lapsing repeat stands for those that were missed, and the next is still to come.
  return repeat.missed === "lapse" && doneOn > dueOn
    ? occurrenceFrom(repeat, dueOn, addDays(doneOn, 1))
    : nextAfter(repeat, dueOn);
}

export function spellRepeat({ every, unit, weekdays, monthDay, from }: Rhythm & Partial<Repeat>): string {
  const days = weekdays?.map((day) => day.replace(/^./, (first) => first.toUpperCase())).join(", ");
  const on = days ?? (unit === "month" && monthDay && `the ${ordinal(monthDay)}`);
  return [
    `Every ${every === 1 ? unit : counted(every, unit)}`,
    on && `on ${on}`,
    from === "completion" && "after it is done",
  ]
    .filter(Boolean)
    .join(" ");
}

function afterRounds(rhythm: Rhythm, day: Day, rounds: number): Day {
  const steps = rounds * rhythm.every;
  return isByMonths(rhythm)
    ? addMonths(day, rhythm.unit === "year" ? 12 * steps : steps, rhythm.monthDay)
    : addDays(day, steps * LONGEST_DAYS[rhythm.unit]);
}
