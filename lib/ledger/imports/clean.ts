import { LIMITS } from "@/lib/contracts/limits";
import { maskSecrets } from "@/lib/domain/authority/secrets";
import type { ImportRecord } from "@/lib/domain/importing/record";

// Imported text does not come through an operation's input, so it is held to the same limits here.

export function cleanText(text: string): string {
  return maskSecrets(text.replaceAll("\0", "").replace(/\p{Surrogate}/gu, "\uFFFD")).trim();
}

export function within(text: string, characters: number): string {
  if (text.length <= characters) return text;
  const kept = Array.from(text.slice(0, 2 * characters + 1));
  return kept.length <= characters ? text : `${kept.slice(0, characters - 1).join("")}…`;
}

export function cleanLine(text: string, characters = Infinity): string {
  return within(
    cleanText(text)
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim(),
    characters,
  );
}

export function cleanList(items: string[], characters: number): string[] {
  return [...new Set(items.map((item) => cleanLine(item, characters)).filter(Boolean))].slice(0, LIMITS.list);
}

/** The body, then whatever a card has no field for. Comments go here too, since nobody in this ledger wrote them. */
export function summaryOf({ body, facts, comments }: ImportRecord): string {
  const listed = facts.filter(([, value]) => value !== "").map(([name, value]) => `- ${name}: ${value}`);
  const said = comments.map(({ author, text }) => (author ? `${author}: ${text}` : text));
  const parts = [
    body.trim(),
    listed.length > 0 && body.trim() && "## From the source",
    listed.join("\n"),
    said.length > 0 && "## Comments",
    ...said,
  ];
  return cleanText(parts.filter(Boolean).join("\n\n").replace(/\r\n?/g, "\n"));
}
