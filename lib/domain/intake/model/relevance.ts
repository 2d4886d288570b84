import { distinct } from "../../values";
import { extractTopicStems, extractTopicWords } from "../planner/topics";

const MAX_SEARCH_WORDS = 40;
const MAX_COMPARED_CHARS = 20_000;

export type Relevance = ReturnType<typeof measureRelevanceTo>;

/** Compares titles with an item's text, to choose what the model is shown when not everything fits. */
export function measureRelevanceTo(text: string) {
  const start = wordByWord(text.slice(0, MAX_COMPARED_CHARS));
  const stems = extractTopicStems(start);
  const count = (title: string) => {
    const own = [...extractTopicStems(wordByWord(title))];
    return { shared: own.filter((stem) => stems.has(stem)).length, of: own.length };
  };
  return {
    /** The words to search for. Each comes in the forms that count as the same word. */
    searchWords: extractTopicWords(start)
      .slice(0, MAX_SEARCH_WORDS)
      .map((word) => distinct([word, word.endsWith("s") ? word.slice(0, -1) : `${word}s`])),
    /** Counts the title's telling words, and those of them that the item has too. */
    count,
    /** From 0, if the title shares no word with the item, to 1, if the item has all of its words. */
    score: (title: string): number => {
      const { shared, of } = count(title);
      return shared === 0 ? 0 : (shared / of + Math.min(shared, 3) / 3) / 2;
    },
  };
}

/** Taken one by one, verbs count as topics too, which they do not in a sentence. */
function wordByWord(text: string): string {
  return text.replace(/\s+/g, "\n");
}
