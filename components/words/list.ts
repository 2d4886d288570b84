/** "a, b and c". A comma goes before the last "and" where an item has one of its own. */
export function sayList(items: string[], word: "and" | "or" = "and"): string {
  if (items.length < 2) return items.join("");
  const comma = items.some((item) => item.includes(` ${word} `)) ? "," : "";
  return `${items.slice(0, -1).join(", ")}${comma} ${word} ${items.at(-1) ?? ""}`;
}
