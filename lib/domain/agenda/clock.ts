import { addSeconds, type Day, DAY, dayIn, type Instant, secondsBetween } from "./time";

/** A time on the owner's clock, such as `09:30`. */
export type Clock = string;

const DAY_MINUTES = 24 * 60;

const clocks = new Map<string, Intl.DateTimeFormat>();

export function clockIn(timeZone: string, instant: Instant): Clock {
  const clock = clocks.get(timeZone) ?? new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "short" });
  clocks.set(timeZone, clock);
  return clock.format(Date.parse(instant));
}

/** A time that comes twice is the first of the two. One that the clocks skip moves on with them. */
export function instantAt(timeZone: string, day: Day, clock: Clock): Instant {
  const wall = `${day}T${clock}:00.000Z`;
  const wallAt = (instant: Instant) => `${dayIn(timeZone, instant)}T${clockIn(timeZone, instant)}:00.000Z`;
  const withOffsetAt = (instant: Instant) => addSeconds(wall, secondsBetween(wallAt(instant), instant));
  const [before, after] = [withOffsetAt(addSeconds(wall, -DAY)), withOffsetAt(addSeconds(wall, DAY))];
  return [before, after].find((instant) => wallAt(instant) === wall) ?? before;
}

/** An end that is not after the start is on the next day. */
export function minutesUntil(start: Clock, end: Clock): number {
  return (minutesOf(end) - minutesOf(start) + DAY_MINUTES) % DAY_MINUTES || DAY_MINUTES;
}

/** What the clock shows so much later, and how many midnights lie between. */
export function clockAfter(start: Clock, minutes: number): { days: number; clock: Clock } {
  const total = minutesOf(start) + minutes;
  const clock = [Math.floor(total / 60) % 24, total % 60]
    .map((part) => String(part).padStart(2, "0"))
    .join(":");
  return { days: Math.floor(total / DAY_MINUTES), clock };
}

function minutesOf(clock: Clock): number {
  return Number(clock.slice(0, 2)) * 60 + Number(clock.slice(3));
}

/** Such as "1h 30m". */
export function spellMinutes(minutes: number): string {
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  return [hours > 0 && `${hours}h`, (rest > 0 || hours === 0) && `${rest}m`].filter(Boolean).join(" ");
}
