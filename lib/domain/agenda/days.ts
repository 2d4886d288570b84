import { addDays, type Day, DAY_SECONDS, secondsBetween } from "./time";

// Calendar arithmetic on plain dates. No function in this file depends on a time zone.

export const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"] as const;
export type Weekday = (typeof WEEKDAYS)[number];

/** An ISO week, such as `2027-W05`. */
export type IsoWeek = string;

export const MIN_DATE = "0000-01-01";
export const MAX_DATE = "9999-12-31";

export function daysBetween(from: Day, to: Day): number {
  return secondsBetween(from, to) / DAY_SECONDS;
}

/** Lists every day from `first` to `last`, including both. */
export function listDaysInRange(first: Day, last: Day): Day[] {
  return Array.from({ length: daysBetween(first, last) + 1 }, (_, index) => addDays(first, index));
}

export function weekdayOf(day: Day): Weekday {
  return WEEKDAYS[daysBetween(mondayOfWeek(day), day)] ?? "mon";
}

export function mondayOfWeek(day: Day): Day {
  return addDays(day, -((new Date(day).getUTCDay() + 6) % 7));
}

/** Returns the next day that falls on the given weekday, which may be `day` itself. */
export function weekdayOnOrAfter(day: Day, weekday: Weekday): Day {
  return addDays(day, (WEEKDAYS.indexOf(weekday) - WEEKDAYS.indexOf(weekdayOf(day)) + 7) % 7);
}

export function getDayOfMonth(day: Day): number {
  return Number(day.slice(8));
}

/** Adds months to a date. If the resulting month is too short for that day, its last day is used. */
export function addMonths(day: Day, months: number, monthDay = getDayOfMonth(day)): Day {
  const date = new Date(day);
  date.setUTCMonth(date.getUTCMonth() + months + 1, 0);
  date.setUTCDate(Math.min(monthDay, date.getUTCDate()));
  return date.toISOString().slice(0, 10);
}

export function toIsoWeek(day: Day): IsoWeek {
  const thursday = addDays(mondayOfWeek(day), 3);
  const year = thursday.slice(0, 4);
  return `${year}-W${String(Math.floor(daysBetween(`${year}-01-01`, thursday) / 7) + 1).padStart(2, "0")}`;
}

export function weekDateRange(week: IsoWeek): { from: Day; to: Day } {
  const from = addDays(mondayOfWeek(`${week.slice(0, 4)}-01-04`), 7 * (Number(week.slice(6)) - 1));
  return { from, to: addDays(from, 6) };
}

export function isIsoWeek(text: string): boolean {
  return /^[12]\d{3}-W[0-5]\d$/.test(text) && toIsoWeek(weekDateRange(text).from) === text;
}

/** Formats a date as "Fri 5 Mar 2027", so that the day and the month cannot be confused. */
export function formatFullDate(day: Day): string {
  return new Date(day).toUTCString().slice(0, 16).replace(/, 0?/, " ");
}

export function formatOrdinal(number: number): string {
  const isTeen = Math.floor(number / 10) % 10 === 1;
  return `${number}${(!isTeen && ["th", "st", "nd", "rd"][number % 10]) || "th"}`;
}
