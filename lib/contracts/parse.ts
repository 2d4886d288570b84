import type * as z from "zod";
import { maskSecrets, detectSecretKind } from "@/lib/domain/secrets";
import { accept, type Decision, type FieldError, refuseField, refuseFields } from "@/lib/domain/decision";
import { INPUT_LIMITS } from "./limits";

const MAX_REPORTED_ERRORS = 20;
/** Longer values are prose, which a refusal does not repeat. */
const LONGEST_QUOTED = 80;
/** Fields that hold a secret of no known shape, or into which one is easily pasted. */
const MAY_BE_SECRET = /^(adapters|linear\.(endpoint|keyFile)|registration|code|text)\b/;

export function parseOperationInput<S extends z.ZodObject>(schema: S, raw: unknown): Decision<z.output<S>> {
  if (nestsDeeperThan(INPUT_LIMITS.nesting, raw)) {
    return refuseField(
      "",
      `The input is nested deeper than the limit of ${INPUT_LIMITS.nesting} levels.`,
      "Flatten it.",
    );
  }
  const parsed = schema.safeParse(raw, { error: formatIssueMessage });
  if (parsed.success) return accept(parsed.data);

  const errors = parsed.error.issues
    .flatMap((issue) => toFieldErrors(issue, raw))
    .slice(0, MAX_REPORTED_ERRORS);
  const fields = Object.keys(schema.shape).join(", ");
  const hint = fields ? `Correct it and try again. The fields are: ${fields}.` : "This takes no fields.";
  return refuseFields("invalid_input", errors, hint);
}

function nestsDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeperThan(levels - 1, inner));
}

function formatIssueMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return "is required";
  switch (issue.code) {
    case "invalid_type":
      return `must be ${TYPE_LABELS[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "too_small":
      return issue.origin === "array" ? "cannot be empty" : `must be at least ${issue.minimum}`;
    case "too_big":
      return `is over the limit of ${issue.maximum}`;
    default:
      return "is not in a form that this field takes";
  }
}

const TYPE_LABELS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
};

function toFieldErrors(issue: z.core.$ZodIssue, raw: unknown): FieldError[] {
  const at = (path: PropertyKey[], words: string) => {
    const dotted = maskSecrets(path.map(String).join(".")).slice(0, INPUT_LIMITS.name);
    return {
      path: dotted,
      message: `${dotted ? `"${dotted}"` : "The input"} ${words}${words.endsWith(".") ? "" : "."}`,
    };
  };
  if (issue.code !== "unrecognized_keys") return [at(issue.path, withValue(issue, raw))];
  return issue.keys
    .slice(0, MAX_REPORTED_ERRORS)
    .map((key) => at([...issue.path, key], "is not a field that can be set here"));
}

/** The issue's words, after the value as it was sent, where that is safe to repeat. */
function withValue({ path, message }: z.core.$ZodIssue, raw: unknown): string {
  // A list in a query is one text, so the path may go on past it.
  const value = path.reduce<unknown>(
    (inner, key) =>
      typeof inner === "object" ? (inner as Record<PropertyKey, unknown> | null)?.[key] : inner,
    raw,
  );
  if (typeof value !== "string" || !mayQuote(path.join("."), value)) return message;
  return `is "${value}", ${/^(is|holds) /.test(message) ? "which" : "but"} ${message}`;
}

function mayQuote(path: string, value: string): boolean {
  if (value.trim() === "" || value.length > LONGEST_QUOTED || /[\p{Cc}\p{Surrogate}]/u.test(value))
    return false;
  // A web address often has a key in it.
  return !MAY_BE_SECRET.test(path) && !value.includes("://") && !detectSecretKind(value);
}
