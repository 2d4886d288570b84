import { Temporal } from "temporal-polyfill";
import type { Instant } from "@/lib/domain/agenda/time";

// Times as programs write them. `Date.parse` will not do: it makes a date of almost anything, in the machine's zone.

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ?/i;
const CLOCK =
  /(?:T| at | )(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?(?: ?([ap])m\b)?(?: ?(?:GMT|UTC)?([+-]\d\d(?::?\d\d)?)| ?([a-z]{1,5})\b)?/i;

/** Those of the mail standard, and the commonest others. */
const OFFSETS: Record<string, string> = {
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

/** Throws if there is no such time or zone. */
export function instantIn(timeZone: string, local: string): Instant {
  const { epochMilliseconds } = Temporal.PlainDateTime.from(local).toZonedDateTime(timeZone);
  return storable(new Date(epochMilliseconds).toISOString());
}

/** Throws for a year that the ledger cannot keep. Some programs write the year 1 for a date that is not set. */
export function storable<Time extends string>(time: Time): Time {
  if (!/^\d{4}-/.test(time) || time < "1600") throw new Error("it is outside the years 1600 to 9999");
  return time;
}

/**
 * A date with its year first or its month in words, or seconds or milliseconds since 1970. A date alone is noon.
 * Nothing for 02/03/2027, which could be either of two days.
 */
export function readTime(value: unknown, timeZone: string): Instant | undefined {
  const written = typeof value === "string" || typeof value === "number" ? String(value).slice(0, 200) : "";
  const text = written
    .replace(/\(.*\)/, "")
    .replace(/\s+/g, " ")
    .trim();
  if (/^\d{9,13}(\.\d+)?$/.test(text))
    return new Date(Number(text) * (Number(text) < 1e11 ? 1000 : 1)).toISOString();

  const [clock = "", hour = "12", minute = "00", second = "00", fraction = "0", half, offset, zone = ""] =
    CLOCK.exec(text) ?? [];
  const day = dayOf(text.replace(clock, "").replace(WEEKDAY, ""));
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  try {
    return (
      day &&
      instantIn(
        offset ?? OFFSETS[zone.toUpperCase()] ?? timeZone,
        `${day}T${padded(hours)}:${minute}:${second}.${fraction}`,
      )
    );
  } catch {
    return undefined;
  }
}

function dayOf(text: string): string | undefined {
  const numeric = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/.exec(text);
  if (numeric) return numeric.slice(1).map(padded).join("-");

  const [, date, month = "", year = ""] =
    /^(\d\d?)[ -]([a-z]{3})[a-z]*[ ,.-]+(\d{4}|\d\d),?$/i.exec(
      text.replace(/^([a-z]+)\.? (\d\d?)\b/i, "$2 $1"),
    ) ?? [];
  const index = MONTHS.indexOf(month.toLowerCase());
  const century = year.length === 4 ? "" : Number(year) < 50 ? "20" : "19";
  return date && index >= 0 ? `${century}${year}-${padded(index + 1)}-${padded(date)}` : undefined;
}

function padded(number: number | string): string {
  return String(number).padStart(2, "0");
}
