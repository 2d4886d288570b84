import { foldCaseAndAccents, usesScriptWithoutSpaces, parseSearchTerms } from "@/lib/domain/search/terms";

/**
 * Highlights the search terms in a text, by the same rules as the search: at the start of a word, ignoring
 * case and accents.
 */
export function HighlightedMatches({ text, query }: { text: string; query: string }) {
  const letters = text.match(/\P{M}\p{M}*|\p{M}+/gu) ?? [];
  // Removing case and accents can change a text's length, so record which original letter each folded
  // character came from.
  const foldings = letters.map(foldCaseAndAccents);
  const origins = foldings.flatMap((folding, index) => Array<number>(folding.length).fill(index));
  const folded = foldings.join("");

  const hit = new Set<number>();
  for (const term of parseSearchTerms(query)) {
    for (let at = folded.indexOf(term); at !== -1; at = folded.indexOf(term, at + 1)) {
      const before = folded.charAt(at - 1);
      if (usesScriptWithoutSpaces(term.charAt(0) + before) || !/[\p{L}\p{N}]/u.test(before))
        for (const origin of origins.slice(at, at + term.length)) hit.add(origin);
    }
  }

  const starts = letters.flatMap((_, at) => (at === 0 || hit.has(at) !== hit.has(at - 1) ? [at] : []));
  return starts.map((start, index) => {
    const run = letters.slice(start, starts[index + 1]).join("");
    return hit.has(start) ? <mark key={start}>{run}</mark> : run;
  });
}
