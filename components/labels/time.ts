import {
  addDays,
  addSeconds,
  DAY_SECONDS,
  type Day,
  dayInTimeZone,
  HOUR_SECONDS,
  type Instant,
  MINUTE_SECONDS,
} from "@/lib/domain/agenda/time";
import { formatCount } from "@/lib/domain/text";

// The month names are listed here because Intl abbreviates them differently in Node and in browsers.
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

export function formatRelativeDay(day: Day, today: Day): string {
  if (day === today) return "today";
  if (day === addDays(today, 1)) return "tomorrow";
  if (day === addDays(today, -1)) return "yesterday";
  return formatShortDate(day, today);
}

export function formatShortDate(day: Day, today: Day): string {
  const [year = "", month, date] = day.split("-");
  return `${Number(date)} ${MONTHS[Number(month) - 1] ?? ""}${today.startsWith(year) ? "" : ` ${year}`}`;
}

/** Formats a day for use after a verb: "today" or "tomorrow" as they are, but a date as "on 3 Jan". */
export function formatOnDay(day: Day, today: Day): string {
  return formatRelativeDay(day, today).replace(/^\d/, "on $&");
}

export function formatShortDuration(seconds: number): string {
  if (seconds < MINUTE_SECONDS) return `${Math.max(0, Math.floor(seconds))} s`;
  if (seconds < HOUR_SECONDS) return `${Math.floor(seconds / MINUTE_SECONDS)} min`;
  if (seconds >= 2 * DAY_SECONDS) return formatCount(Math.floor(seconds / DAY_SECONDS), "day");
  const minutes = seconds < 3 * HOUR_SECONDS ? Math.floor((seconds % HOUR_SECONDS) / MINUTE_SECONDS) : 0;
  return `${Math.floor(seconds / HOUR_SECONDS)} h${minutes ? ` ${minutes} min` : ""}`;
}

export function formatTimeAgo(seconds: number): string {
  if (seconds < MINUTE_SECONDS) return "just now";
  // After the first hour, round to whole hours. Minutes matter for time remaining, but not for how long ago
  // something happened.
  return `${formatShortDuration(seconds < HOUR_SECONDS ? seconds : Math.round(seconds / HOUR_SECONDS) * HOUR_SECONDS)} ago`;
}

/**
 * Formats the moment when something expires. Midnight is shown as the end of the previous day, because the
 * user chose it as a last day.
 */
export function formatExpiryTime(instant: Instant, timeZone: string, today: Day): string {
  const day = dayInTimeZone(timeZone, instant);
  const dayBefore = dayInTimeZone(timeZone, addSeconds(instant, -1));
  if (day !== dayBefore) return `the end of ${formatRelativeDay(dayBefore, today)}`;
  const clock = new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "short" });
  return `${formatRelativeDay(day, today)} at ${clock.format(Date.parse(instant))}`;
}
