import {
  addMonths,
  comingWeekday,
  mondayOf,
  monthDayOf,
  ordinal,
  spellDay,
  type Weekday,
  weekdayOf,
  WEEKDAYS,
} from "../agenda/days";
import { nextAfter, type Rhythm } from "../agenda/repeat";
import { addDays, type Day, isDay } from "../agenda/time";
import { type Around, COUNT, countIn, endsTheLine, endsTheWords, type Phrase, phrase } from "./guess";

export const WEEKDAY =
  "mon(?:day)?|tue(?:s(?:day)?)?|wed(?:nesday)?|thu(?:r(?:s(?:day)?)?)?|fri(?:day)?|sat(?:urday)?|sun(?:day)?";
export const MONTH =
  "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
const MONTHS = MONTH.split("|").map((month) => month.slice(0, 3));
const NTH = "(\\d\\d?)(?:st|nd|rd|th)?";
const LEAD = "((?:due )?(?:on|by) |due |(?:starting|beginning)(?: on| from)? |from )?";
const NAMED = `(?:(?:this |next )?(${WEEKDAY}),? )?`;
/** After these words a day is what the line is about, or part of a rule, and not when it is due. */
const SUBJECT = new RegExp(
  `\\b(?:since|of|about|for|dated|after|before|until|to|the|that|good|black|every|each|first|second|third|fourth|last|\\d(?:st|nd|rd|th)|(?:${WEEKDAY})(?:,| and| or)?) $`,
  "i",
);

const MONTH_FIRST =
  /^(?:US\/|America\/(?:New_York|Chicago|Denver|Los_Angeles|Phoenix|Anchorage|Detroit|Boise|Indiana|Kentucky|Toronto|Vancouver|Edmonton|Winnipeg|Halifax)|Pacific\/Honolulu|Asia\/Manila)/;

/** Whether people in that zone mean March by 3/4. */
export function putsMonthFirst(timeZone: string): boolean {
  return MONTH_FIRST.test(timeZone);
}

export function weekdayIn(word: string): Weekday {
  return WEEKDAYS.find((day) => word.startsWith(day)) ?? "mon";
}

type Reading = Day | undefined | { on: Day; doubt: string } | { problem: string };

/** `isPlain` if the words stand where only a date would: after "by", say, or at the end. */
function date(
  source: string,
  read: (groups: string[], around: Around & { isPlain: boolean; written: string }) => Reading,
): Phrase {
  return phrase(`${LEAD}(?:${source})`, ([lead, ...groups], around, written) => {
    if (lead ? lead === "from " && !around.hasRepeat : SUBJECT.test(around.before)) return undefined;
    const reading = read(groups, { ...around, written, isPlain: lead !== "" || endsTheWords(around) });
    if (reading === undefined) return undefined;
    const found = typeof reading === "string" ? { on: reading } : reading;
    if ("problem" in found) return { says: "Not a date", fields: {}, ...found };
    const { on, ...doubt } = found;
    return isDay(on) ? { says: `Due ${spellDay(on)}`, fields: { dueOn: on }, ...doubt } : undefined;
  });
}

/** The more exact forms come first, and the first that is found counts. */
export const DATES: Phrase[] = [
  date("(19\\d\\d|2\\d{3})-(\\d\\d?)-(\\d\\d?)", ([year = "", month, day], { today }) =>
    calendarDay(Number(day), Number(month), year, today),
  ),
  date(
    `${NAMED}(?:the )?${NTH} (?:of )?(${MONTH})(?:,? (\\d{4}))?`,
    ([weekday, day, month = "", year = ""], { today, isPlain }) =>
      ["may", "mar"].includes(month) && !isPlain && !year && !weekday
        ? undefined
        : named(weekday, calendarDay(Number(day), monthIn(month), year, today)),
  ),
  date(
    `${NAMED}(${MONTH}) (?:the )?${NTH}(?:,? (\\d{4}))?`,
    ([weekday, month = "", day, year = ""], { today }) =>
      named(weekday, calendarDay(Number(day), monthIn(month), year, today)),
  ),
  date("(\\d\\d?)\\.(\\d\\d?)\\.(\\d{4})", ([day, month, year = ""], { today }) =>
    calendarDay(Number(day), Number(month), year, today),
  ),
  date(
    "(?!24/7\\b|50/50)(\\d\\d?)/(\\d\\d?)(?:/(\\d{4}|\\d\\d))?",
    ([first, second, year = ""], { today, timeZone, isPlain }) => {
      // A score or a size, such as 45/60, is no slip of the finger.
      if (!year && (!isPlain || Math.min(Number(first), Number(second)) > 12)) return undefined;
      const [day, month] = putsMonthFirst(timeZone)
        ? [Number(second), Number(first)]
        : [Number(first), Number(second)];
      const [usual, other] = [calendarDay(day, month, year, today), calendarDay(month, day, year, today)];
      if (typeof other !== "string" || other === usual) return usual;
      return typeof usual === "string" ? { on: usual, doubt: `It could also be ${spellDay(other)}.` } : other;
    },
  ),
  date("(today|tonight)|((?:the )?day after )?(?:tomorrow|tmrw?)", ([now, after], { today }) =>
    addDays(today, now ? 0 : after ? 2 : 1),
  ),
  date(`in (${COUNT}) (day|week|month|year)s?(?:['’]?s? time)?`, ([count = "", unit], { today }) =>
    nextAfter({ every: countIn(count), unit: unit as Rhythm["unit"] }, today),
  ),
  date("(?:the )?end of (?:the |this )?(week|month|year)", ([unit], { today }) =>
    unit === "week"
      ? comingWeekday(today, "fri")
      : unit === "month"
        ? addMonths(today, 0, 31)
        : `${today.slice(0, 4)}-12-31`,
  ),
  date("(?:the )?end of next (week|month)", ([unit], { today }) =>
    unit === "week" ? addDays(mondayOf(today), 11) : addMonths(today, 1, 31),
  ),
  date(`(?:the )?end of (${MONTH})(?! \\d)`, ([month = ""], { today }) =>
    addMonths(today, (monthIn(month) + 12 - Number(today.slice(5, 7))) % 12, 31),
  ),
  date(`(this |next )?(${WEEKDAY})`, ([which, name = ""], { today, isPlain, before, after, written }) => {
    // "Sun" and "sat" are words too.
    if (!isPlain && !which && !name.endsWith("day")) return undefined;
    const isInName = before.trim() !== "" && /^\p{Lu}/u.test(written) && /^ \p{Lu}\p{Ll}/u.test(after);
    if ((isInName && !isPlain && !which) || written === "SAT") return undefined;
    const coming = comingWeekday(today, weekdayIn(name));
    const inNextWeek = comingWeekday(addDays(mondayOf(today), 7), weekdayIn(name));
    if (which === "next ")
      return coming === inNextWeek || coming === today
        ? inNextWeek
        : { on: inNextWeek, doubt: `It could also be ${spellDay(coming)}.` };
    return coming === today && !which
      ? { on: today, doubt: `That is today. It could also be ${spellDay(inNextWeek)}.` }
      : coming;
  }),
  date("next (week|month)|(?:this|at the) weekend", ([unit], { today }) => {
    if (unit) return unit === "week" ? addDays(mondayOf(today), 7) : addMonths(today, 1, 1);
    return weekdayOf(today) === "sun" ? today : comingWeekday(today, "sat");
  }),
  date("the (\\d\\d?)(?:st|nd|rd|th)", ([nth], around) => {
    if (!endsTheLine(around)) return undefined;
    const days = [0, 1, 2].map((months) => addMonths(around.today, months, Number(nth)));
    return (
      days.find((day) => day >= around.today && monthDayOf(day) === Number(nth)) ?? {
        problem: `No month has a ${ordinal(Number(nth))}.`,
      }
    );
  }),
];

/** A weekday that does not fit the date means that one of the two is a slip. */
function named(weekday: string | undefined, reading: Reading): Reading {
  return weekday && typeof reading === "string" && weekdayOf(reading) !== weekdayIn(weekday)
    ? { on: reading, doubt: "That date is not on the weekday that you gave." }
    : reading;
}

function monthIn(word: string): number {
  return MONTHS.indexOf(word.slice(0, 3)) + 1;
}

/** Without a year, the next such day. Leap years can be eight apart. */
function calendarDay(day: number, month: number, year: string, today: Day): Reading {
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
