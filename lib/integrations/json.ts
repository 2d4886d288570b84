import type { z } from "zod";

/** Undefined unless the text is JSON of that shape. */
export function parseAs<T>(shape: z.ZodType<T>, text = ""): T | undefined {
  try {
    return shape.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
