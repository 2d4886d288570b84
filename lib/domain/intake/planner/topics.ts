import { usesScriptWithoutSpaces } from "../../search/terms";
import { distinct } from "../../values";
import {
  DETERMINERS,
  isContentWord,
  isPastForm,
  splitWords,
  startsObject,
  withoutContraction,
} from "./grammar";

const BEFORE_A_VERB = /^(?:to|i|we|you|they|he|she|will|can|could|should|must|please|.*'(?:ll|d|t))$/;

/**
 * Returns the words that say what a text is about. Verbs, dates and numbers do not. Scripts without spaces give pairs
 * of characters.
 */
export function extractTopicWords(text: string): string[] {
  const phrases = stripUrlsAndEmails(text).split(/[.,;:!?\n]/);
  const topics = phrases.map(splitWords).flatMap((words) =>
    words.flatMap((word, at) => {
      if (usesScriptWithoutSpaces(word))
        return Array.from({ length: word.length - 1 }, (_, from) => word.slice(from, from + 2));
      const isVerb =
        isPastForm(word) ||
        BEFORE_A_VERB.test(words[at - 1] ?? "") ||
        (at === 0 && startsObject(words[1] ?? ""));
      return word.length > 2 && !isVerb && isContentWord(word) ? withoutContraction(word) : [];
    }),
  );
  return distinct(topics);
}

export function extractTopicStems(text: string): Set<string> {
  return new Set(extractTopicWords(text).map(stemWord));
}

/** Strips common English endings from a word, so that "proofs" matches "proof" and "printing" matches "print". */
export function stemWord(word: string): string {
  return word.replace(/(?<=.{3})(?<!s)s$/, "").replace(/(?<=.{4})(?:ing|e)$/, "");
}

/** Returns the stems of what a text treats as already known: "the report" or "Priya's report", but not "a report". */
export function findDefiniteNounStems(text: string, names: Set<string>): Set<string> {
  const isDefinite = (word = "") =>
    (DETERMINERS.has(word) && !/^(?:a|an|any|another)$/.test(word)) || names.has(word) || word.endsWith("'s");
  return new Set(
    splitWords(text)
      .filter((_, at, words) => isDefinite(words[at - 1]))
      .map(stemWord),
  );
}

export function stripUrlsAndEmails(text: string): string {
  return text.replace(/(?<!\S)[^\s@]+@\S+|https?:\S+/g, ".");
}
