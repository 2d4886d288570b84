import { accept, type Decision, type FieldError, refuseFields } from "./decision";
import { findTokensWithSecretlint, type TextRange } from "./secretlint";

// These patterns match only text that is certainly a secret. Refusing a commit hash or an order number would block
// legitimate work.
interface SecretPattern {
  kind: string;
  pattern: RegExp;
  confirm?: (found: string) => boolean;
}

/** Docket's own tokens, and the shapes that secretlint has no rule for. */
const TOKEN_PATTERNS = [
  /dkt_[a-z_]+_[\w-]{43}/,
  /glpat-[\w-]{20,}|AIza[\w-]{35}|ya29\.[\w-]{30,}|pypi-AgE[\w-]{50,}|hf_[A-Za-z\d]{34}/,
  /[sr]k_(?:live|test)_[A-Za-z\d]{20,}|whsec_[A-Za-z\d]{24,}/,
  /AGE-SECRET-KEY-1[A-Z\d]{58}/,
  /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}/,
  // Its rules for GitHub, model providers, Slack and SendGrid each miss some of that service's tokens, or a cut one.
  /gh[pousr]_[A-Za-z\d]{37,}|github_pat_\w{40,}/,
  /sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{32,}|[A-Za-z\d]{32,})/,
  /xox[es]-\d[A-Za-z\d-]{15,}|SG\.[\w-]{22}\.[\w-]{43}/,
];

const PAYMENT_CARD_PATTERN = /^(?:(?:4\d|5[1-5]|2[2-7]|35|6[025])\d{14}|3[47]\d{13})$/;

const SECRET_PATTERNS: SecretPattern[] = [
  {
    kind: "a private key",
    pattern:
      /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[^]*?-----END [A-Z\d ]{0,40}-----|[\w+/=\s]*)/g,
  },
  {
    kind: "an access token",
    pattern: new RegExp(`(?<![\\w-])(?:${TOKEN_PATTERNS.map(({ source }) => source).join("|")})`, "g"),
  },
  {
    kind: "a password in a URL",
    pattern: /(?<=[a-z]:\/\/[^\s:/?#@]{0,100}:)[^\s/?#@]{1,200}(?=@[\w[])/gi,
    confirm: (password) => !/^(?:\$\{?\w+\}?|%\w+%|[<{[].*[>}\]]|[*•x.…]+)$/i.test(password),
  },
  {
    kind: "a card number",
    // Digits that are part of an id, a decimal, a path or a bank account number are not matched.
    pattern:
      /(?<![\w/-]|\d[.,]|\b[A-Z]{2}\d\d (?:\w{4} ){0,4})\d{4}([ \u00a0-]?)(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{5})(?![\w-]|[.,]\d)/g,
    confirm: (found) => isPaymentCardNumber(found.replace(/\D/g, "")),
  },
];

/** No secret is shorter than this, so shorter strings are not searched. */
const MIN_SECRET_LENGTH = 8;

/** Returns the secrets in a text in the order in which they start. They may overlap. */
function findSecrets(text: string): { kind: string; range: TextRange }[] {
  if (text.length < MIN_SECRET_LENGTH) return [];
  return [
    ...SECRET_PATTERNS.flatMap(({ kind, pattern, confirm }) =>
      [...text.matchAll(pattern)]
        .filter(([found]) => confirm?.(found) ?? true)
        .map(({ 0: found, index }) => ({ kind, range: [index, index + found.length] as TextRange })),
    ),
    ...findTokensWithSecretlint(text).map((range) => ({ kind: "an access token", range })),
  ].sort((a, b) => a.range[0] - b.range[0]);
}

export function detectSecretKind(text: string): string | undefined {
  return findSecrets(text)[0]?.kind;
}

export function maskSecrets(text: string): string {
  let masked = "";
  let done = 0;
  for (const [start, end] of findSecrets(text).map(({ range }) => range)) {
    if (start >= done) masked += `${text.slice(done, start)}[secret]`;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}

/** Refuses an input that contains a secret. The refusal names the fields, and never repeats the secret. */
export function checkNoSecret(input: object, exempt?: string): Decision {
  const errors = Object.entries(input).flatMap(([field, value]) =>
    field === exempt ? [] : findSecretFields(field, value),
  );
  const hint = "Take it out, and say where it is kept instead. Nothing was saved.";
  return errors.length === 0 ? accept() : refuseFields("secret_detected", errors, hint);
}

function findSecretFields(path: string, value: unknown): FieldError[] {
  if (typeof value === "object" && value !== null)
    return Object.entries(value).flatMap(([key, inner]) =>
      detectSecretKind(key) ? findSecretFields(path, key) : findSecretFields(`${path}.${key}`, inner),
    );
  const kind =
    typeof value === "string" || typeof value === "number" ? detectSecretKind(String(value)) : undefined;
  return kind ? [{ path, message: `"${path}" holds what looks like ${kind}.` }] : [];
}

function isPaymentCardNumber(digits: string): boolean {
  const luhn = Array.from(digits, Number)
    .reverse()
    .reduce((sum, digit, place) => sum + (place % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0)), 0);
  return PAYMENT_CARD_PATTERN.test(digits) && luhn % 10 === 0;
}
