import { fold, isUnspaced } from "../../search/terms";
import { EMPTY_WORDS, VERBS } from "./words";

/** A text's telling words, folded. Scripts without spaces give their pairs of characters. */
export function topicsOf(text: string): string[] {
  const words = fold(withoutLinks(text)).match(/[\p{L}\p{M}]+(?:'\p{L}+)?/gu) ?? [];
  const telling = words.flatMap((word) => {
    if (isUnspaced(word)) return Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2));
    const bare = word.replace(/'s$/, "");
    return bare.length > 2 && !EMPTY_WORDS.has(bare) ? bare : [];
  });
  return [...new Set(telling)];
}

export function stemsOf(text: string): Set<string> {
  return new Set(topicsOf(text).map(stemOf));
}

/** So that "proofs" meets "proof", and "printing" meets "print". */
function stemOf(word: string): string {
  return word.replace(/(?<=.{3})(?<!s)s$/, "").replace(/(?<=.{4})(?:ing|ed|e)$/, "");
}

const BEFORE_A_VERB_OR_A_NEW_THING =
  /^(?:an?|another|our|to|i|we|you|they|can|could|will|please|should|must|.*'ll)$/;

/**
 * The stems of the things that a text speaks of as already known: "the report", "Priya's report".
 * Not "a report", "we report" or "the crash report", which are about something else.
 */
export function familiarIn(text: string, names: Set<string>): Set<string> {
  const words = fold(withoutLinks(text)).match(/[\p{L}\p{M}]+(?:'\p{L}+)?|[^\p{L} ]/gu) ?? [];
  const familiar = words.filter((_, at) => {
    const [last = "", earlier = ""] = [words[at - 1], words[at - 2]];
    if (BEFORE_A_VERB_OR_A_NEW_THING.test(last) || /^an?$/.test(earlier)) return false;
    return (
      last.length < 3 || isOrdinaryWord(last) || /(?:'s|ed|en|ing)$/.test(last) || names.has(stemOf(last))
    );
  });
  return stemsOf(familiar.join(" "));
}

function isOrdinaryWord(word: string): boolean {
  return EMPTY_WORDS.has(word) || VERBS.has(word);
}

export function withoutLinks(text: string): string {
  return text.replace(/(?<!\S)[^\s@]+@\S+|https?:\S+/g, ".");
}
