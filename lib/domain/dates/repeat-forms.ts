import { type Weekday, WEEKDAYS } from "../agenda/days";
import type { RepeatPattern } from "../agenda/repeat";
import { addDays } from "../agenda/time";
import { distinct } from "../values";
import { addSpan } from "./day-forms";
import { type Form, form, parseOrdinal, type Part } from "./parts";
import {
  COUNT,
  MONTH,
  ORDINAL,
  PART_OF_DAY,
  parseCount,
  parseSpan,
  parseWeekday,
  UNIT,
  WEEKDAY,
  WORKDAY,
} from "./words";

const EVERY = "(?:every|each|ev)(!?) ?";
const AND = "(?:,? and |, ?| ?[&/+] ?| )";
const DAY_NAME = `(?:${WEEKDAY}(?: ?[-–] ?| to | through | thru )${WEEKDAY}|${WORKDAY}|weekend|${WEEKDAY})`;
const DAY_NAMES = `${DAY_NAME}s?(?:${AND}${DAY_NAME}s?){0,6}`;
const NTH = `(?:the )?(?:${ORDINAL}|last)(?: (?:${WEEKDAY}|${WORKDAY}|day))?`;
const NTHS = `${NTH}(?:${AND}${NTH}){0,9}(?! (?:of )?${MONTH}\\b)`;
const ON = `(?: (?:on )?(${DAY_NAMES})| on (${NTHS})(?: of the month)?)?`;
const AFTER_DONE =
  "(?:after|from|when) (?:completion|completed|(?:it is |it['’]s )?done|(?:the )?last(?: (?:time|one|visit))?)";

const findAll = (source: string, words: string): string[] => words.match(new RegExp(source, "g")) ?? [];

function parseDayNames(words: string): Weekday[] {
  return findAll(DAY_NAME, words).flatMap((name) => {
    if (name === "weekend") return "sat";
    const [first = 0, last = first] = new RegExp(WORKDAY).test(name)
      ? [0, 4]
      : findAll(WEEKDAY, name).map((day) => WEEKDAYS.indexOf(parseWeekday(day)));
    return [...WEEKDAYS, ...WEEKDAYS].slice(first, (last < first ? last + 7 : last) + 1);
  });
}

/** Builds a repeat from its interval and the words for its days: weekdays, or places in the month such as "2nd Friday". */
function repeatOf(span: RepeatPattern, names = "", nths = "", fromCompletion = ""): Part {
  const numbers = findAll(`${ORDINAL}|last|\\d+`, nths).map((nth) =>
    nth === "last" ? -1 : parseOrdinal(nth),
  );
  const kinds = distinct(findAll(DAY_NAME, nths).map((kind) => parseDayNames(kind).join(" ")));
  const monthDays = distinct(numbers.map((nth) => (nth === -1 ? 31 : nth)));
  if (kinds.length > 1) return { unusable: true };
  if (numbers.some((nth) => nth === 0 || nth > 31))
    return { problem: "No month has such a day, so that never occurs." };
  const days = kinds[0]
    ? { weekdays: parseDayNames(kinds[0]), positions: numbers }
    : monthDays.length > 1
      ? { monthDays }
      : monthDays[0] && { monthDay: monthDays[0] };
  return {
    repeat: { ...span, ...(names && { weekdays: parseDayNames(names) }), ...days },
    ...(fromCompletion && { fromCompletion: true }),
  };
}

const WEEKLY = parseSpan(1, "week");
const MONTHLY = parseSpan(1, "month");

export const REPEAT_FORMS: Form[] = [
  form(
    `${EVERY}(?:(other|${COUNT})|(?!first|1st)(${ORDINAL}))? ?(${UNIT}|${PART_OF_DAY})s?${ON}`,
    ([bang, count = "", nth, unit = "", names, nths]) => ({
      ...repeatOf(parseSpan(nth ? parseOrdinal(nth) : parseCount(count), unit), names, nths, bang),
      ...(new RegExp(`^${PART_OF_DAY}`).test(unit) && { partOfDay: unit }),
    }),
  ),
  // "Weekly" is often part of a title, as in "Send the weekly report".
  form(
    `(?:(daily|nightly|(?:bi-?)?weekly|fortnightly|monthly|quarterly|yearly|annually)|once (?:an?|per) (${UNIT}))${ON}`,
    ([word = "", unit, names, nths]) => ({
      ...repeatOf(
        parseSpan(1, unit || word.replace(/^bi.*/, "fortnight").replace("annual", "year").replace(/ly$/, "")),
        names,
        nths,
      ),
      needs: names || nths || unit ? undefined : "end",
    }),
  ),
  form(`(?:${EVERY}(other )?|(alternate ))(${DAY_NAMES})`, ([bang, other, alternate, names]) =>
    repeatOf(parseSpan(other || alternate ? 2 : 1, "week"), names, "", bang),
  ),
  form(`(?=\\w+(?:day|end)s)${DAY_NAMES}`, (_, { written }) => ({
    ...repeatOf(WEEKLY, written.toLowerCase()),
    needs: "end",
  })),
  form(
    `${EVERY}(${NTHS}|\\d\\d?(?:${AND}\\d\\d?){0,9}(?! (?:of )?${MONTH}\\b))( (?:of|in) (?:the|each|every|a) month)?`,
    ([bang, nths = "", month]) =>
      // "Every second Tuesday" is as often every other one as the month's second.
      !month && /^second \w+$/.test(nths)
        ? { unusable: true }
        : {
            ...repeatOf(MONTHLY, "", nths, bang),
            needs: month || /day|mon|tue|wed|thu|fri|sat|sun/.test(nths) ? undefined : "end",
          },
  ),
  form(
    `(?:(${NTHS})|(?:the )?(?:(end)|start|beginning)) (?:of |in )?(?:every|each) (?:(other|${COUNT}) )?months?`,
    ([nths, end, count = ""]) =>
      repeatOf(parseSpan(parseCount(count), "month"), "", nths || (end ? "last" : "1st")),
  ),
  // In "every 3 May" the date is a part of its own, and gives the first occurrence.
  form(`(?:every|each|ev)(?= (?:(?:${ORDINAL}|\\d\\d?) (?:of )?${MONTH}\\b|${MONTH}\\.? \\d))`, () =>
    repeatOf(parseSpan(1, "year")),
  ),
  form(`(${COUNT}) (${UNIT})s? ${AFTER_DONE}`, ([count = "", unit = ""]) =>
    repeatOf(parseSpan(parseCount(count), unit), "", "", "!"),
  ),
  form(AFTER_DONE, (_, { sofar }) => sofar.repeat && { fromCompletion: true }),
  form(`after (\\d+) (${UNIT})s?`, ([count = "", unit = ""]) => ({
    ...repeatOf(parseSpan(Number(count), unit), "", "", "!"),
    needs: "end",
  })),
  form(
    `for (?:the next )?(${COUNT}) (${UNIT})s?`,
    ([count = "", unit = ""], { sofar }) =>
      sofar.repeat && { lasts: (first) => addDays(addSpan(first, parseCount(count), unit), -1) },
  ),
  form(
    `${EVERY}(?:\\S+ )?(?:hour|hr|min|minute|${WORKDAY}(?=s))s?|hourly|${EVERY}(?:few|\\d+(?:-| or | to )\\d+) ${UNIT}s|(?:twice|\\S+ times|\\dx) (?:(?:an?|per|every) ${UNIT}|daily|weekly|monthly|yearly)`,
    () => ({ unusable: true }),
  ),
];
