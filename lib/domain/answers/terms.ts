import { extractKeywords } from "../packets/keywords";
import { parseSearchTerms } from "../search/terms";
import { distinct } from "../values";

/** Returns the words to search for. Endings are cut, so that "quoted" finds "quote": a term also matches as a prefix. */
export function parseQuestionTerms(question: string): string[] {
  const words = parseSearchTerms(question);
  const keywords = extractKeywords(question).map((word) => word.replace(/(?<=^[a-z]{4,})(ing|e[ds]|s)$/, ""));
  const refsAndNumbers = words.filter((word) => /\d/.test(word));
  const terms = distinct([...keywords, ...refsAndNumbers]);
  return terms.length > 0 ? terms : words;
}
