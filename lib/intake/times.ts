import { Temporal } from "temporal-polyfill";
import type { Instant } from "@/lib/domain/agenda/time";

// Parses timestamps written by other programs. `Date.parse` is not used, because it accepts almost any text and
// assumes the machine's time zone.

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ?/i;
const TIME_OF_DAY =
  /(?:T| at | )(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?(?: ?([ap])m\b)?(?: ?(?:GMT|UTC)?([+-]\d\d(?::?\d\d)?)| ?([a-z]{1,5})\b)?/i;

/** UTC offsets for the time zone abbreviations of the email standard, and for the most common others. */
const OFFSET_BY_ABBREVIATION: Record<string, string> = {
  Z: "+00",
  UT: "+00",
  UTC: "+00",
  GMT: "+00",
  BST: "+01",
  CET: "+01",
  CEST: "+02",
  EET: "+02",
  EEST: "+03",
  JST: "+09",
  EDT: "-04",
  EST: "-05",
  CDT: "-05",
  CST: "-06",
  MDT: "-06",
  MST: "-07",
  PDT: "-07",
  PST: "-08",
};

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

/**
 * Parses a date with the year first or the month in words, or Unix seconds or milliseconds. A date without a time is
 * taken as noon. Returns undefined for anything else, including ambiguous dates such as 02/03/2027.
 */
export function parseTimestamp(value: unknown, timeZone: string): Instant | undefined {
  const written = typeof value === "string" || typeof value === "number" ? String(value).slice(0, 200) : "";
  const text = written
    .replace(/\(.*\)/, "")
    .replace(/\s+/g, " ")
    .trim();
  if (/^\d{9,13}(\.\d+)?$/.test(text))
    return new Date(Number(text) * (Number(text) < 1e11 ? 1000 : 1)).toISOString();

  const [clock = "", hour = "12", minute = "00", second = "00", fraction = "0", half, offset, zone = ""] =
    TIME_OF_DAY.exec(text) ?? [];
  const day = parseDatePart(text.replace(clock, "").replace(WEEKDAY, ""));
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  try {
    return (
      day &&
      parseLocalTimeInZone(
        offset ?? OFFSET_BY_ABBREVIATION[zone.toUpperCase()] ?? timeZone,
        `${day}T${padTwoDigits(hours)}:${minute}:${second}.${fraction}`,
      )
    );
  } catch {
    return undefined;
  }
}

function parseDatePart(text: string): string | undefined {
  const numeric = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/.exec(text);
  if (numeric) return numeric.slice(1).map(padTwoDigits).join("-");

  const [, date, month = "", year = ""] =
    /^(\d\d?)[ -]([a-z]{3})[a-z]*[ ,.-]+(\d{4}|\d\d),?$/i.exec(
      text.replace(/^([a-z]+)\.? (\d\d?)\b/i, "$2 $1"),
    ) ?? [];
  const index = MONTHS.indexOf(month.toLowerCase());
  const century = year.length === 4 ? "" : Number(year) < 50 ? "20" : "19";
  return date && index >= 0
    ? `${century}${year}-${padTwoDigits(index + 1)}-${padTwoDigits(date)}`
    : undefined;
}

function padTwoDigits(number: number | string): string {
  return String(number).padStart(2, "0");
}
