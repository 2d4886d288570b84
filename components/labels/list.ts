/**
 * Joins items as "a, b and c". A comma is added before the final "and" or "or" if an item itself contains
 * that word.
 */
export function joinWithConjunction(items: string[], word: "and" | "or" = "and"): string {
  if (items.length < 2) return items.join("");
  const comma = items.some((item) => item.includes(` ${word} `)) ? "," : "";
  return `${items.slice(0, -1).join(", ")}${comma} ${word} ${items.at(-1) ?? ""}`;
}
