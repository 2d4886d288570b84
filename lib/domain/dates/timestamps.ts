import { casual } from "chrono-node/en";
import { Temporal } from "temporal-polyfill";
import { type Day, dayInTimeZone, type DayOrInstant, type Instant } from "../agenda/time";
import { type TimeOfDay, toTimeOfDay } from "../agenda/time-of-day";
import { type DateOrder, parseSpreadsheetDay, parseWrittenDay, splitDateAndTime } from "./written";

// Timestamps that other programs wrote. `Date.parse` is not used, because it accepts almost any text and assumes the
// machine's time zone.

/** A date parsed from an imported file. It also has an instant if the text included a time and a zone. */
export interface ImportedDate {
  day: Day;
  at?: Instant;
  /** True if the time was exactly midnight. Exports write a plain date that way, so the time should be ignored. */
  midnight?: boolean;
}

/** Converts a local date and time in the given zone to an instant. Throws if the time or the zone is invalid. */
export function parseLocalTimeInZone(timeZone: string, local: string): Instant {
  const { epochMilliseconds } = Temporal.PlainDateTime.from(local).toZonedDateTime(timeZone);
  return requireSupportedYear(new Date(epochMilliseconds).toISOString());
}

/**
 * Returns the time unchanged, or throws if its year is outside 1600 to 9999. Some programs write year 1 for an unset
 * date.
 */
export function requireSupportedYear<Time extends string>(time: Time): Time {
  if (!/^\d{4}-/.test(time) || time < "1600") throw new Error("it is outside the years 1600 to 9999");
  return time;
}

/** Reads a moment. One without a zone is in `timeZone`, and a date without a time is taken as noon. */
export function parseTimestamp(value: unknown, timeZone: string): Instant | undefined {
  const { date, clock } = splitDateAndTime(
    typeof value === "string" || typeof value === "number" ? String(value) : "",
  );
  const day = parseWrittenDay(date);
  return parseUnixTime(date) ?? (day && toInstant(day, clock, findZone(day, clock) ?? timeZone));
}

export function parseImportedDate(written: string, order?: DateOrder): ImportedDate | undefined {
  const { date, clock } = splitDateAndTime(written);
  const unix = parseUnixTime(date);
  if (unix) return { day: unix.slice(0, 10), at: unix, midnight: unix.endsWith("T00:00:00.000Z") };
  const day = parseSpreadsheetDay(date) ?? parseWrittenDay(date, order);
  if (!day) return undefined;
  const zone = findZone(day, clock);
  const at = zone && toInstant(day, clock, zone);
  return at ? { day, at, midnight: at === parseLocalTimeInZone(zone, day) } : { day };
}

/** Returns the day on which an imported date falls in the given time zone. */
export function importedDateToDay({ day, at, midnight }: ImportedDate, timeZone: string): Day {
  return at && !midnight ? dayInTimeZone(timeZone, at) : day;
}

/** Returns the time that ends an imported date, by the owner's clock. Midnight stands for a date with no time. */
export function parseImportedTimeOfDay(
  written: string,
  timeZone: string,
  order?: DateOrder,
): TimeOfDay | null {
  const { at, midnight } = parseImportedDate(written, order) ?? {};
  const { clock } = splitDateAndTime(written);
  const time = at ? !midnight && toTimeOfDay(timeZone, at) : clock && toTwentyFourHours(clock);
  return time && time !== "00:00" && /^([01]\d|2[0-3]):[0-5]\d$/.test(time) ? time : null;
}

export function importedDateToTime(written: ImportedDate | undefined): DayOrInstant | null {
  return written?.at ?? written?.day ?? null;
}

function parseUnixTime(text: string): Instant | undefined {
  return /^(?:\d{9,10}|\d{12,13})(?:\.\d+)?$/.test(text)
    ? new Date(Number(text) * (Number(text) < 1e11 ? 1000 : 1)).toISOString()
    : undefined;
}

/** Gives the offset that a time names, in figures or as an abbreviation such as CET. */
function findZone(day: Day, clock: RegExpExecArray | null): string | undefined {
  const [offset, name = ""] = clock?.slice(6) ?? [];
  if (offset ?? !name) return offset;
  if (/^(?:Z|UTC?|GMT)$/i.test(name)) return "UTC";
  // The standard time is asked for in January, because chrono would move "CET" to summer time.
  const minutes = casual
    .parse(`${day.slice(0, 4)}-01-15 12:00 ${name.toUpperCase()}`)[0]
    ?.start.get("timezoneOffset");
  if (typeof minutes !== "number") return undefined;
  const size = new Temporal.PlainTime()
    .add({ minutes: Math.abs(minutes) })
    .toString({ smallestUnit: "minute" });
  return `${minutes < 0 ? "-" : "+"}${size}`;
}

function toTwentyFourHours([, hours = "", minutes = "", , , half]: RegExpExecArray): TimeOfDay {
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  return `${String(hour).padStart(2, "0")}:${minutes}`;
}

function toInstant(day: Day, clock: RegExpExecArray | null, zone: string): Instant | undefined {
  const [second = "00", fraction = "0"] = clock?.slice(3) ?? [];
  try {
    return parseLocalTimeInZone(
      zone,
      `${day}T${clock ? toTwentyFourHours(clock) : "12:00"}:${second}.${fraction.slice(0, 3)}`,
    );
  } catch {
    return undefined;
  }
}
