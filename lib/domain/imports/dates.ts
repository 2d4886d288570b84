import { addDays, type Day, dayInTimeZone, type Instant, isDay, type DayOrInstant } from "../agenda/time";
import { type TimeOfDay, toTimeOfDay } from "../agenda/time-of-day";
import { normaliseImportLabel } from "./parse-values";

export const DATE_ORDERS = ["dmy", "mdy"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** A date parsed from an imported file. It also has an instant if the text included a time and a zone. */
export interface ImportedDate {
  day: Day;
  at?: Instant;
  /** True if the time was exactly midnight. Exports write a plain date that way, so the time should be ignored. */
  midnight?: boolean;
}

const TIME_SUFFIX =
  /(?:T|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]\.?m\.?)? ?(Z|UTC|GMT)? ?(?:([+-]\d\d):?(\d\d)?)?(?: [A-Z]{2,5})?(?: \(.*\))?$/i;
const YEAR_FIRST = /^(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?|(\d\d)(\d\d))$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const MAX_DATE_LENGTH = 100;

/** The date from which spreadsheets count their serial day numbers. */
const SPREADSHEET_EPOCH = "1899-12-30";

export function parseImportedDate(written: string, order?: DateOrder): ImportedDate | undefined {
  const { date, clock } = splitDateAndTime(written);
  if (/^\d{10}(\d{3}|\.\d+)?$/.test(date)) {
    const at = new Date(Number(date) * (/^\d{13}$/.test(date) ? 1 : 1000)).toISOString();
    return { day: at.slice(0, 10), at, midnight: at.endsWith("T00:00:00.000Z") };
  }
  const day = parseDayPart(date, order);
  return day === undefined ? undefined : { day, ...(clock && parseTimePart(day, clock)) };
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

function toTwentyFourHours([, hours = "", minutes = "", , half]: RegExpExecArray): string {
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  return `${String(hour).padStart(2, "0")}:${minutes}`;
}

export function importedDateToTime(written: ImportedDate | undefined): DayOrInstant | null {
  return written?.at ?? written?.day ?? null;
}

/** Whether a date such as 03/04/2027 means different days when read day first and month first. */
export function isDateOrderAmbiguous(written: string): boolean {
  const [dmy, mdy] = parseInBothOrders(written);
  return dmy !== undefined && mdy !== undefined && dmy !== mdy;
}

/**
 * Infers from a set of dates whether the day or the month comes first, for example from a 31. Dates written with dots
 * are taken as day first. Returns undefined if the order is unclear.
 */
export function inferDateOrder(dates: string[]): DateOrder | undefined {
  const shown = new Set<DateOrder>();
  let dotted = true;
  for (const written of dates) {
    const [dmy, mdy] = parseInBothOrders(written);
    if (dmy && !mdy) shown.add("dmy");
    if (mdy && !dmy) shown.add("mdy");
    if (dmy && mdy && !splitDateAndTime(written).date.includes(".")) dotted = false;
  }
  return shown.size === 1 ? [...shown][0] : shown.size === 0 && dotted ? "dmy" : undefined;
}

function splitDateAndTime(written: string): { date: string; clock: RegExpExecArray | null } {
  const text = written.length > MAX_DATE_LENGTH ? "" : written.normalize("NFKC").replace(/\s+/g, " ").trim();
  const clock = TIME_SUFFIX.exec(text);
  return { date: text.slice(0, clock?.index).replace(/^(?:'|\p{L}{2,9}\.?,? (?=\d+[-/.]\d))/u, ""), clock };
}

function parseInBothOrders(written: string): [dmy: Day | undefined, mdy: Day | undefined] {
  const [, first, , second, year] = YEAR_LAST.exec(splitDateAndTime(written).date) ?? [];
  return year ? [buildDay(year, second, first), buildDay(year, first, second)] : [undefined, undefined];
}

function parseDayPart(date: string, order: DateOrder | undefined): Day | undefined {
  const [, year, ...rest] = YEAR_FIRST.exec(date) ?? [];
  if (year) return buildDay(year, rest[0] ?? rest[2], rest[1] ?? rest[3]);
  if (YEAR_LAST.test(date)) {
    const [dmy, mdy] = parseInBothOrders(date);
    return isDateOrderAmbiguous(date) ? order && { dmy, mdy }[order] : (dmy ?? mdy);
  }
  if (/^[3-6]\d{4}([.,]\d+)?$/.test(date)) return addDays(SPREADSHEET_EPOCH, parseInt(date));
  return parseDayWithMonthName(date);
}

function parseDayWithMonthName(date: string): Day | undefined {
  const parts =
    normaliseImportLabel(date.replace(/(?<=\d)(st|nd|rd|th|er)\b/gi, "")).match(/\d+|\p{L}+/gu) ?? [];
  const [first = "", second = "", ...more] = parts.filter((part) => /\d/.test(part));
  const words = parts.filter((part) => !/^(\d+|of|de|the)$/.test(part));
  // Only a weekday may come before the month. Any other words make the text a phrase, such as "every 3 May".
  const month =
    words.length > 2 || /^(every|before|after)$/.test(words[0] ?? "") ? 0 : parseMonthName(words.at(-1));
  if (!month || more.length > 0) return undefined;
  return first.length === 4 ? buildDay(first, month, second) : buildDay(second, month, first);
}

let monthNames: string[][] | undefined;

function parseMonthName(word = ""): number | undefined {
  monthNames ??= ["en", "de", "fr", "es", "it", "nl", "pt"].map((language) => {
    const names = new Intl.DateTimeFormat(language, { month: "long", timeZone: "UTC" });
    return Array.from({ length: 12 }, (_, month) =>
      normaliseImportLabel(names.format(Date.UTC(2000, month))),
    );
  });
  if (word.length < 3) return undefined;
  return monthNames.map((names) => names.findIndex((name) => name.startsWith(word)) + 1).find(Boolean);
}

function buildDay(year: string, month: string | number = "", day = ""): Day | undefined {
  const century = year.length === 2 ? (Number(year) < 70 ? "20" : "19") : "";
  const date = `${century}${year}-${String(month).padStart(2, "0")}-${day.padStart(2, "0")}`;
  // Implausible years are rejected. For example, programs in Go write an unset time as the year 1.
  return isDay(date) && date >= "1900" && date < "9999" ? date : undefined;
}

function parseTimePart(day: Day, clock: RegExpExecArray): Omit<ImportedDate, "day"> {
  const [, , , seconds = "00", , zone, offset, offsetMinutes = "00"] = clock;
  if (!zone && !offset) return {};
  const time = `${toTwentyFourHours(clock)}:${seconds}`;
  const at = Date.parse(`${day}T${time}${offset ?? "+00"}:${offsetMinutes}`);
  return Number.isNaN(at) ? {} : { at: new Date(at).toISOString(), midnight: time === "00:00:00" };
}
