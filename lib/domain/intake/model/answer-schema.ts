import { isPlainObject, type PlainObject } from "../../values";

/** Docket checks these itself. In the schema they would take a quarter of the prompt, and tell a model nothing. */
const CHECKED_HERE = ["$schema", "pattern", "minLength", "maxLength", "minimum", "maximum", "maxItems"];

/** Shortens a JSON Schema for a model. A description that several kinds of step share is given only the first time. */
export function toAnswerSchema(schema: PlainObject): PlainObject {
  const told = new Set<string>();
  const shorten = (value: unknown, field: string): unknown => {
    if (Array.isArray(value)) return value.map((one) => shorten(one, field));
    if (!isPlainObject(value)) return value;
    const kept = Object.entries(value).filter(([key, inner]) => {
      if (key !== "description" || typeof inner !== "string") return !CHECKED_HERE.includes(key);
      const said = `${field} ${inner}`;
      return !told.has(said) && told.add(said);
    });
    return Object.fromEntries(kept.map(([key, inner]) => [key, shorten(inner, key)]));
  };
  return shorten(schema, "") as PlainObject;
}
