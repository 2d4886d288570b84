import { casual, GB } from "chrono-node/en";
import { addDays, type Day, dayInTimeZone, type Instant, isDay } from "@/lib/domain/agenda/time";
import { zoneWritesMonthFirst } from "@/lib/domain/capture/dates";
import type { DateMatch } from "@/lib/domain/intake/planner-context";

const UNIT_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth".split(" ");
const ORDINALS = [
  ...UNIT_ORDINALS,
  ..."tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth".split(
    " ",
  ),
  ...UNIT_ORDINALS.map((unit) => `twenty ${unit}`),
  "thirtieth",
  "thirty first",
];

const ORDINAL = `\\d\\d?(?:st|nd|rd|th)|${ORDINALS.toReversed().join("|").replaceAll(" ", "[ -]")}`;
const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday".split(" ");
const [MONTH, WEEKDAY] = [MONTHS.join("|"), WEEKDAYS.join("|")];
const UNIT_NUMBERS = "one two three four five six seven eight nine".split(" ");
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
/**
 * Matches what may follow an ordinal that means a day. "On the second, please" is a date, but "on the second draft" is
 * not.
 */
const WORDS_AFTER_ORDINAL_DAY =
  "(?=[.,;!?]|$| (?:and|at|so|or|please|if|because|then|to|i|we|otherwise|for|but|as|about|with|latest)\\b)";

type PhraseParser = (today: Day, match: (string | undefined)[]) => Day | undefined;

/** Date phrases that the chrono library misses or misreads, each with a function that works out the day. */
const DATE_PHRASES = Object.entries<PhraseParser>({
  "(?:the )?day after tomorrow": (today) => addDays(today, 2),
  "(?:in|within) a fortnight": (today) => addDays(today, 14),
  [`(?:in|within) (${TENS.join("|")})(?:[ -](${UNIT_NUMBERS.join("|")}))? days`]: (
    today,
    [, tens = "", units = ""],
  ) => addDays(today, 10 * (TENS.indexOf(tens) + 2) + UNIT_NUMBERS.indexOf(units) + 1),
  [`a week (?:on |from )?(today|tomorrow|${WEEKDAY})`]: (today, [, day = ""]) =>
    addDays(
      WEEKDAYS.includes(day) ? nextWeekday(today, WEEKDAYS.indexOf(day)) : today,
      day === "tomorrow" ? 8 : 7,
    ),
  "(?:the )?(?:end of (?:the )?(?:day|play)|close of business|eod|cob)\\b(?! (?:on )?(?:tomorrow|\\w+day))": (
    today,
  ) => today,
  "(?:the )?end of (?:the |this |(next) )?week|eow|(?<!day )this week(?!')": (today, [, next]) =>
    addDays(nextWeekday(today, 5), next && weekdayOf(today) % 6 !== 0 ? 7 : 0),
  [`(?<!(?:day|of|mon|tue|wed|thu|fri),? )next week(?!'|,? (?:on )?(?:${WEEKDAY}))`]: (today) =>
    nextWeekday(addDays(today, 1), 1),
  "(?:over|at) the weekend": (today) => (weekdayOf(today) === 0 ? today : nextWeekday(today, 6)),
  "(?:the )?end of (?:the |this |(next) )?month": (today, [, next]) =>
    addDays(dayOfMonth(today, next ? 2 : 1, 1), -1),
  [`(?:the )?end of (${MONTH})(?! \\d{4})`]: (today, [, month = ""]) =>
    addDays(dayOfMonth(today, monthsUntil(today, month) + 1, 1), -1),
  "(?:the )?end of (?:the|this) year": (today) => `${today.slice(0, 4)}-12-31`,
  [`(${MONTH}) the (${ORDINAL})`]: (today, [, month = "", day = ""]) =>
    findNextOrdinalDay(today, day, [monthsUntil(today, month), monthsUntil(today, month) + 12]),
  [`(?:(?<=\\b(?:by|on|before|until|due|than) )|(?:${WEEKDAY}),? )the (${ORDINAL})${WORDS_AFTER_ORDINAL_DAY}`]:
    (today, [, day = ""]) => findNextOrdinalDay(today, day, [0, 1, 2]),
}).map(([pattern, read]) => ({ pattern: new RegExp(`\\b(?:${pattern})\\b`, "i"), read }));

const COULD_BE_A_DATE =
  /\d|day|tonight|tomorrow|tmr|week|month|year|\bthis (?:morning|afternoon|evening)|\b(?:mon|tues?|wed|thur?s?|fri|sat|sun|jan\w*|feb\w*|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep\w*|oct\w*|nov\w*|dec(?:ember)?)\b/i;
/**
 * Finds the deadline in a sentence such as "send it by Friday". Relative dates count from the day on which it was
 * said.
 */
export function findDeadlineInText(text: string, saidAt: Instant, timeZone: string): DateMatch | undefined {
  const today = dayInTimeZone(timeZone, saidAt);
  const phrases = DATE_PHRASES.flatMap(({ pattern, read }) => {
    const match = pattern.exec(text);
    const on =
      match &&
      read(
        today,
        Array.from(match, (part?: string) => part?.toLowerCase()),
      );
    return match && on ? { on, text: match[0], at: match.index } : [];
  });
  // Phrases that were already matched are masked, so that chrono does not parse part of them again.
  const rest = phrases.reduce((left, { text: said }) => left.replace(said, "#".repeat(said.length)), text);
  const dates = [...phrases, ...parseWithChrono(rest, today, timeZone)].sort((a, b) => a.at - b.at);
  return (
    dates.find(({ at }) => /\b(?:by|before|due|until|than) (?:the )?$/i.test(text.slice(0, at))) ?? dates[0]
  );
}

function parseWithChrono(text: string, today: Day, timeZone: string): DateMatch[] {
  if (!COULD_BE_A_DATE.test(text)) return [];

  // The owner's day is passed to chrono as midnight UTC, so that neither the owner's zone nor the machine's can shift
  // it.
  const reference = { instant: new Date(`${today}T00:00:00Z`), timezone: 0 };
  return (zoneWritesMonthFirst(timeZone) ? casual : GB)
    .parse(text, reference, { forwardDate: true })
    .flatMap(({ start, text: said, index: at }) => {
      const on = (["year", "month", "day"] as const)
        .map((part) => String(start.get(part)).padStart(2, "0"))
        .join("-");
      const namesADay =
        start.isCertain("day") ||
        start.isCertain("weekday") ||
        /week|tonight|this (?:morning|afternoon|evening)|(?:in|within) .*month/i.test(said);
      return namesADay &&
        isDay(on) &&
        on >= today &&
        isMeantAsADate(text.slice(0, at), said, text.slice(at + said.length))
        ? { on, text: said, at }
        : [];
    });
}

function isMeantAsADate(before: string, said: string, after: string): boolean {
  const isLed = /\b(?:by|on|before|due|until|than|for) $/i.test(before) || /^(?:on|this|next) /i.test(said);
  const isAboutSomethingElse =
    /\b(?:from|since|last|of|about|dated|every|each|after|the) $/i.test(before) &&
    !/^(?:\d|\w+ of )/.test(said);
  if (/^['’]s/.test(after) || (isAboutSomethingElse && !/\b(?:by|on|before|until|than) the $/i.test(before)))
    return false;
  if (
    /second\b(?! of)|\bmin|\bhour|\bnow\b|\bago\b|^for |^last |\blater\b/i.test(said) &&
    !/ of |^\w+ (?:the )?(?:twenty.)?second/i.test(said)
  )
    return false;
  if (/^(?:an?|one) (?:day|week|month)$/i.test(said)) return false;
  if (/^(?:on )?(?:sat|sun|wed|mon)\b\W*$/i.test(said)) return isLed && !/^on/.test(said.slice(3));
  if (/^[\d.]+$|^\d+-\d+$/.test(said)) return /\d{4}$/.test(said);
  if (/^\d+\/\d+$/.test(said)) return isLed;
  return !/^\d+ (?:may|march)\b/.test(said) || isLed;
}

/** Returns the next day that falls on the given weekday, or today if today is that weekday. */
function nextWeekday(today: Day, weekday: number): Day {
  return addDays(today, (weekday + 7 - weekdayOf(today)) % 7);
}

function monthsUntil(today: Day, month: string): number {
  return (MONTHS.indexOf(month) + 13 - Number(today.slice(5, 7))) % 12;
}

/**
 * Returns the first day, from today on, whose day of the month is this ordinal. Only the months in `monthsAhead` are
 * tried.
 */
function findNextOrdinalDay(today: Day, ordinal: string, monthsAhead: number[]): Day | undefined {
  const number = Number.parseInt(ordinal) || ORDINALS.indexOf(ordinal.replace("-", " ")) + 1;
  return monthsAhead
    .map((months) => dayOfMonth(today, months, number))
    .find((day) => day >= today && Number(day.slice(8)) === number);
}

function weekdayOf(day: Day): number {
  return new Date(day).getUTCDay();
}

/**
 * Returns the given day of a month that is `monthsAhead` from now. A day past that month's end overflows into the
 * next.
 */
function dayOfMonth(today: Day, monthsAhead: number, number: number): Day {
  return new Date(Date.UTC(Number(today.slice(0, 4)), Number(today.slice(5, 7)) - 1 + monthsAhead, number))
    .toISOString()
    .slice(0, 10);
}
