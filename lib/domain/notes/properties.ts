/** Returns a property's values as a list of strings, since Obsidian lets any property be one value or a list. */
export function propertyToStrings(value: unknown): string[] {
  return (Array.isArray(value) ? value : [value]).map(scalarToString).filter(Boolean);
}

export function collectNestedStrings(value: unknown, found: string[] = []): string[] {
  if (typeof value === "object" && value !== null)
    for (const inner of Object.values(value)) collectNestedStrings(inner, found);
  else if (scalarToString(value)) found.push(scalarToString(value));
  return found;
}

function scalarToString(value: unknown): string {
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean"
    ? String(value).trim()
    : "";
}

export function getNoteType(properties: Record<string, unknown>): string | undefined {
  return propertyToStrings(properties.type)[0]?.toLowerCase();
}

/**
 * Returns the case refs in a note's `cases` property, which Docket maintains. Returns undefined if the note has no
 * such property, or uses it for something else.
 */
export function parseCasesProperty({ cases }: Record<string, unknown>): string[] | undefined {
  if (cases === undefined) return undefined;
  const refs = collectNestedStrings(cases).map((text) => /\bC-\d+\b/.exec(text)?.[0]);
  return refs.every((ref) => ref !== undefined) ? refs : undefined;
}

/** Matches a template placeholder, `{{...}}` or `<%...%>`, which is not yet a real name or value. */
export const TEMPLATE_PLACEHOLDER = /\{\{[^{}]*\}\}|<%[^%]*%>/;

export function formatPropertyLines(properties: Record<string, unknown>): string[] {
  return Object.entries(properties).flatMap(([name, value]) => {
    const texts = collectNestedStrings(value);
    return texts.length > 0 ? `${name}: ${texts.join(", ")}` : [];
  });
}

/** Returns the lines that a search snippet can show. Docket's own list of cases would only clutter it. */
export function formatSnippetProperties(properties: Record<string, unknown>): string[] {
  return formatPropertyLines(parseCasesProperty(properties) ? { ...properties, cases: [] } : properties);
}
