import {
  addMonths,
  weekdayOnOrAfter,
  mondayOfWeek,
  getDayOfMonth,
  formatOrdinal,
  formatFullDate,
  type Weekday,
  weekdayOf,
  WEEKDAYS,
} from "../agenda/days";
import { nextOccurrenceAfter, type RepeatPattern } from "../agenda/repeat";
import { addDays, type Day, isDay } from "../agenda/time";
import {
  type PhraseContext,
  COUNT_PATTERN,
  parseCountWord,
  isAtEndOfLine,
  isAtEndIgnoringTime,
  type PhraseMatcher,
  createPhraseMatcher,
} from "./phrases";

export const WEEKDAY_PATTERN =
  "mon(?:day)?|tue(?:s(?:day)?)?|wed(?:nesday)?|thu(?:r(?:s(?:day)?)?)?|fri(?:day)?|sat(?:urday)?|sun(?:day)?";
export const MONTH_PATTERN =
  "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
const MONTH_PREFIXES = MONTH_PATTERN.split("|").map((month) => month.slice(0, 3));
const ORDINAL_DAY_PATTERN = "(\\d\\d?)(?:st|nd|rd|th)?";
const DATE_LEAD_IN = "((?:due )?(?:on|by) |due |(?:starting|beginning)(?: on| from)? |from )?";
const OPTIONAL_WEEKDAY = `(?:(?:this |next )?(${WEEKDAY_PATTERN}),? )?`;
/** Words after which a date is not a due date, but the subject of the line or part of a repeat ("notes of 3 May"). */
const NOT_A_DUE_DATE_PREFIX = new RegExp(
  `\\b(?:since|of|about|for|dated|after|before|until|to|the|that|good|black|every|each|first|second|third|fourth|last|\\d(?:st|nd|rd|th)|(?:${WEEKDAY_PATTERN})(?:,| and| or)?) $`,
  "i",
);

const MONTH_FIRST_ZONES =
  /^(?:US\/|America\/(?:New_York|Chicago|Denver|Los_Angeles|Phoenix|Anchorage|Detroit|Boise|Indiana|Kentucky|Toronto|Vancouver|Edmonton|Winnipeg|Halifax)|Pacific\/Honolulu|Asia\/Manila)/;

/** Whether people in this time zone write the month first, so that 3/4 means 4 March. */
export function zoneWritesMonthFirst(timeZone: string): boolean {
  return MONTH_FIRST_ZONES.test(timeZone);
}

export function parseWeekday(word: string): Weekday {
  return WEEKDAYS.find((day) => word.startsWith(day)) ?? "mon";
}

type DateParseResult = Day | undefined | { on: Day; doubt: string } | { problem: string };

/**
 * Builds a matcher for one way of writing a date. `isPlain` tells `read` that the words are in a position where only a
 * date would be, such as after "by" or at the end of the line.
 */
function dateMatcher(
  source: string,
  read: (groups: string[], around: PhraseContext & { isPlain: boolean; written: string }) => DateParseResult,
): PhraseMatcher {
  return createPhraseMatcher(`${DATE_LEAD_IN}(?:${source})`, ([lead, ...groups], around, written) => {
    if (lead ? lead === "from " && !around.hasRepeat : NOT_A_DUE_DATE_PREFIX.test(around.before))
      return undefined;
    const reading = read(groups, { ...around, written, isPlain: lead !== "" || isAtEndIgnoringTime(around) });
    if (reading === undefined) return undefined;
    const found = typeof reading === "string" ? { on: reading } : reading;
    if ("problem" in found) return { says: "Not a date", fields: {}, ...found };
    const { on, ...doubt } = found;
    return isDay(on) ? { says: `Due ${formatFullDate(on)}`, fields: { dueOn: on }, ...doubt } : undefined;
  });
}

/** The matchers for due dates in a captured line. More exact forms come first, and the first match wins. */
export const DATE_MATCHERS: PhraseMatcher[] = [
  dateMatcher("(19\\d\\d|2\\d{3})-(\\d\\d?)-(\\d\\d?)", ([year = "", month, day], { today }) =>
    resolveCalendarDay(Number(day), Number(month), year, today),
  ),
  dateMatcher(
    `${OPTIONAL_WEEKDAY}(?:the )?${ORDINAL_DAY_PATTERN} (?:of )?(${MONTH_PATTERN})(?:,? (\\d{4}))?`,
    ([weekday, day, month = "", year = ""], { today, isPlain }) =>
      ["may", "mar"].includes(month) && !isPlain && !year && !weekday
        ? undefined
        : flagWeekdayMismatch(weekday, resolveCalendarDay(Number(day), parseMonth(month), year, today)),
  ),
  dateMatcher(
    `${OPTIONAL_WEEKDAY}(${MONTH_PATTERN}) (?:the )?${ORDINAL_DAY_PATTERN}(?:,? (\\d{4}))?`,
    ([weekday, month = "", day, year = ""], { today }) =>
      flagWeekdayMismatch(weekday, resolveCalendarDay(Number(day), parseMonth(month), year, today)),
  ),
  dateMatcher("(\\d\\d?)\\.(\\d\\d?)\\.(\\d{4})", ([day, month, year = ""], { today }) =>
    resolveCalendarDay(Number(day), Number(month), year, today),
  ),
  dateMatcher(
    "(?!24/7\\b|50/50)(\\d\\d?)/(\\d\\d?)(?:/(\\d{4}|\\d\\d))?",
    ([first, second, year = ""], { today, timeZone, isPlain }) => {
      // Numbers such as 45/60 are a score or a size, and not a mistyped date.
      if (!year && (!isPlain || Math.min(Number(first), Number(second)) > 12)) return undefined;
      const [day, month] = zoneWritesMonthFirst(timeZone)
        ? [Number(second), Number(first)]
        : [Number(first), Number(second)];
      const [usual, other] = [
        resolveCalendarDay(day, month, year, today),
        resolveCalendarDay(month, day, year, today),
      ];
      if (typeof other !== "string" || other === usual) return usual;
      return typeof usual === "string"
        ? { on: usual, doubt: `It could also be ${formatFullDate(other)}.` }
        : other;
    },
  ),
  dateMatcher("(today|tonight)|((?:the )?day after )?(?:tomorrow|tmrw?)", ([now, after], { today }) =>
    addDays(today, now ? 0 : after ? 2 : 1),
  ),
  dateMatcher(
    `in (${COUNT_PATTERN}) (day|week|month|year)s?(?:['’]?s? time)?`,
    ([count = "", unit], { today }) =>
      nextOccurrenceAfter({ every: parseCountWord(count), unit: unit as RepeatPattern["unit"] }, today),
  ),
  dateMatcher("(?:the )?end of (?:the |this )?(week|month|year)", ([unit], { today }) =>
    unit === "week"
      ? weekdayOnOrAfter(today, "fri")
      : unit === "month"
        ? addMonths(today, 0, 31)
        : `${today.slice(0, 4)}-12-31`,
  ),
  dateMatcher("(?:the )?end of next (week|month)", ([unit], { today }) =>
    unit === "week" ? addDays(mondayOfWeek(today), 11) : addMonths(today, 1, 31),
  ),
  dateMatcher(`(?:the )?end of (${MONTH_PATTERN})(?! \\d)`, ([month = ""], { today }) =>
    addMonths(today, (parseMonth(month) + 12 - Number(today.slice(5, 7))) % 12, 31),
  ),
  dateMatcher(
    `(this |next )?(${WEEKDAY_PATTERN})`,
    ([which, name = ""], { today, isPlain, before, after, written }) => {
      // "Sun" and "sat" are also ordinary words, so an abbreviated weekday counts only where a date is expected.
      if (!isPlain && !which && !name.endsWith("day")) return undefined;
      const isInName = before.trim() !== "" && /^\p{Lu}/u.test(written) && /^ \p{Lu}\p{Ll}/u.test(after);
      if ((isInName && !isPlain && !which) || written === "SAT") return undefined;
      const coming = weekdayOnOrAfter(today, parseWeekday(name));
      const inNextWeek = weekdayOnOrAfter(addDays(mondayOfWeek(today), 7), parseWeekday(name));
      if (which === "next ")
        return coming === inNextWeek || coming === today
          ? inNextWeek
          : { on: inNextWeek, doubt: `It could also be ${formatFullDate(coming)}.` };
      return coming === today && !which
        ? { on: today, doubt: `That is today. It could also be ${formatFullDate(inNextWeek)}.` }
        : coming;
    },
  ),
  dateMatcher("next (week|month)|(?:this|at the) weekend", ([unit], { today }) => {
    if (unit) return unit === "week" ? addDays(mondayOfWeek(today), 7) : addMonths(today, 1, 1);
    return weekdayOf(today) === "sun" ? today : weekdayOnOrAfter(today, "sat");
  }),
  dateMatcher("the (\\d\\d?)(?:st|nd|rd|th)", ([nth], around) => {
    if (!isAtEndOfLine(around)) return undefined;
    const days = [0, 1, 2].map((months) => addMonths(around.today, months, Number(nth)));
    return (
      days.find((day) => day >= around.today && getDayOfMonth(day) === Number(nth)) ?? {
        problem: `No month has a ${formatOrdinal(Number(nth))}.`,
      }
    );
  }),
];

/** Adds a warning if the typed weekday does not match the typed date, since one of the two must be a mistake. */
function flagWeekdayMismatch(weekday: string | undefined, reading: DateParseResult): DateParseResult {
  return weekday && typeof reading === "string" && weekdayOf(reading) !== parseWeekday(weekday)
    ? { on: reading, doubt: "That date is not on the weekday that you gave." }
    : reading;
}

function parseMonth(word: string): number {
  return MONTH_PREFIXES.indexOf(word.slice(0, 3)) + 1;
}

/**
 * Builds a date from its parts, or explains why it does not exist. Without a year, it returns the next such date,
 * looking up to eight years ahead because leap years can be that far apart.
 */
function resolveCalendarDay(day: number, month: number, year: string, today: Day): DateParseResult {
  const years = year
    ? [year.padStart(4, "20")]
    : Array.from({ length: 9 }, (_, ahead) => Number(today.slice(0, 4)) + ahead);
  const found = years
    .map((candidate) => [candidate, month, day].map((part) => String(part).padStart(2, "0")).join("-"))
    .find((candidate) => isDay(candidate) && (year !== "" || candidate >= today));
  if (found) return found;
  if (month < 1 || month > 12) return { problem: `There is no month ${month}.` };
  const name = new Date(Date.UTC(2000, month - 1)).toLocaleString("en", { month: "long", timeZone: "UTC" });
  return { problem: `There is no ${[day, name, year].filter((part) => part !== "").join(" ")}.` };
}
