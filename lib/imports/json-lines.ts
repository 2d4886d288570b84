import { tryParseJson } from "@/lib/domain/try";

/**
 * Yields each value of a JSON Lines text with its line or record number. A line that is not JSON yields an undefined
 * value. A single JSON array, as printed by `--json` flags, is accepted too.
 */
export function* parseJsonLines(text: string): Generator<{ at: string; value: unknown }> {
  // A formatter may have spread each object over several lines. Such objects are joined into one array, by looking for
  // braces at the start of a line.
  const whole = tryParseJson(/^\s*\[/.test(text) ? text : `[${text.replace(/^\}\s*^\{/gm, "},{")}]`);
  if (Array.isArray(whole)) {
    for (const [index, value] of whole.entries()) yield { at: `record ${index + 1}`, value };
    return;
  }
  for (const [index, line] of text.split("\n").entries())
    if (!/^\s*($|#|\/\/)/.test(line)) yield { at: `line ${index + 1}`, value: tryParseJson(line.trim()) };
}
