import type * as z from "zod";
import { tryParseJson } from "@/lib/domain/try";

/** Parses JSON and validates it with the schema. Returns undefined if the text is not JSON or does not match. */
export function parseJson<T>(shape: z.ZodType<T>, text = ""): T | undefined {
  return shape.safeParse(tryParseJson(text)).data;
}
