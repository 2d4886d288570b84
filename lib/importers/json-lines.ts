export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Each value with its place; a line that is not JSON has no value. An array, as `--json` flags print, will do too. */
export function* jsonLines(text: string): Generator<{ at: string; value: unknown }> {
  // A formatter spreads each object over lines, and closes it at the left margin.
  const whole = parsed(/^\s*\[/.test(text) ? text : `[${text.replace(/^\}\s*^\{/gm, "},{")}]`);
  if (Array.isArray(whole)) {
    for (const [index, value] of whole.entries()) yield { at: `record ${index + 1}`, value };
    return;
  }
  for (const [index, line] of text.split("\n").entries())
    if (!/^\s*($|#|\/\/)/.test(line)) yield { at: `line ${index + 1}`, value: parsed(line.trim()) };
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
