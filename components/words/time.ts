import {
  addDays,
  addSeconds,
  DAY,
  type Day,
  dayIn,
  HOUR,
  type Instant,
  MINUTE,
} from "@/lib/domain/agenda/time";
import { counted } from "@/lib/domain/text";

// Not Intl: Node and browsers abbreviate differently, and the server's text must match the browser's.
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

export function sayDay(day: Day, today: Day): string {
  if (day === today) return "today";
  if (day === addDays(today, 1)) return "tomorrow";
  if (day === addDays(today, -1)) return "yesterday";
  return sayDate(day, today);
}

export function sayDate(day: Day, today: Day): string {
  const [year = "", month, date] = day.split("-");
  return `${Number(date)} ${MONTHS[Number(month) - 1] ?? ""}${today.startsWith(year) ? "" : ` ${year}`}`;
}

/** "today", but "on 3 Jan". */
export function sayOnDay(day: Day, today: Day): string {
  return sayDay(day, today).replace(/^\d/, "on $&");
}

export function sayDuration(seconds: number): string {
  if (seconds < MINUTE) return `${Math.max(0, Math.floor(seconds))} s`;
  if (seconds < HOUR) return `${Math.floor(seconds / MINUTE)} min`;
  if (seconds >= 2 * DAY) return counted(Math.floor(seconds / DAY), "day");
  const minutes = seconds < 3 * HOUR ? Math.floor((seconds % HOUR) / MINUTE) : 0;
  return `${Math.floor(seconds / HOUR)} h${minutes ? ` ${minutes} min` : ""}`;
}

export function sayAgo(seconds: number): string {
  if (seconds < MINUTE) return "just now";
  // Minutes matter in the time that is left, and not in how long ago it was.
  return `${sayDuration(seconds < HOUR ? seconds : Math.round(seconds / HOUR) * HOUR)} ago`;
}

/** When something stops. Midnight is told as the end of the day before, which is how it was chosen. */
export function sayUntil(instant: Instant, timeZone: string, today: Day): string {
  const day = dayIn(timeZone, instant);
  const dayBefore = dayIn(timeZone, addSeconds(instant, -1));
  if (day !== dayBefore) return `the end of ${sayDay(dayBefore, today)}`;
  const clock = new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "short" });
  return `${sayDay(day, today)} at ${clock.format(Date.parse(instant))}`;
}
