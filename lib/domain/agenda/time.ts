/** ISO 8601 in UTC with milliseconds, so that instants compare and sort as text. */
export type Instant = string;
/** A plain date (`2027-03-31`) in the owner's time zone. */
export type Day = string;

/** A day, or an instant. */
export type Time = string;

export interface Moment {
  now: Instant;
  today: Day;
}

export const MINUTE = 60;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function addSeconds(instant: Instant, seconds: number): Instant {
  return new Date(Date.parse(instant) + seconds * 1000).toISOString();
}

export function secondsBetween(from: Instant, to: Instant): number {
  return (Date.parse(to) - Date.parse(from)) / 1000;
}

export function earliest(a: Instant, b: Instant): Instant {
  return a < b ? a : b;
}

export function latest(a: Time, b: Time): Time {
  return a > b ? a : b;
}

export function addDays(day: Day, days: number): Day {
  return addSeconds(`${day}T00:00:00Z`, days * DAY).slice(0, 10);
}

// Building a formatter costs more than the rest of a request.
const calendars = new Map<string, Intl.DateTimeFormat>();
// Using one is not cheap either, and every request asks what day it is.
let lastAsked = { timeZone: "", second: NaN, day: "" };

export function dayIn(timeZone: string, instant: Instant): Day {
  const second = Math.floor(Date.parse(instant) / 1000);
  if (second === lastAsked.second && timeZone === lastAsked.timeZone) return lastAsked.day;
  const calendar =
    calendars.get(timeZone) ??
    new Intl.DateTimeFormat("en-US", { timeZone, year: "numeric", month: "2-digit", day: "2-digit" });
  calendars.set(timeZone, calendar);
  const day = calendar
    .format(second * 1000)
    .replace(/^(\d+)\/(\d+)\/(\d+)$/, "$3-$1-$2")
    .padStart(10, "0");
  lastAsked = { timeZone, second, day };
  return day;
}

/** Searches instead of subtracting an offset, since clocks can skip midnight itself. */
export function startOfDay(timeZone: string, day: Day): Instant {
  let instant = addSeconds(`${day}T00:00:00Z`, -15 * HOUR);
  for (let tries = 0; tries < 120 && dayIn(timeZone, instant) < day; tries++)
    instant = addSeconds(instant, 15 * MINUTE);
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

/** The day of an instant; a day is its own. */
export function dayOfTime(timeZone: string, time: Time): Day {
  return isDay(time) ? time : dayIn(timeZone, time);
}
