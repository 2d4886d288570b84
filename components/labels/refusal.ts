import { type FieldError, type Refusal, type RefusalCode, getRefusalFromError } from "@/lib/domain/decision";
import { fieldInWords } from "@/lib/domain/work/field-names";

/**
 * The refusal codes whose hints are useful to a person. Other hints are written for programs, and name routes
 * and fields.
 */
const CODES_WITH_READABLE_HINTS: RefusalCode[] = ["version_conflict", "ledger_unavailable", "internal_error"];

export function formatRefusalMessage({ code, detail, hint, errors = [], facts }: Refusal): string {
  if (code === "unauthenticated")
    return "This browser needs signing in again. Run `docket login` for a link.";
  // Other conflicts, over evidence or an occurrence, say for themselves what has changed.
  if (code === "version_conflict" && facts?.version !== undefined)
    return "Somebody else has just changed this card. Look it over, then try again.";
  if (CODES_WITH_READABLE_HINTS.includes(code)) return `${detail} ${hint}`;
  return errors.reduce((said, error) => said.replace(error.message, () => humaniseFieldError(error)), detail);
}

/** What the form knows of the field that an error is about. */
interface Shown {
  label?: string;
  /** A number, as it was typed. */
  typed?: string;
  /** What that number was multiplied by before it was sent, such as 60 for minutes. */
  scale?: number;
}

/** A message that begins with the field's name is reworded. Any other quotation is a value, and stays as it is. */
export function humaniseFieldError(
  { path, message }: FieldError,
  { label, typed, scale = 1 }: Shown = {},
): string {
  const subject = `"${path}" `;
  if (!message.startsWith(subject)) return message;
  const rest = message.slice(subject.length);
  const [, value = typed, fault = rest] = /^is "(.*)", (?:which|but) (.*)$/s.exec(rest) ?? [];
  const words = fault.replace(/(?<=at least |limit of )\d+(?=\.$)/, (limit) =>
    (Number(limit) / scale).toLocaleString("en", { maximumFractionDigits: 4 }),
  );
  if (value === undefined) return `${label ? `“${label}”` : `The ${fieldInWords(path)}`} ${words}`;
  return /^(is|holds) /.test(words) ? `“${value}” ${words}` : `“${value}” cannot be used: it ${words}`;
}

export function formatRequestError(error: Error): string {
  const refusal = getRefusalFromError(error);
  return refusal ? formatRefusalMessage(refusal) : "Docket did not answer.";
}
