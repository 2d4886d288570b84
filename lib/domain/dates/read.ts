import { parseCaptureLine } from "../capture/parse-capture";
import type { DateReading, FoundDate, Said } from "./reading";

/** Finds the dates, times and repeats in a line or a sentence, from left to right. */
export function findDates(text: string, said: Said): FoundDate[] {
  return parseCaptureLine(`_ ${text}`, { ...said, domains: [], contexts: [] })
    .guesses.filter(({ fields, problem }) => fields.dueOn ?? fields.repeat ?? problem)
    .map(({ fields: { dueOn, repeat }, problem, text: words }) => ({
      text: words,
      at: text.indexOf(words),
      ...(dueOn && { day: dueOn }),
      ...(repeat && { repeat }),
      ...(problem && { problem }),
    }));
}

/** Reads the whole text of a date field. The reading has a `day` or a `problem`, unless the text asks for no date. */
export function readDateField(text: string, said: Said): DateReading {
  const words = text.trim();
  if (words === "") return {};
  const found = findDates(words, said).find((date) => date.text === words);
  if (!found) return { problem: `“${words}” is not a date.` };
  const { text: _text, at: _at, ...reading } = found;
  return reading;
}
