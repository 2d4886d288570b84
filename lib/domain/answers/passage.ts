import { buildSearchSnippet, excerptAroundTerms } from "../search/snippet";
import { foldCaseAndAccents } from "../search/terms";

const MAX_PASSAGE_CHARACTERS = 3000;
const MAX_LINE_CHARACTERS = 800;

function countTermsIn(text: string, terms: string[]): number {
  const folded = foldCaseAndAccents(text);
  return terms.filter((term) => folded.includes(term)).length;
}

/** Returns the line, below the title, that holds the most terms. */
export function selectSnippet(text: string, terms: string[]): string {
  const lines = text
    .split("\n")
    .slice(1)
    .filter((line) => line.trim() !== "");
  const [best] = lines
    .map((line) => ({ line, count: countTermsIn(line, terms) }))
    .sort((a, b) => b.count - a.count);
  return buildSearchSnippet(best?.line ?? "", terms);
}

/** Shortens a long text to the lines that hold the most terms, with their neighbours and its opening, in their order. */
export function selectPassage(text: string, terms: string[]): string {
  if (text.length <= MAX_PASSAGE_CHARACTERS) return text;
  const lines = text
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map((line) =>
      line.length > MAX_LINE_CHARACTERS ? excerptAroundTerms(line, terms, MAX_LINE_CHARACTERS) : line,
    );
  const counts = lines.map((line) => countTermsIn(line, terms));
  const ranked = lines
    .map((line, at) => ({
      line,
      at,
      score: 3 * (counts[at] ?? 0) + Math.max(counts[at - 1] ?? 0, counts[at + 1] ?? 0) + (at < 8 ? 3 : 0),
    }))
    // Of equal lines the later is kept, since a Log ends with what is newest.
    .sort((a, b) => b.score - a.score || b.at - a.at);

  let room = MAX_PASSAGE_CHARACTERS;
  return ranked
    .filter(({ line }) => (room -= line.length + 3) >= 0)
    .sort((a, b) => a.at - b.at)
    .map(({ line, at }, index, kept) => (at > (kept[index - 1]?.at ?? -1) + 1 ? `…\n${line}` : line))
    .join("\n");
}
