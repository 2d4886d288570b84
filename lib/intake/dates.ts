import { casual, GB } from "chrono-node/en";
import { addDays, type Day, dayIn, type Instant, isDay } from "@/lib/domain/agenda/time";
import type { FoundDate } from "@/lib/domain/routing/knowledge";

const UNITS = "first second third fourth fifth sixth seventh eighth ninth".split(" ");
const ORDINALS = [
  ...UNITS,
  ..."tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth".split(
    " ",
  ),
  ...UNITS.map((unit) => `twenty ${unit}`),
  "thirtieth",
  "thirty first",
];

/** What chrono does not read, or reads as something else. */
const PHRASES: [RegExp, (today: Day, match: string[]) => Day | undefined][] = [
  [/\b(?:the )?day after tomorrow\b/i, (today) => addDays(today, 2)],
  [/\b(?:in|within) a fortnight\b/i, (today) => addDays(today, 14)],
  [
    /\b(?:the )?(?:end of (?:the )?(?:day|play)|close of business|eod|cob)\b(?! (?:on )?(?:tomorrow|\w+day))/i,
    (today) => today,
  ],
  [
    /\b(?:(?:the )?end of (?:the |this |(next) )?week|eow)\b/i,
    (today, [, next]) =>
      addDays(today, ((12 - weekdayOf(today)) % 7) + (next && weekdayOf(today) % 6 !== 0 ? 7 : 0)),
  ],
  [
    /\b(?:the )?end of (?:the |this |(next) )?month\b/i,
    (today, [, next]) => addDays(dayOfMonth(today, next ? 2 : 1, 1), -1),
  ],
  [
    new RegExp(
      `(?<=\\b(?:by|on|before|until|due|than) )the (\\d\\d?(?:st|nd|rd|th)|${ORDINALS.join("|").replaceAll(" ", "[ -]")})(?=[.,;!?]|$| (?:and|at|so|or|please|if|because|then|to|i|we)\\b)`,
      "i",
    ),
    (today, [, said = ""]) => {
      const number = Number.parseInt(said) || ORDINALS.indexOf(said.toLowerCase().replace("-", " ")) + 1;
      return [0, 1, 2]
        .map((months) => dayOfMonth(today, months, number))
        .find((day) => day >= today && Number(day.slice(8)) === number);
    },
  ],
];

const COULD_BE_A_DATE =
  /\d|day|tonight|tomorrow|tmr|week|month|year|\bthis (?:morning|afternoon|evening)|\b(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i;
const MONTH_FIRST =
  /^(?:US\/|America\/(?:New_York|Chicago|Denver|Los_Angeles|Phoenix|Anchorage|Detroit|Boise|Indiana|Kentucky|Toronto|Vancouver|Edmonton|Winnipeg|Halifax)|Pacific\/Honolulu|Asia\/Manila)/;

/** The deadline that an errand names, counted from the day on which it was said. */
export function findDate(text: string, saidAt: Instant, timeZone: string): FoundDate | undefined {
  const today = dayIn(timeZone, saidAt);
  for (const [pattern, dayOf] of PHRASES) {
    const match = pattern.exec(text);
    const on = match && dayOf(today, match);
    if (match && on) return { on, text: match[0], at: match.index };
  }
  if (!COULD_BE_A_DATE.test(text)) return undefined;

  // Midnight in UTC stands for the owner's day, so that neither zone has a say.
  const reference = { instant: new Date(`${today}T00:00:00Z`), timezone: 0 };
  const dates = (MONTH_FIRST.test(timeZone) ? casual : GB)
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
  return (
    dates.find(({ at }) => /\b(?:by|before|due|until|than) (?:the )?$/i.test(text.slice(0, at))) ?? dates[0]
  );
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
  if (/^(?:on )?(?:sat|sun|wed|mon)\b\W*$/i.test(said)) return isLed && !/^on/.test(said.slice(3));
  if (/^[\d.]+$|^\d+-\d+$/.test(said)) return /\d{4}$/.test(said);
  if (/^\d+\/\d+$/.test(said)) return isLed;
  return !/^\d+ (?:may|march)\b/.test(said) || isLed;
}

function weekdayOf(day: Day): number {
  return new Date(day).getUTCDay();
}

/** A day that the month lacks runs over into the next. */
function dayOfMonth(today: Day, monthsAhead: number, number: number): Day {
  return new Date(Date.UTC(Number(today.slice(0, 4)), Number(today.slice(5, 7)) - 1 + monthsAhead, number))
    .toISOString()
    .slice(0, 10);
}
