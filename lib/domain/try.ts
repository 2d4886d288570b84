/** Returns the result of the work, or undefined if it throws. Use it only where the cause makes no difference. */
export function tryOrUndefined<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function tryParseJson(text: string): unknown {
  return tryOrUndefined((): unknown => JSON.parse(text));
}
