import { addSeconds, type Day, DAY_SECONDS, dayInTimeZone, type Instant, secondsBetween } from "./time";

/** A time of day in the owner's time zone, such as `09:30`. */
export type TimeOfDay = string;

const DAY_MINUTES = 24 * 60;
export const MAX_DURATION_MINUTES = 7 * DAY_MINUTES;

const timeFormatters = new Map<string, Intl.DateTimeFormat>();

export function toTimeOfDay(timeZone: string, instant: Instant): TimeOfDay {
  const clock =
    timeFormatters.get(timeZone) ?? new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "short" });
  timeFormatters.set(timeZone, clock);
  return clock.format(Date.parse(instant));
}

/**
 * Converts a local date and time to an instant. When the clocks go back, a repeated time means its first occurrence.
 * When they go forward, a skipped time moves forward by the same amount.
 */
export function localTimeToInstant(timeZone: string, day: Day, clock: TimeOfDay): Instant {
  const wall = `${day}T${clock}:00.000Z`;
  const wallAt = (instant: Instant) =>
    `${dayInTimeZone(timeZone, instant)}T${toTimeOfDay(timeZone, instant)}:00.000Z`;
  const withOffsetAt = (instant: Instant) => addSeconds(wall, secondsBetween(wallAt(instant), instant));
  const [before, after] = [
    withOffsetAt(addSeconds(wall, -DAY_SECONDS)),
    withOffsetAt(addSeconds(wall, DAY_SECONDS)),
  ];
  return [before, after].find((instant) => wallAt(instant) === wall) ?? before;
}

/** Returns the minutes between two times of day. An end that is not after the start is taken to be on the next day. */
export function minutesBetweenTimes(start: TimeOfDay, end: TimeOfDay): number {
  return (minutesSinceMidnight(end) - minutesSinceMidnight(start) + DAY_MINUTES) % DAY_MINUTES || DAY_MINUTES;
}

/** Adds minutes to a time of day. Returns the new time, and how many midnights were crossed. */
export function addMinutesToTime(start: TimeOfDay, minutes: number): { days: number; clock: TimeOfDay } {
  const total = minutesSinceMidnight(start) + minutes;
  const clock = [Math.floor(total / 60) % 24, total % 60]
    .map((part) => String(part).padStart(2, "0"))
    .join(":");
  return { days: Math.floor(total / DAY_MINUTES), clock };
}

function minutesSinceMidnight(clock: TimeOfDay): number {
  return Number(clock.slice(0, 2)) * 60 + Number(clock.slice(3));
}

/** Formats a duration, such as "1h 30m". */
export function formatMinutes(minutes: number): string {
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  return [hours > 0 && `${hours}h`, (rest > 0 || hours === 0) && `${rest}m`].filter(Boolean).join(" ");
}
