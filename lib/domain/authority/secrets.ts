import { accept, type Decision, type FieldError, refuse, sentences } from "../decision";

// Only shapes that are secrets for certain: a refusal of a commit hash or an order number would block honest work.
interface Shape {
  kind: string;
  pattern: RegExp;
  confirm?: (found: string) => boolean;
}

const TOKENS = [
  /dkt_[a-z_]+_[\w-]{43}/,
  /gh[pousr]_[A-Za-z\d]{36,}|github_pat_\w{40,}/,
  /glpat-[\w-]{20,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}(?![A-Za-z\d])/,
  /AIza[\w-]{35}|ya29\.[\w-]{30,}/,
  /xox[abeprs]-\d[A-Za-z\d-]{15,}|xapp-\d-[A-Za-z\d-]{20,}/,
  /hooks\.slack\.com\/services\/T[A-Z\d]+\/B[A-Z\d]+\/[A-Za-z\d]{20,}/,
  /sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{32,}|[A-Za-z\d]{32,})/,
  /[sr]k_(?:live|test)_[A-Za-z\d]{20,}|whsec_[A-Za-z\d]{24,}/,
  /npm_[A-Za-z\d]{36}|pypi-AgE[\w-]{50,}|hf_[A-Za-z\d]{34}/,
  /lin_api_[A-Za-z\d]{32,}|shp(?:at|ca|pa|ss)_[a-f\d]{32}/,
  /SG\.[\w-]{22}\.[\w-]{43}/,
  /AGE-SECRET-KEY-1[A-Z\d]{58}/,
  /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}/,
];

const CARD_PREFIX = /^(?:(?:4\d|5[1-5]|2[2-7]|35|6[025])\d{14}|3[47]\d{13})$/;

const SHAPES: Shape[] = [
  {
    kind: "a private key",
    pattern:
      /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[^]*?-----END [A-Z\d ]{0,40}-----|[\w+/=\s]*)/g,
  },
  {
    kind: "an access token",
    pattern: new RegExp(`(?<![\\w-])(?:${TOKENS.map(({ source }) => source).join("|")})`, "g"),
  },
  {
    kind: "a password in a URL",
    pattern: /(?<=[a-z]:\/\/[^\s:/?#@]{0,100}:)[^\s/?#@]{1,200}(?=@[\w[])/gi,
    confirm: (password) => !/^(?:\$\{?\w+\}?|%\w+%|[<{[].*[>}\]]|[*•x.…]+)$/i.test(password),
  },
  {
    kind: "a card number",
    // Not as part of an id, a decimal, a path or a bank account's number.
    pattern:
      /(?<![\w/-]|\d[.,]|\b[A-Z]{2}\d\d (?:\w{4} ){0,4})\d{4}([ \u00a0-]?)(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{5})(?![\w-]|[.,]\d)/g,
    confirm: (found) => isCardNumber(found.replace(/\D/g, "")),
  },
];

/** No secret is shorter, so most ids and names need no search. */
const SHORTEST = 8;

export function secretIn(text: string): string | undefined {
  if (text.length < SHORTEST) return undefined;
  return SHAPES.find(({ pattern, confirm }) => text.match(pattern)?.some((found) => confirm?.(found) ?? true))
    ?.kind;
}

export function maskSecrets(text: string): string {
  return SHAPES.reduce(
    (masked, { pattern, confirm }) =>
      masked.replace(pattern, (found) => ((confirm?.(found) ?? true) ? "[secret]" : found)),
    text,
  );
}

/** Names each field that holds one, and never the value. */
export function checkNoSecret(input: object, exempt?: string): Decision {
  const errors = Object.entries(input).flatMap(([field, value]) =>
    field === exempt ? [] : secretsAt(field, value),
  );
  return errors.length === 0
    ? accept()
    : refuse(
        "secret_detected",
        sentences(errors),
        "Take it out, and say where it is kept instead. Nothing was saved.",
        { errors },
      );
}

function secretsAt(path: string, value: unknown): FieldError[] {
  if (typeof value === "object" && value !== null)
    return Object.entries(value).flatMap(([key, inner]) =>
      secretIn(key) ? secretsAt(path, key) : secretsAt(`${path}.${key}`, inner),
    );
  const kind = typeof value === "string" || typeof value === "number" ? secretIn(String(value)) : undefined;
  return kind ? [{ path, message: `"${path}" holds what looks like ${kind}.` }] : [];
}

function isCardNumber(digits: string): boolean {
  const luhn = Array.from(digits, Number)
    .reverse()
    .reduce((sum, digit, place) => sum + (place % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0)), 0);
  return CARD_PREFIX.test(digits) && luhn % 10 === 0;
}
