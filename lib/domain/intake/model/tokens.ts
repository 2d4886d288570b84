const PIECES = /[A-Za-z]{1,7}|\d{1,2}|[!-/:-@[-`{-~]{1,2}|\n|[^\0-\x7f]/gu;

/**
 * Estimates how many tokens a text takes. Each model has a tokeniser of its own, so this errs on the high side: it
 * splits long words, numbers and punctuation more finely than they do.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [piece] of text.matchAll(PIECES)) tokens += piece > "\u07ff" ? 2 : 1;
  return tokens;
}
