export const TOMBSTONE = "[erased]";

/** The columns, and the keys within JSON, that hold somebody's words. The rest are ids, states and names that other rows rely on. */
const WORDS = new Set(
  `title summary projectKey tags sourceRefs heading text reason comment detail notes progress plan nextAction
  definitionOfDone on who until log location description verificationMethod digest checkDetail verification affected
  risks target asks did reasons idea label place people focus owedTo problem purpose labels subject provider modelAsked modelUsed promptDigest responseDigest`.split(
    /\s+/,
  ),
);

/** A stored value with the text erased from its words. `key` is the name under which it is kept. */
export function withErased(value: unknown, key: string, text: string): unknown {
  if (typeof value === "string") return WORDS.has(key) ? value.replaceAll(text, TOMBSTONE) : value;
  if (Array.isArray(value)) return value.map((item) => withErased(item, key, text));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, inner]) => [name, withErased(inner, name, text)]),
  );
}
