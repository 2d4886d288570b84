// Indexed text and search queries are normalised by the same rules, so that they match each other.

const NON_ASCII = /[^\0-\x7f]+/g;
/**
 * Matches scripts that put no spaces between words. Each character is indexed alone, and a query matches a run of
 * them.
 */
const UNSPACED_SCRIPT =
  /[\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/gu;
/** Replacements for the letters that Unicode normalisation does not reduce to a base letter. */
const LETTER_REPLACEMENTS: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
};
const MAX_TERMS = 12;

/** Normalises text for comparison, by removing differences of case, accents and character width. */
export function foldCaseAndAccents(text: string): string {
  return text.replace(NON_ASCII, foldNonAscii).toLowerCase();
}

export function toSearchIndexText(text: string): string {
  return text.replace(NON_ASCII, (run) => foldNonAscii(run).replace(UNSPACED_SCRIPT, " $& "));
}

/** Splits a search query into distinct words, without case, accents or surrounding punctuation. */
export function parseSearchTerms(query: string): string[] {
  const words = foldCaseAndAccents(query)
    .split(/\s+/)
    .flatMap((word) => /[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?/u.exec(word)?.[0] ?? []);
  return [...new Set(words)].slice(0, MAX_TERMS);
}

export function isQuestion(query: string): boolean {
  return /[?？؟]\s*$/.test(query);
}

export function usesScriptWithoutSpaces(term: string): boolean {
  return term.search(UNSPACED_SCRIPT) !== -1;
}

function foldNonAscii(run: string): string {
  return run
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]|\ufe0f/g, "")
    .replace(/[ßæœøłđıς]/g, (letter) => LETTER_REPLACEMENTS[letter] ?? letter)
    .normalize("NFC");
}
