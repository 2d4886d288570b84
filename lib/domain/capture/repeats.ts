import {
  checkRepeatPattern,
  isMonthlyOrYearly,
  type TaskRepeat,
  type RepeatPattern,
  formatRepeat,
} from "../agenda/repeat";
import { formatCount } from "../text";
import { MONTH_PATTERN, WEEKDAY_PATTERN, parseWeekday } from "./dates";
import {
  COUNT_PATTERN,
  parseCountWord,
  isAtEndOfLine,
  isAtEndIgnoringTime,
  type PhraseMeaning,
  type PhraseMatcher,
  createPhraseMatcher,
} from "./phrases";

export const MAX_REPEAT_INTERVAL = 999;

const UNIT_PATTERN = "(day|week|fortnight|month|quarter|year)s?";
const WEEKDAY_LIST_PATTERN = `(?:${WEEKDAY_PATTERN})s?(?:(?:, ?| and | ?& ?|/)(?:${WEEKDAY_PATTERN})s?){0,6}`;
const ON_DAYS_PATTERN = `(?: on (?:(${WEEKDAY_LIST_PATTERN})|the (\\d\\d?(?:st|nd|rd|th)|last day)(?! (?:of )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))))?`;
const AFTER_COMPLETION_PATTERN =
  "(?:after|from) (?:completion|(?:it is |it's )?done|(?:the )?last(?: (?:time|one|visit))?)";

const INTERVAL_BY_UNIT_WORD: Record<string, Pick<RepeatPattern, "every" | "unit">> = {
  day: { every: 1, unit: "day" },
  week: { every: 1, unit: "week" },
  fortnight: { every: 2, unit: "week" },
  month: { every: 1, unit: "month" },
  quarter: { every: 3, unit: "month" },
  year: { every: 1, unit: "year" },
};

export const REPEAT_MATCHERS: PhraseMatcher[] = [
  createPhraseMatcher(
    "(?:on |at |by )?(?:the )?(?:(\\d\\d?(?:st|nd|rd|th))(?: day)?|(first(?: day)?|start)|last day|end) of (?:every|each) month",
    ([nth, first]) => toRepeatMeaning({ unit: "month", nth: nth || (first ? "1st" : "last day") }),
  ),
  createPhraseMatcher(
    `(?:every|each) (?:(other|${COUNT_PATTERN}) )?${UNIT_PATTERN}${ON_DAYS_PATTERN}( ${AFTER_COMPLETION_PATTERN})?`,
    ([count, unit, days, nth, after], { before }) =>
      // Docket cannot repeat on "the first Friday of every month", and matching only "every month" would mislead.
      / of $/i.test(before) ? undefined : toRepeatMeaning({ count, unit, days, nth, after }),
  ),
  createPhraseMatcher(
    `(${COUNT_PATTERN}) ${UNIT_PATTERN} (${AFTER_COMPLETION_PATTERN})`,
    ([count, unit, after]) => toRepeatMeaning({ count, unit, after }),
  ),
  createPhraseMatcher(`(?:every|each) (other )?(${WEEKDAY_LIST_PATTERN})`, ([other, days]) =>
    toRepeatMeaning({ count: other?.trim(), unit: "week", days }),
  ),
  createPhraseMatcher(`(on )?((?=\\w+days)${WEEKDAY_LIST_PATTERN})`, ([on, days], around) =>
    on || isAtEndIgnoringTime(around) ? toRepeatMeaning({ unit: "week", days }) : undefined,
  ),
  // In "every 3 May" only "every" is matched here. The date is parsed afterwards, as the first occurrence.
  createPhraseMatcher(
    `every(?= (?:\\d\\d?(?:st|nd|rd|th)? (?:of )?(?:${MONTH_PATTERN})\\b|(?:${MONTH_PATTERN}) \\d))`,
    () => toRepeatMeaning({ unit: "year" }),
  ),
  createPhraseMatcher("every (\\d\\d?(?:st|nd|rd|th))", ([nth], around) =>
    isAtEndOfLine(around) ? toRepeatMeaning({ unit: "month", nth }) : undefined,
  ),
  createPhraseMatcher("(?:every|each) weekday|on weekdays", () =>
    toRepeatMeaning({ unit: "week", days: "mon tue wed thu fri" }),
  ),
  // "Weekly" is often part of a title ("Send the weekly report"), so it counts only at the end or with a day.
  createPhraseMatcher(
    `(daily|weekly|fortnightly|monthly|quarterly|yearly|annually)${ON_DAYS_PATTERN}`,
    ([word = "", days, nth], around) => {
      const unit = { daily: "day", annually: "year" }[word] ?? word.slice(0, -2);
      const isLast = isAtEndIgnoringTime(around) && !/\b(?:the|an?) $/i.test(around.before);
      return days || nth || isLast ? toRepeatMeaning({ unit, days, nth }) : undefined;
    },
  ),
];

function toRepeatMeaning({
  count,
  unit = "",
  days,
  nth,
  after,
}: Partial<Record<"count" | "unit" | "days" | "nth" | "after", string | undefined>>):
  PhraseMeaning | undefined {
  const base = INTERVAL_BY_UNIT_WORD[unit];
  if (!base) return undefined;
  const every = base.every * (count === "other" ? 2 : parseCountWord(count ?? ""));
  const monthDay = nth ? Number.parseInt(nth === "last day" ? "31" : nth) : undefined;
  const refused = (problem: string) => ({ says: "Not a repeat", fields: {}, problem });
  if (every < 1) return refused(`A repeat every ${formatCount(every, base.unit)} never occurs.`);
  if (every > MAX_REPEAT_INTERVAL)
    return refused(`A repeat is at most ${formatCount(MAX_REPEAT_INTERVAL, base.unit)} apart.`);
  if (nth && (monthDay === 0 || Number(monthDay) > 31))
    return refused(`No month has a ${nth}, so that never occurs.`);

  const checked = checkRepeatPattern<TaskRepeat>({
    every,
    unit: base.unit,
    ...(days && { weekdays: days.match(new RegExp(WEEKDAY_PATTERN, "g"))?.map(parseWeekday) }),
    ...(monthDay && { monthDay }),
    from: after ? "completion" : "schedule",
    // A missed daily or weekly chore (the bins) lapses, but a missed monthly one (the rent) is still owed.
    missed: after || isMonthlyOrYearly(base) ? "carry" : "lapse",
  });
  if (!checked.ok) return refused(checked.refusal.detail);
  const missed = checked.value.missed === "lapse" ? ", lapsing if missed" : "";
  return { says: formatRepeat(checked.value) + missed, fields: { repeat: checked.value } };
}
