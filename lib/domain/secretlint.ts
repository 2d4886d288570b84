import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";

// Runs secretlint's rules without its engine. The engine is asynchronous, so it cannot run inside a transaction, and
// its profiler keeps every run's timings in memory for as long as the process lives.

export type TextRange = [start: number, end: number];

interface Report {
  message: { id: string; data: Record<string, string> };
  range: TextRange;
}

/**
 * The comment filter would let a text switch the check off. The GCP rule reads files. The others know only some of the
 * keys and addresses that the patterns in secrets.ts find, and would mask a whole address for its password.
 */
const UNUSED_RULES = /-(filter-comments|gcp|privatekey|basicauth|database-connection-string)$/;

/** Slack's rule takes a greeting such as "xoxo-Sam" for a token. A real token has a digit after its prefix. */
const OPTIONS = { enableIDScanRule: true, allows: [String.raw`/^x(ox.|app)-\D/`] };

/** Returns where secretlint finds access tokens in a text. */
export function findTokensWithSecretlint(text: string): TextRange[] {
  const reports: Report[] = [];
  const context = {
    createTranslator: () => (id: string, data: object) => ({ id, data }),
    report: (report: Report) => reports.push(report),
  } as unknown as SecretLintRuleContext;
  for (const rule of rules)
    if (!UNUSED_RULES.test(rule.meta.id))
      void rule.create(context, OPTIONS).file?.({ content: text } as SecretLintSourceCode);

  return reports.flatMap(({ message: { id, data }, range: [start, end] }): TextRange[] => {
    // An AWS account's number is not a secret, and its rule also matches the account number in a bank's letter.
    if (id === "AWSAccountID") return [];
    // Two rules report less than the whole secret: AWS's measures from the key's label, and Slack's leaves off a long
    // last part.
    const from = data.KEY ? text.indexOf(data.KEY, start) : start;
    const to = from + end - start;
    return [[from, to + text.slice(to, to + 200).search(/[^\w-]|$/)]];
  });
}
