import { foldCaseAndAccents, usesScriptWithoutSpaces } from "../../search/terms";
import { TOPIC_STOP_WORDS, ACTION_VERBS } from "./word-lists";

/** Returns a text's distinctive words, without case or accents. Scripts without spaces give pairs of characters. */
export function extractTopicWords(text: string): string[] {
  const words = foldCaseAndAccents(stripUrlsAndEmails(text)).match(/[\p{L}\p{M}]+(?:'\p{L}+)?/gu) ?? [];
  const telling = words.flatMap((word) => {
    if (usesScriptWithoutSpaces(word))
      return Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2));
    const bare = word.replace(/'s$/, "");
    return bare.length > 2 && !TOPIC_STOP_WORDS.has(bare) ? bare : [];
  });
  return [...new Set(telling)];
}

export function extractTopicStems(text: string): Set<string> {
  return new Set(extractTopicWords(text).map(stemWord));
}

/** Strips common English endings from a word, so that "proofs" matches "proof" and "printing" matches "print". */
function stemWord(word: string): string {
  return word.replace(/(?<=.{3})(?<!s)s$/, "").replace(/(?<=.{4})(?:ing|ed|e)$/, "");
}

const BEFORE_A_VERB_OR_A_NEW_THING =
  /^(?:an?|another|our|to|i|we|you|they|can|could|will|please|should|must|.*'ll)$/;

/**
 * Returns the stems of the things that a text treats as already known: "the report", "Priya's report". It skips "a
 * report", "we report" and "the crash report", which are about something else.
 */
export function findDefiniteNounStems(text: string, names: Set<string>): Set<string> {
  const words =
    foldCaseAndAccents(stripUrlsAndEmails(text)).match(/[\p{L}\p{M}]+(?:'\p{L}+)?|[^\p{L} ]/gu) ?? [];
  const familiar = words.filter((_, at) => {
    const [last = "", earlier = ""] = [words[at - 1], words[at - 2]];
    if (BEFORE_A_VERB_OR_A_NEW_THING.test(last) || /^an?$/.test(earlier)) return false;
    return (
      last.length < 3 || isOrdinaryWord(last) || /(?:'s|ed|en|ing)$/.test(last) || names.has(stemWord(last))
    );
  });
  return extractTopicStems(familiar.join(" "));
}

function isOrdinaryWord(word: string): boolean {
  return TOPIC_STOP_WORDS.has(word) || ACTION_VERBS.has(word);
}

export function stripUrlsAndEmails(text: string): string {
  return text.replace(/(?<!\S)[^\s@]+@\S+|https?:\S+/g, ".");
}
