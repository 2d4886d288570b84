import fc from "fast-check";
import { sampleOrSoak } from "./sweep";

// A calendar made by counting, without Date or any of Docket's rules, to hold those rules against.

export interface CalendarDay {
  day: string;
  index: number;
  year: number;
  month: number;
  date: number;
  monthLength: number;
  weekday: (typeof NAMES)[number];
  /** Whole weeks since the first Monday. */
  weeks: number;
  isoWeek: string;
}

export interface ReferenceRepeatRule {
  every: number;
  unit: "day" | "week" | "month" | "year";
  weekdays?: CalendarDay["weekday"][] | undefined;
}

const NAMES = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"] as const;
const two = (number: number) => String(number).padStart(2, "0");

/** From Monday 1 January 2018, to past 2100, which is no leap year. */
export const CALENDAR_DAYS: CalendarDay[] = [];
for (let year = 2018, week = 0; year <= 2130; year++, week = 0) {
  const february = year % 4 === 0 && year !== 2100 ? 29 : 28;
  for (const [months, monthLength] of [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31].entries())
    for (let date = 1; date <= monthLength; date++) {
      const [index, month] = [CALENDAR_DAYS.length, months + 1];
      const weekday = NAMES[index % 7]!;
      // A week belongs to the year of its Thursday.
      const isoWeek = weekday === "thu" ? `${year}-W${two(++week)}` : "";
      const day = `${year}-${two(month)}-${two(date)}`;
      CALENDAR_DAYS.push({
        day,
        index,
        year,
        month,
        date,
        monthLength,
        weekday,
        weeks: Math.floor(index / 7),
        isoWeek,
      });
    }
}
for (const page of CALENDAR_DAYS) page.isoWeek = CALENDAR_DAYS[page.weeks * 7 + 3]?.isoWeek ?? "";

const BY_DAY = new Map(CALENDAR_DAYS.map((page) => [page.day, page]));
export const getCalendarDay = (day: string) => BY_DAY.get(day)!;
export const plusDays = (day: string, days: number) => CALENDAR_DAYS[getCalendarDay(day).index + days]!.day;

/** Whether a series that starts on `first` has an occurrence on `day`. */
export function seriesFallsOn(
  { every, unit, weekdays }: ReferenceRepeatRule,
  first: string,
  day: string,
): boolean {
  const [a, b] = [getCalendarDay(first), getCalendarDay(day)];
  if (b.index < a.index) return false;
  if (unit === "day") return (b.index - a.index) % every === 0;
  if (unit === "week")
    return (b.weeks - a.weeks) % every === 0 && (weekdays ?? [a.weekday]).includes(b.weekday);
  const months = (b.year - a.year) * 12 + b.month - a.month;
  return months % (unit === "year" ? 12 * every : every) === 0 && b.date === Math.min(a.date, b.monthLength);
}

/** Turns the pages from `day` until one fits. */
export function firstOccurrenceFrom(rule: ReferenceRepeatRule, first: string, day: string): string {
  let found = day;
  while (!seriesFallsOn(rule, first, found)) found = plusDays(found, 1);
  return found;
}

export const FAST_CHECK_OPTIONS = {
  seed: Number(process.env.SEED ?? 4870),
  numRuns: Number(process.env.RUNS ?? sampleOrSoak({ sample: 100, soak: 300 })),
};

const USED = CALENDAR_DAYS.slice(30, getCalendarDay("2104-12-31").index);
const among = (pages: CalendarDay[]) => fc.noBias(fc.nat(pages.length - 1)).map((index) => pages[index]!);

/** Ends of months and years come up far more often than by chance. */
export const anyCalendarDay = fc.oneof(
  among(USED),
  among(USED.filter(({ date }) => date >= 28)),
  among(USED.filter(({ day }) => /02-29|12-3.|01-0[1-3]$/.test(day.slice(5)))),
);

export const anyRepeatSeries = fc
  .tuple(
    anyCalendarDay,
    fc.integer({ min: 1, max: 4 }),
    fc.constantFrom("day", "week", "month", "year"),
    fc.subarray([...NAMES]),
  )
  .map(([first, every, unit, days]): { rule: ReferenceRepeatRule; first: string } => ({
    first: first.day,
    rule:
      unit === "week" && days.length > 0
        ? { every, unit, weekdays: NAMES.filter((name) => name === first.weekday || days.includes(name)) }
        : { every, unit },
  }));
