import { INPUT_LIMITS } from "@/lib/contracts/limits";
import { maskSecrets } from "@/lib/domain/secrets";
import type { ImportRecord } from "@/lib/domain/imports/record";

// Imported text bypasses the operations' input schemas, so these helpers apply the same limits to it.

export function sanitiseImportedText(text: string): string {
  return maskSecrets(text.replaceAll("\0", "").replace(/\p{Surrogate}/gu, "\uFFFD")).trim();
}

export function truncateToCharacters(text: string, characters: number): string {
  if (text.length <= characters) return text;
  const kept = Array.from(text.slice(0, 2 * characters + 1));
  return kept.length <= characters ? text : `${kept.slice(0, characters - 1).join("")}…`;
}

export function sanitiseImportedLine(text: string, characters = Infinity): string {
  return truncateToCharacters(
    sanitiseImportedText(text)
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim(),
    characters,
  );
}

export function sanitiseImportedList(items: string[], characters: number): string[] {
  return [...new Set(items.map((item) => sanitiseImportedLine(item, characters)).filter(Boolean))].slice(
    0,
    INPUT_LIMITS.list,
  );
}

/**
 * Builds an imported task's summary: the body, then the facts that have no card field, then the comments. Comments go
 * in the summary because their authors are not participants.
 */
export function buildImportedTaskSummary({ body, facts, comments }: ImportRecord): string {
  const listed = facts.filter(([, value]) => value !== "").map(([name, value]) => `- ${name}: ${value}`);
  const said = comments.map(({ author, text }) => (author ? `${author}: ${text}` : text));
  const parts = [
    body.trim(),
    listed.length > 0 && body.trim() && "## From the source",
    listed.join("\n"),
    said.length > 0 && "## Comments",
    ...said,
  ];
  return sanitiseImportedText(parts.filter(Boolean).join("\n\n").replace(/\r\n?/g, "\n"));
}
