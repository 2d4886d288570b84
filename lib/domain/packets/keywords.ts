import type { NotesMatchingTerm } from "../search/results";
import { foldCaseAndAccents, usesScriptWithoutSpaces } from "../search/terms";

const MAX_KEYWORDS = 8;

/** Words too common in tasks to be keywords. The search index filters out others that are common in this vault. */
const TASK_STOP_WORDS = new Set(
  `about add after all and any are ask before but can check could did does each every find fix for from get has have how into its
   list look make more new next not now off old one open our out over put read send set should some than that the their them
   then these this those three two update use was were what when where which who why will with write you your`.split(
    /\s+/,
  ),
);

export function extractKeywords(...texts: string[]): string[] {
  const words = texts.flatMap((text) => {
    const segments = new Intl.Segmenter("en", { granularity: "word" }).segment(foldCaseAndAccents(text));
    return Array.from(segments).flatMap(({ segment, isWordLike }) =>
      isWordLike ? [segment.replace(/['’]s$/, "")] : [],
    );
  });
  const keywords = words.filter(
    (word) => word.length >= (usesScriptWithoutSpaces(word) ? 2 : 3) && !TASK_STOP_WORDS.has(word),
  );
  return [...new Set(keywords)].slice(0, MAX_KEYWORDS);
}

/** A keyword that appears in no more than this many notes is enough for a match on its own. */
const RARE_WORD_MAX_NOTES = 3;

/** Returns the notes that match the keywords, best first. A single common word in a note's body is not enough. */
export function rankNotesByKeywords(mentions: NotesMatchingTerm[]): { path: string; terms: string[] }[] {
  const matches = new Map<string, { path: string; terms: string[]; score: number; strong: boolean }>();
  for (const { term, anywhere, byName } of mentions) {
    const paths = new Set([...byName, ...anywhere]);
    for (const path of paths) {
      const match = matches.get(path) ?? { path, terms: [], score: 0, strong: false };
      const named = byName.includes(path);
      match.strong ||= named || paths.size <= RARE_WORD_MAX_NOTES || match.terms.length > 0;
      match.score += (named ? 3 : 1) / Math.log2(paths.size + 1);
      match.terms.push(term);
      matches.set(path, match);
    }
  }
  return [...matches.values()]
    .filter(({ strong }) => strong)
    .sort((a, b) => b.score - a.score || (a.path < b.path ? -1 : 1));
}
