import { addDays, type Day, dayIn, type Instant, isDay, type Time } from "../agenda/time";
import { folded } from "./words";

export const DATE_ORDERS = ["dmy", "mdy"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** A date as its writer meant it, and the instant too if a time and a zone were given. */
export interface Written {
  day: Day;
  at?: Instant;
  /** Exports write a plain day as its midnight, in whatever zone. */
  midnight?: boolean;
}

const CLOCK =
  /(?:T|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]\.?m\.?)? ?(Z|UTC|GMT)? ?(?:([+-]\d\d):?(\d\d)?)?(?: [A-Z]{2,5})?(?: \(.*\))?$/i;
const YEAR_FIRST = /^(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?|(\d\d)(\d\d))$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const LONGEST = 100;

/** Spreadsheets count days from here. */
const SERIAL_ZERO = "1899-12-30";

export function readDate(written: string, order?: DateOrder): Written | undefined {
  const { date, clock } = split(written);
  if (/^\d{10}(\d{3}|\.\d+)?$/.test(date)) {
    const at = new Date(Number(date) * (/^\d{13}$/.test(date) ? 1 : 1000)).toISOString();
    return { day: at.slice(0, 10), at, midnight: at.endsWith("T00:00:00.000Z") };
  }
  const day = dayOf(date, order);
  return day === undefined ? undefined : { day, ...(clock && timeOn(day, clock)) };
}

/** The day on which something is due, for somebody in that zone. */
export function dayFor({ day, at, midnight }: Written, timeZone: string): Day {
  return at && !midnight ? dayIn(timeZone, at) : day;
}

export function timeOf(written: Written | undefined): Time | null {
  return written?.at ?? written?.day ?? null;
}

/** Whether it is one day if the day comes first, and another if the month does. */
export function isAmbiguous(written: string): boolean {
  const [dmy, mdy] = readings(written);
  return dmy !== undefined && mdy !== undefined && dmy !== mdy;
}

/** The order that these dates prove, such as by a 31. Nobody puts the month first between dots. */
export function orderShownBy(dates: string[]): DateOrder | undefined {
  const shown = new Set<DateOrder>();
  let dotted = true;
  for (const written of dates) {
    const [dmy, mdy] = readings(written);
    if (dmy && !mdy) shown.add("dmy");
    if (mdy && !dmy) shown.add("mdy");
    if (dmy && mdy && !split(written).date.includes(".")) dotted = false;
  }
  return shown.size === 1 ? [...shown][0] : shown.size === 0 && dotted ? "dmy" : undefined;
}

function split(written: string): { date: string; clock: RegExpExecArray | null } {
  const text = written.length > LONGEST ? "" : written.normalize("NFKC").replace(/\s+/g, " ").trim();
  const clock = CLOCK.exec(text);
  return { date: text.slice(0, clock?.index).replace(/^(?:'|\p{L}{2,9}\.?,? (?=\d+[-/.]\d))/u, ""), clock };
}

function readings(written: string): [dmy: Day | undefined, mdy: Day | undefined] {
  const [, first, , second, year] = YEAR_LAST.exec(split(written).date) ?? [];
  return year ? [made(year, second, first), made(year, first, second)] : [undefined, undefined];
}

function dayOf(date: string, order: DateOrder | undefined): Day | undefined {
  const [, year, ...rest] = YEAR_FIRST.exec(date) ?? [];
  if (year) return made(year, rest[0] ?? rest[2], rest[1] ?? rest[3]);
  if (YEAR_LAST.test(date)) {
    const [dmy, mdy] = readings(date);
    return isAmbiguous(date) ? order && { dmy, mdy }[order] : (dmy ?? mdy);
  }
  if (/^[3-6]\d{4}([.,]\d+)?$/.test(date)) return addDays(SERIAL_ZERO, parseInt(date));
  return withMonthName(date);
}

function withMonthName(date: string): Day | undefined {
  const parts = folded(date.replace(/(?<=\d)(st|nd|rd|th|er)\b/gi, "")).match(/\d+|\p{L}+/gu) ?? [];
  const [first = "", second = "", ...more] = parts.filter((part) => /\d/.test(part));
  const words = parts.filter((part) => !/^(\d+|of|de|the)$/.test(part));
  // Only a weekday may stand before the month. More words are a sentence, such as "every 3 May".
  const month = words.length > 2 || /^(every|before|after)$/.test(words[0] ?? "") ? 0 : monthOf(words.at(-1));
  if (!month || more.length > 0) return undefined;
  return first.length === 4 ? made(first, month, second) : made(second, month, first);
}

let monthNames: string[][] | undefined;

function monthOf(word = ""): number | undefined {
  monthNames ??= ["en", "de", "fr", "es", "it", "nl", "pt"].map((language) => {
    const names = new Intl.DateTimeFormat(language, { month: "long", timeZone: "UTC" });
    return Array.from({ length: 12 }, (_, month) => folded(names.format(Date.UTC(2000, month))));
  });
  if (word.length < 3) return undefined;
  return monthNames.map((names) => names.findIndex((name) => name.startsWith(word)) + 1).find(Boolean);
}

function made(year: string, month: string | number = "", day = ""): Day | undefined {
  const century = year.length === 2 ? (Number(year) < 70 ? "20" : "19") : "";
  const date = `${century}${year}-${String(month).padStart(2, "0")}-${day.padStart(2, "0")}`;
  // Go writes "no time" as the year 1.
  return isDay(date) && date >= "1900" && date < "9999" ? date : undefined;
}

function timeOn(day: Day, clock: RegExpExecArray): Omit<Written, "day"> {
  const [, hours = "", minutes = "", seconds = "00", half, zone, offset, offsetMinutes = "00"] = clock;
  if (!zone && !offset) return {};
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const time = `${String(hour).padStart(2, "0")}:${minutes}:${seconds}`;
  const at = Date.parse(`${day}T${time}${offset ?? "+00"}:${offsetMinutes}`);
  return Number.isNaN(at) ? {} : { at: new Date(at).toISOString(), midnight: time === "00:00:00" };
}
