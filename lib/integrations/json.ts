import type * as z from "zod";

/** Parses JSON and validates it with the schema. Returns undefined if the text is not JSON or does not match. */
export function parseJsonWithSchema<T>(shape: z.ZodType<T>, text = ""): T | undefined {
  try {
    return shape.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
