import { type Weekday, WEEKDAYS } from "../agenda/days";

// The vocabulary of dates, as pieces of regular expressions that capture nothing.

export const WEEKDAY =
  "(?:mon(?:day)?|tue(?:s(?:day)?)?|wed(?:s|nesday)?|thu(?:r(?:s(?:day)?)?)?|fri(?:day)?|sat(?:urday)?|sun(?:day)?)";
export const MONTH =
  "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
export const WORKDAY = "(?:work(?:ing)? ?day|business day|week ?day)";
export const UNIT = "(?:day|week|wk|fortnight|month|quarter|year|yr)";
export const PART_OF_DAY = "(?:morning|lunchtime|afternoon|evening|night)";

const ONES =
  "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");

export const HOUR = `(?:\\d\\d?|${ONES.slice(0, 12).join("|")})`;
export const COUNT = `(?:\\d{1,4}|(?:a )?couple(?: of)?|an?|(?:${TENS.join("|")})(?:[ -](?:${ONES.slice(0, 9).join("|")}))?|${ONES.join("|")})`;
export const ORDINAL =
  "(?:\\d\\d?(?:st|nd|rd|th)|(?:twenty[ -]|thirty[ -])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin)th)|(?:ten|eleven|twelf|(?:thir|four|fif|six|seven|eigh|nine)teen|twentie|thirtie)th)";

export function parseWeekday(word: string): Weekday {
  return WEEKDAYS.find((day) => word.startsWith(day)) ?? "mon";
}

export function parseCount(words: string): number {
  if (/couple|other/.test(words)) return 2;
  const value = (word: string) =>
    TENS.includes(word) ? 10 * (TENS.indexOf(word) + 2) : ONES.indexOf(word) + 1;
  return /^\d/.test(words)
    ? Number(words)
    : words.split(/[ -]/).reduce((sum, word) => sum + value(word), 0) || 1;
}

/** Turns a count of any unit into days, weeks, months or years. */
export function parseSpan(
  count: number,
  unit: string,
): { every: number; unit: "day" | "week" | "month" | "year" } {
  if (/^(?:w|f)/.test(unit)) return { every: unit === "fortnight" ? 2 * count : count, unit: "week" };
  if (/^(?:mon|q)/.test(unit)) return { every: unit === "quarter" ? 3 * count : count, unit: "month" };
  return { every: count, unit: unit.startsWith("y") ? "year" : "day" };
}
