import { checkRhythm, isByMonths, type Repeat, type Rhythm, spellRepeat } from "../agenda/repeat";
import { counted } from "../text";
import { MONTH, WEEKDAY, weekdayIn } from "./dates";
import { COUNT, countIn, endsTheLine, endsTheWords, type Meaning, type Phrase, phrase } from "./guess";

export const MOST_EVERY = 999;

const UNIT = "(day|week|fortnight|month|quarter|year)s?";
const DAYS = `(?:${WEEKDAY})s?(?:(?:, ?| and | ?& ?|/)(?:${WEEKDAY})s?){0,6}`;
const ON = `(?: on (?:(${DAYS})|the (\\d\\d?(?:st|nd|rd|th)|last day)(?! (?:of )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))))?`;
const AFTER = "(?:after|from) (?:completion|(?:it is |it's )?done|(?:the )?last(?: (?:time|one|visit))?)";

const UNITS: Record<string, Pick<Rhythm, "every" | "unit">> = {
  day: { every: 1, unit: "day" },
  week: { every: 1, unit: "week" },
  fortnight: { every: 2, unit: "week" },
  month: { every: 1, unit: "month" },
  quarter: { every: 3, unit: "month" },
  year: { every: 1, unit: "year" },
};

export const REPEATS: Phrase[] = [
  phrase(
    "(?:on |at |by )?(?:the )?(?:(\\d\\d?(?:st|nd|rd|th))(?: day)?|(first(?: day)?|start)|last day|end) of (?:every|each) month",
    ([nth, first]) => repeat({ unit: "month", nth: nth || (first ? "1st" : "last day") }),
  ),
  phrase(
    `(?:every|each) (?:(other|${COUNT}) )?${UNIT}${ON}( ${AFTER})?`,
    ([count, unit, days, nth, after], { before }) =>
      // "The first Friday of every month" is no repeat that Docket has, and half of it would mislead.
      / of $/i.test(before) ? undefined : repeat({ count, unit, days, nth, after }),
  ),
  phrase(`(${COUNT}) ${UNIT} (${AFTER})`, ([count, unit, after]) => repeat({ count, unit, after })),
  phrase(`(?:every|each) (other )?(${DAYS})`, ([other, days]) =>
    repeat({ count: other?.trim(), unit: "week", days }),
  ),
  phrase(`(on )?((?=\\w+days)${DAYS})`, ([on, days], around) =>
    on || endsTheWords(around) ? repeat({ unit: "week", days }) : undefined,
  ),
  // The date itself is read afterwards, as its first occurrence.
  phrase(`every(?= (?:\\d\\d?(?:st|nd|rd|th)? (?:of )?(?:${MONTH})\\b|(?:${MONTH}) \\d))`, () =>
    repeat({ unit: "year" }),
  ),
  phrase("every (\\d\\d?(?:st|nd|rd|th))", ([nth], around) =>
    endsTheLine(around) ? repeat({ unit: "month", nth }) : undefined,
  ),
  phrase("(?:every|each) weekday|on weekdays", () => repeat({ unit: "week", days: "mon tue wed thu fri" })),
  // "Weekly" is more often part of a title, as in "Send the weekly report".
  phrase(
    `(daily|weekly|fortnightly|monthly|quarterly|yearly|annually)${ON}`,
    ([word = "", days, nth], around) => {
      const unit = { daily: "day", annually: "year" }[word] ?? word.slice(0, -2);
      const isLast = endsTheWords(around) && !/\b(?:the|an?) $/i.test(around.before);
      return days || nth || isLast ? repeat({ unit, days, nth }) : undefined;
    },
  ),
];

function repeat({
  count,
  unit = "",
  days,
  nth,
  after,
}: Partial<Record<"count" | "unit" | "days" | "nth" | "after", string | undefined>>): Meaning | undefined {
  const base = UNITS[unit];
  if (!base) return undefined;
  const every = base.every * (count === "other" ? 2 : countIn(count ?? ""));
  const monthDay = nth ? Number.parseInt(nth === "last day" ? "31" : nth) : undefined;
  const refused = (problem: string) => ({ says: "Not a repeat", fields: {}, problem });
  if (every < 1) return refused(`A repeat every ${counted(every, base.unit)} never occurs.`);
  if (every > MOST_EVERY) return refused(`A repeat is at most ${counted(MOST_EVERY, base.unit)} apart.`);
  if (nth && (monthDay === 0 || Number(monthDay) > 31))
    return refused(`No month has a ${nth}, so that never occurs.`);

  const checked = checkRhythm<Repeat>({
    every,
    unit: base.unit,
    ...(days && { weekdays: days.match(new RegExp(WEEKDAY, "g"))?.map(weekdayIn) }),
    ...(monthDay && { monthDay }),
    from: after ? "completion" : "schedule",
    // Last week's bins are past helping, and last month's rent is still owed.
    missed: after || isByMonths(base) ? "carry" : "lapse",
  });
  if (!checked.ok) return refused(checked.refusal.detail);
  const missed = checked.value.missed === "lapse" ? ", lapsing if missed" : "";
  return { says: spellRepeat(checked.value) + missed, fields: { repeat: checked.value } };
}
