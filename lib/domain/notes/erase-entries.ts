import { ERASED_PLACEHOLDER } from "../history/erasure";
import { escapeAsPlainText, patternForEscapedText } from "./plain-text";
import { INTAKE_LOG_LINE } from "./redact-mentions";

/**
 * Erases a text from the lines that intake wrote in a note, and from no others. `facts` are the lines that it has put
 * in any Now, from which the text may have been erased already.
 */
export function eraseFromEntries(note: string, text: string, facts: string[]): string {
  if (note.search(INTAKE_LOG_LINE) === -1) return note;
  const secret = patternForEscapedText(text);
  const erase = (words: string) => words.replace(secret, () => escapeAsPlainText(ERASED_PLACEHOLDER));
  const gap = `(?:${secret.source}|${patternForEscapedText(ERASED_PLACEHOLDER).source})`;
  const patterns = facts.flatMap((fact) => {
    const parts = fact
      .replaceAll(text, ERASED_PLACEHOLDER)
      .replace(/[.。]$/, "")
      .split(ERASED_PLACEHOLDER);
    const sources = parts.map((part) => patternForEscapedText(part).source);
    return parts.length > 1 ? new RegExp(sources.join(gap), "g") : [];
  });
  return patterns
    .reduce((left, fact) => left.replace(fact, erase), note)
    .replace(INTAKE_LOG_LINE, (line) => line.replace(/(?<=\]\]).*/, erase));
}
