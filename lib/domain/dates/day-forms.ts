import { Temporal } from "temporal-polyfill";
import {
  addMonths,
  formatOrdinal,
  getDayOfMonth,
  mondayOfWeek,
  weekdayOf,
  weekdayOnOrAfter,
} from "../agenda/days";
import { addDays, type Day } from "../agenda/time";
import { type Form, form, parseMonth, parseOrdinal, type Part, type Place } from "./parts";
import { COUNT, MONTH, ORDINAL, parseCount, parseSpan, parseWeekday, UNIT, WEEKDAY, WORKDAY } from "./words";
import { buildDay } from "./written";

const MONTH_FIRST_ZONES =
  /^(?:US\/|America\/(?:New_York|Chicago|Denver|Los_Angeles|Phoenix|Anchorage|Detroit|Boise|Indiana|Kentucky|Toronto|Vancouver|Edmonton|Winnipeg|Halifax)|Pacific\/Honolulu|Asia\/Manila)/;

const HOLIDAYS: [name: string, month: number, day: number][] = [
  ["(?:christmas|xmas) eve", 12, 24],
  ["(?:christmas|xmas)(?: day)?", 12, 25],
  ["boxing day", 12, 26],
  ["new year['’]?s eve", 12, 31],
  ["new year['’]?s day", 1, 1],
  ["valentine['’]?s(?: day)?", 2, 14],
  ["halloween", 10, 31],
];

const SPAN = `(${COUNT}) (${WORKDAY}|${UNIT})s?`;
const YEAR = "(?:,? ((?:19|2\\d|00)\\d\\d|(?:this|next) year))?";
const SOME_MONTH = `(?:(?:the |this |(next) )?month|(${MONTH})\\.?${YEAR})`;

export function addSpan(day: Day, count: number, unit: string): Day {
  if (!/.day$/.test(unit)) {
    const span = parseSpan(count, unit);
    return Temporal.PlainDate.from(day)
      .add({ [`${span.unit}s`]: span.every })
      .toString();
  }
  let reached = day;
  for (let left = Math.abs(count); left > 0;) {
    reached = addDays(reached, Math.sign(count));
    if (!["sat", "sun"].includes(weekdayOf(reached))) left--;
  }
  return reached;
}

const weekAhead = (today: Day, weeks: number) => addDays(mondayOfWeek(today), 7 * weeks);

export const DAY_FORMS: Form[] = [
  form("today|tdy", (_, { today }) => ({ date: today })),
  form("tomm?orr?ow|tmrw?|tmw|tomoz?|2moro", (_, { today }) => ({ date: addDays(today, 1) })),
  form("yesterday", (_, { today, lead, before }) =>
    lead || !before ? { date: addDays(today, -1), needs: "end" } : undefined,
  ),
  // These are also names. They are taken for one where a person would stand, or before another day.
  form(
    `(tod)|tom(?!,? (?:on |by )?(?:to[dmn]|tmr|this|next|every|in |the \\d|${WEEKDAY}\\b|${MONTH} \\d))`,
    ([tod], { today, lead, before, written }) =>
      /^T[a-z]/.test(written) ||
      (!lead &&
        !tod &&
        /^\S+ $|(?:\b(?:with|and|call|ring|text|e?mail|ask|tell|meet|see|pay|thank|remind|invite|visit|chase|up|uncle)|[&/]) $/i.test(
          before,
        ))
        ? undefined
        : { date: addDays(today, tod ? 0 : 1), needs: "end" },
  ),
  form("no (?:due )?date", () => ({ noDate: true, needs: "end" })),

  form(`(${WEEKDAY})(?:(?<!day)\\.(?= ))?`, ([name = ""], { written, before, lead, today }) => {
    const weekday = parseWeekday(name);
    if (written === "SAT" && !lead) return undefined;
    if (/\bwas $/i.test(before) && lead.startsWith("due"))
      return { weekday, week: weekdayOnOrAfter(addDays(today, -7), weekday) };
    return {
      weekday,
      needs: /^(?:sat|sun)$/.test(name) ? "end" : name.endsWith("day") ? "clause" : undefined,
    };
  }),
  form(`last (${WEEKDAY})`, ([name = ""], { today, looksBack, lead }) =>
    looksBack || lead.startsWith("due")
      ? { date: weekdayOnOrAfter(addDays(today, -7), parseWeekday(name)) }
      : undefined,
  ),
  // In "next Tuesday 16 March" the date says which Tuesday.
  form(
    `(?:this|next) (${WEEKDAY})(?=,? (?:(?:the )?\\d\\d?(?:st|nd|rd|th| ${MONTH}|/\\d+)|${MONTH} \\d+)\\b)`,
    ([name = ""]) => ({ weekday: parseWeekday(name) }),
  ),
  form(`(this |(?:this |the )?(?:up)?coming )(${WEEKDAY})`, ([which, name = ""], { today }) => {
    const date = weekdayOnOrAfter(today, parseWeekday(name));
    return date === today && which !== "this " ? { date: addDays(today, 7), otherDate: today } : { date };
  }),
  form(
    `(?:next|nxt) (${WEEKDAY}|weekend)|(${WEEKDAY}) next(?![^,.;!?])`,
    ([name, british = ""], { today }) => {
      const weekday = name === "weekend" ? "sat" : parseWeekday(name || british);
      const [date, coming] = [
        weekdayOnOrAfter(weekAhead(today, 1), weekday),
        weekdayOnOrAfter(today, weekday),
      ];
      return coming === today ? { date } : { date, otherDate: coming };
    },
  ),
  form(`(?:the )?(${WEEKDAY}|weekend|week) after next`, ([name = ""], { today }) => {
    const week = weekAhead(today, 2);
    return name === "week" ? { week } : { week, weekday: name === "weekend" ? "sat" : parseWeekday(name) };
  }),
  form("(?:this(?: coming)?|(?:at|over|on|by|before) the) (?:weekend|wknd)", (_, { today }) => ({
    date: weekdayOf(today) === "sun" ? today : weekdayOnOrAfter(today, "sat"),
  })),
  form(
    "(?:early |(?:the )?(?:start|beginning) of |of )?(?:next|nxt) (?:week|wk)",
    (_, { today, written, sofar }) =>
      /^of/i.test(written) && !sofar.weekday ? undefined : { week: weekAhead(today, 1) },
  ),
  form("(later )?this (?:week|wk)", ([later], { today }) => {
    const friday = addDays(mondayOfWeek(today), 4);
    const last = today > friday || (later && today === friday) ? addDays(friday, 2) : friday;
    return { week: later && addDays(today, 2) < last ? addDays(today, 2) : last };
  }),
  form("(?:the )?end of (?:the |this |(next) )?week|eow", ([next], { today }) => ({
    date: weekdayOnOrAfter(next ? weekAhead(today, 1) : today, "fri"),
  })),

  form("next (month|year)", ([unit], { today }) => ({
    date: unit === "month" ? addMonths(today, 1, 1) : `${Number(today.slice(0, 4)) + 1}-01-01`,
  })),
  form("(?:the )?end of (?:the |this |(next) )?(quarter|year)|eoy|year[ -]end", ([next, unit], { today }) => {
    const months = unit === "quarter" ? 3 : 12;
    return {
      date: addMonths(today, ((12 - Number(today.slice(5, 7))) % months) + (next ? months : 0), 31),
      needs: "clause",
    };
  }),
  form("eom|month[ -]end", (_, { today }) => ({ date: addMonths(today, 0, 31), needs: "end" })),
  form(
    `(?:the )?(?:(end|last day)(?: of)? |(mid)(?:dle of |[ -])|(?:start|beginning|first day) of )${SOME_MONTH}`,
    ([end, mid, next, month, year = ""], place) => {
      if (mid && month) return calendarDay(15, parseMonth(month), year, place);
      return dayInMonth(end ? 31 : mid ? 15 : 1, { next, month, year }, place);
    },
  ),
  form(
    `(?:the )?(${ORDINAL}|last) (${WEEKDAY}|${WORKDAY}) (?:of|in) ${SOME_MONTH}`,
    ([nth = "", kind = "", next, month, year = ""], place) => {
      const inMonthOf = (day: Day) => {
        const days = Array.from({ length: getDayOfMonth(addMonths(day, 0, 31)) }, (_, index) =>
          addMonths(day, 0, index + 1),
        );
        const isWorkday = new RegExp(WORKDAY).test(kind);
        return days
          .filter((one) =>
            isWorkday ? !weekdayOf(one).startsWith("s") : weekdayOf(one) === parseWeekday(kind),
          )
          .at(nth === "last" ? -1 : parseOrdinal(nth) - 1);
      };
      const { date: last = place.today } = dayInMonth(31, { next, month, year }, place);
      const found = inMonthOf(last);
      const date = found && found < place.today && !year ? inMonthOf(addMonths(last, month ? 12 : 1)) : found;
      return date ? { date } : { problem: `That month has no ${nth} ${kind}.` };
    },
  ),
  // A month alone is a day only as the start or the end of a repeat. "Until March" stops before March.
  form(`(?:in )?(${MONTH})${YEAR}`, ([month, year = ""], place) => {
    if (!place.sofar.repeat || !/^(?:start|begin|from|un?til|till|thr|end)/.test(place.lead))
      return undefined;
    const { date = place.today } = dayInMonth(
      /^(?:thr|end)/.test(place.lead) ? 31 : 1,
      { month, year },
      place,
    );
    return { date: /til/.test(place.lead) ? addDays(date, -1) : date };
  }),

  form(
    `(in (?:about |around )?|within |\\+ ?)?${SPAN}(?:(?:,| and)? (${COUNT}) days?)?(['’]?s? time| from now| ago)?`,
    ([lead, count = "", unit = "", days, tail], { today, sofar }) => {
      if (!lead && !tail && (!/^\d/.test(count) || Object.keys(sofar).length > 0)) return undefined;
      const sign = tail === " ago" ? -1 : 1;
      const day = addDays(addSpan(today, sign * parseCount(count), unit), days ? sign * parseCount(days) : 0);
      const needs = lead || (tail && sign > 0) ? undefined : "end";
      return /^(?:week|wk|fort)/.test(unit) && !days && !unit.endsWith("day")
        ? { week: day, needs }
        : { date: day, needs };
    },
  ),
  form(
    `(?:${SPAN}|(?:the )?(day|week|fortnight))(?: (?:from|after|(before))(?= )|(?<=weeks?|fortnight)(?: on)?(?= (?:today|tomorrow|${WEEKDAY})\\b))`,
    ([count = "", unit, single = "", back], { before, written }) =>
      // "Plan the week tomorrow" and "next week on Friday" move nothing.
      single &&
      (/^the (?:week|fortnight)(?: on)?$/i.test(written) ||
        (!/ /.test(written) && before !== "") ||
        /\b(?:the|this|next|last|every|half) $/i.test(before))
        ? undefined
        : { shift: (day) => addSpan(day, (back ? -1 : 1) * parseCount(count), unit || single) },
  ),
  form("week|fortnight", (_, { sofar, written, lead }) =>
    !lead && (sofar.weekday ?? sofar.date)
      ? { shift: (day) => addSpan(day, 1, written.toLowerCase()), needs: "end" }
      : undefined,
  ),

  form("((?:19|2\\d|00)\\d\\d)([-/.])(\\d\\d?)\\2(\\d\\d?)", ([year = "", , month, day], place) =>
    calendarDay(Number(day), Number(month), year, place),
  ),
  form(
    `(the )?(${ORDINAL}|\\d\\d?)(?: of |[ -]?)(${MONTH})(?:\\.(?= ))?(?:${YEAR}|-(\\d{4}|\\d\\d))`,
    ([the, day = "", month = "", year, joined = ""], place) => ({
      ...calendarDay(parseOrdinal(day), parseMonth(month), year || joined, place),
      needs: /^\d+ (?:may|mar|march)$|^[a-zA-Z]+ [a-zA-Z]+$/.test(place.written)
        ? "end"
        : the
          ? "clause"
          : undefined,
    }),
  ),
  form(
    `(${MONTH})\\.? ?(the )?(${ORDINAL}|\\d\\d?(?![:.]\\d| ?[ap]m\\b))${YEAR}`,
    ([month = "", the, day = "", year = ""], place) => {
      // "Call Jan first" and "Ask May 3 questions" are about people.
      const couldBeName = /^(?:jan|april|may|mar|march|june|august)$/.test(month) && !year;
      if (couldBeName && day === "first" && !the && !place.lead) return undefined;
      const needs = couldBeName && !/\d\D/.test(day) ? "clause" : undefined;
      return { ...calendarDay(parseOrdinal(day), parseMonth(month), year, place), needs };
    },
  ),
  form(
    "(?!24/7\\b(?!/))(\\d\\d?)(?:/(\\d\\d?)|([-/.])(\\d\\d?)\\3(\\d{4}|\\d\\d))",
    ([first, short, mark, long, year = ""], place) => {
      const [a, b] = [Number(first), Number(short || long)];
      // These are scores, sizes and versions, and not mistyped dates.
      if (year.length < 4 && (Math.min(a, b) > 12 || Math.max(a, b) > 31 || a * b === 0)) return undefined;
      if (year.length === 2 && mark !== "/" && !place.lead && place.written.length < 8) return undefined;
      const readings = [calendarDay(a, b, year, place), calendarDay(b, a, year, place)];
      if (mark !== "." && MONTH_FIRST_ZONES.test(place.timeZone)) readings.reverse();
      const [date, otherDate] = readings.flatMap((reading) => reading.date ?? []);
      const needs = year ? undefined : a < b && [2, 3, 4, 8, 10, 16].includes(b) ? "end" : "clause";
      return date
        ? { date, ...(otherDate && mark !== "." && { otherDate }), needs }
        : { ...readings[0], needs };
    },
  ),
  form(`(the )?(${ORDINAL})(?: (?:of )?(?:(next)|the|this) month)?`, ([the, nth = "", next], place) => {
    const { lead, before, sofar, today, written, looksBack } = place;
    const [day, namesMonth] = [parseOrdinal(nth), /month$/i.test(written)];
    // "Sam's 21st" is a birthday, and "do this first" names no day.
    const isExpected = lead !== "" || sofar.weekday !== undefined || namesMonth;
    if (
      /^\d/.test(nth)
        ? !isExpected && (day > 31 || /(?:['’]s|\b(?:my|his|her|our|their|came|in)) $/i.test(before))
        : !(the && isExpected) && !namesMonth
    )
      return undefined;
    const isBack = looksBack && !next;
    const date = (next ? [1] : isBack ? [0, -1, -2] : [0, 1, 2])
      .map((months) => addMonths(today, months, day))
      .find((one) => (isBack ? one <= today : one >= today) && getDayOfMonth(one) === day);
    const needs = namesMonth || sofar.weekday ? undefined : "end";
    return date
      ? { date, needs }
      : { problem: `${next ? "Next month has no" : "No month has a"} ${formatOrdinal(day)}.`, needs };
  }),
  ...HOLIDAYS.map(([name, month, day]) =>
    form(name, (_, place) =>
      place.lead || place.sofar.shift
        ? { ...calendarDay(day, month, "", { ...place, earliest: place.today }), needs: "end" }
        : undefined,
    ),
  ),
];

/** Gives a day of the coming month of that name, or of this month or the next. A short month gives its last day. */
function dayInMonth(
  day: number,
  { next, month, year }: { next?: string | undefined; month: string | undefined; year: string },
  place: Place,
): Part {
  const { today } = place;
  const earliest = addMonths(place.earliest > today ? place.earliest : today, 0, 1);
  const first = month
    ? calendarDay(1, parseMonth(month), year, { ...place, earliest })
    : { date: addMonths(today, next ? 1 : 0, 1) };
  if (!first.date) return first;
  const date = addMonths(first.date, 0, day);
  return { date: date < today && !month ? addMonths(date, 1, day) : date };
}

/** Builds a date, or says why it does not exist. Without a year it looks eight years on, as leap years can be that far apart. */
function calendarDay(day: number, month: number, year: string, { today, earliest }: Place): Part {
  const named = year.endsWith("year")
    ? String(Number(today.slice(0, 4)) + (year.startsWith("next") ? 1 : 0))
    : year;
  const date = named
    ? buildDay(named, month, day)
    : Array.from({ length: 10 }, (_, ahead) =>
        buildDay(String(Number(earliest.slice(0, 4)) + ahead), month, day),
      ).find((one) => one && one >= earliest);
  if (date) return { date };
  if (month < 1 || month > 12) return { problem: `There is no month ${month}.` };
  if (named.length === 4 && named < "1900") return { problem: `The year ${named} is too long ago.` };
  const name = new Date(Date.UTC(2000, month - 1)).toLocaleString("en", { month: "long", timeZone: "UTC" });
  return { problem: `There is no ${`${day} ${name} ${named}`.trim()}.` };
}
