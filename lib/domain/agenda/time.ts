/** A point in time, as ISO 8601 in UTC with milliseconds, so that instants compare and sort correctly as text. */
export type Instant = string;
/** A plain date (`2027-03-31`) in the owner's time zone. */
export type Day = string;

/** Either a plain date or a point in time. */
export type DayOrInstant = string;

export interface NowAndToday {
  now: Instant;
  today: Day;
}

export const MINUTE_SECONDS = 60;
export const HOUR_SECONDS = 60 * MINUTE_SECONDS;
export const DAY_SECONDS = 24 * HOUR_SECONDS;

export function addSeconds(instant: Instant, seconds: number): Instant {
  return new Date(Date.parse(instant) + seconds * 1000).toISOString();
}

export function secondsBetween(from: Instant, to: Instant): number {
  return (Date.parse(to) - Date.parse(from)) / 1000;
}

export function earlierTime(a: Instant, b: Instant): Instant {
  return a < b ? a : b;
}

export function laterTime(a: DayOrInstant, b: DayOrInstant): DayOrInstant {
  return a > b ? a : b;
}

export function addDays(day: Day, days: number): Day {
  return addSeconds(`${day}T00:00:00Z`, days * DAY_SECONDS).slice(0, 10);
}

// Date formatters are cached by time zone, because building one costs more than the rest of a request.
const dateFormatters = new Map<string, Intl.DateTimeFormat>();
// The last result is cached too, because formatting is slow and every request needs today's date.
let lastDayLookup = { timeZone: "", second: NaN, day: "" };

export function dayInTimeZone(timeZone: string, instant: Instant): Day {
  const second = Math.floor(Date.parse(instant) / 1000);
  if (second === lastDayLookup.second && timeZone === lastDayLookup.timeZone) return lastDayLookup.day;
  const calendar =
    dateFormatters.get(timeZone) ??
    new Intl.DateTimeFormat("en-US", { timeZone, year: "numeric", month: "2-digit", day: "2-digit" });
  dateFormatters.set(timeZone, calendar);
  const day = calendar
    .format(second * 1000)
    .replace(/^(\d+)\/(\d+)\/(\d+)$/, "$3-$1-$2")
    .padStart(10, "0");
  lastDayLookup = { timeZone, second, day };
  return day;
}

/**
 * Returns the first instant of a day in a time zone. It searches instead of subtracting an offset, because a change to
 * daylight saving time can skip midnight.
 */
export function startOfDay(timeZone: string, day: Day): Instant {
  let instant = addSeconds(`${day}T00:00:00Z`, -15 * HOUR_SECONDS);
  for (let tries = 0; tries < 120 && dayInTimeZone(timeZone, instant) < day; tries++)
    instant = addSeconds(instant, 15 * MINUTE_SECONDS);
  return instant;
}

export function isTimeZone(name: string): boolean {
  try {
    new Intl.DateTimeFormat("en-US", { timeZone: name });
    return true;
  } catch {
    return false;
  }
}

export function isDay(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) && addDays(text, 0) === text;
}

/** Returns the local date of an instant. A plain date is returned unchanged. */
export function toLocalDay(timeZone: string, time: DayOrInstant): Day {
  return isDay(time) ? time : dayInTimeZone(timeZone, time);
}
