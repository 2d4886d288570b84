import type { ModelPrompt } from "@/lib/domain/model/call";

/**
 * `claude` refuses a schema that names a recent draft, and servers that turn a schema into a grammar refuse, or choke
 * on, patterns and large limits. Docket checks every answer itself, so little is lost by leaving these out.
 */
const UNPORTABLE_KEYWORDS = ["$schema", "pattern", "format", "maxLength", "maxItems", "propertyNames"];
const MAPS_OF_SCHEMAS = ["properties", "$defs", "definitions"];
const LITERAL_KEYWORDS = ["const", "enum", "default", "examples"];

/** Rewrites a JSON Schema in the part of the standard that every kind of model accepts. */
export function toPortableSchema(schema: ModelPrompt["schema"]): ModelPrompt["schema"] {
  return Object.fromEntries(
    Object.entries(schema)
      .filter(([keyword]) => !UNPORTABLE_KEYWORDS.includes(keyword))
      .map(([keyword, value]) => [keyword === "oneOf" ? "anyOf" : keyword, convertKeyword(keyword, value)]),
  );
}

function convertKeyword(keyword: string, value: unknown): unknown {
  if (LITERAL_KEYWORDS.includes(keyword)) return value;
  if (!MAPS_OF_SCHEMAS.includes(keyword)) return convert(value);
  return Object.fromEntries(Object.entries(value as object).map(([name, inner]) => [name, convert(inner)]));
}

function convert(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(convert);
  return typeof value === "object" && value !== null ? toPortableSchema({ ...value }) : value;
}
