import { addDays, type Day, DAY, secondsBetween } from "./time";

// The calendar, on plain dates alone. No zone has a say in any of it.

export const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"] as const;
export type Weekday = (typeof WEEKDAYS)[number];

/** An ISO week, such as `2027-W05`. */
export type Week = string;

export const FIRST_DAY = "0000-01-01";
export const LAST_DAY = "9999-12-31";

export function daysBetween(from: Day, to: Day): number {
  return secondsBetween(from, to) / DAY;
}

/** Both ends included. */
export function daysFrom(first: Day, last: Day): Day[] {
  return Array.from({ length: daysBetween(first, last) + 1 }, (_, index) => addDays(first, index));
}

export function weekdayOf(day: Day): Weekday {
  return WEEKDAYS[daysBetween(mondayOf(day), day)] ?? "mon";
}

export function mondayOf(day: Day): Day {
  return addDays(day, -((new Date(day).getUTCDay() + 6) % 7));
}

/** The day itself, if it is that weekday. */
export function comingWeekday(day: Day, weekday: Weekday): Day {
  return addDays(day, (WEEKDAYS.indexOf(weekday) - WEEKDAYS.indexOf(weekdayOf(day)) + 7) % 7);
}

export function monthDayOf(day: Day): number {
  return Number(day.slice(8));
}

/** A month that lacks the day gives its last. */
export function addMonths(day: Day, months: number, monthDay = monthDayOf(day)): Day {
  const date = new Date(day);
  date.setUTCMonth(date.getUTCMonth() + months + 1, 0);
  date.setUTCDate(Math.min(monthDay, date.getUTCDate()));
  return date.toISOString().slice(0, 10);
}

export function weekOf(day: Day): Week {
  const thursday = addDays(mondayOf(day), 3);
  const year = thursday.slice(0, 4);
  return `${year}-W${String(Math.floor(daysBetween(`${year}-01-01`, thursday) / 7) + 1).padStart(2, "0")}`;
}

export function spanOfWeek(week: Week): { from: Day; to: Day } {
  const from = addDays(mondayOf(`${week.slice(0, 4)}-01-04`), 7 * (Number(week.slice(6)) - 1));
  return { from, to: addDays(from, 6) };
}

export function isWeek(text: string): boolean {
  return /^[12]\d{3}-W[0-5]\d$/.test(text) && weekOf(spanOfWeek(text).from) === text;
}

/** Such as "Fri 5 Mar 2027", which nobody can misread. */
export function spellDay(day: Day): string {
  return new Date(day).toUTCString().slice(0, 16).replace(/, 0?/, " ");
}

export function ordinal(number: number): string {
  const isTeen = Math.floor(number / 10) % 10 === 1;
  return `${number}${(!isTeen && ["th", "st", "nd", "rd"][number % 10]) || "th"}`;
}
