import { maskSecrets } from "../secrets";
import { truncateToBytes } from "../text";
import type { Priority } from "../work/card";
import type { ImportStatus } from "./record";

/** Normalises case, accents and punctuation, so that `Due_Date`, `due date:` and `DUE-DATE` compare as equal. */
export function normaliseImportLabel(words: string): string {
  return words
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}'’]/gu, "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

const STATUS_PATTERNS: [RegExp, ImportStatus][] = [
  [
    /^(done|closed|completed?|finished|resolved|fixed|shipped|released|merged|erledigt|fertig|termine|fait|hecho)$/,
    "closed",
  ],
  [
    /^(cancell?ed|dropped|abandoned|rejected|duplicate|obsolete|archived|wont ?(do|fix)|not planned)$/,
    "cancelled",
  ],
  [/^(draft|triage|backlog|icebox|idea|deferred|someday)$/, "draft"],
];

/** Maps a source's free-text status to a Docket status. An unknown status becomes "ready", so that no work is lost. */
export function parseImportStatus(status: string): ImportStatus {
  const word = normaliseImportLabel(status);
  return STATUS_PATTERNS.find(([pattern]) => pattern.test(word))?.[1] ?? "ready";
}

/** Returns the source's original status as a fact for the summary, unless the card's status already says the same. */
export function originalStatusFact(status: string): [string, string][] {
  return /^(|open|to ?do|done|closed|completed?|cancell?ed)$/.test(normaliseImportLabel(status))
    ? []
    : [["Status", status]];
}

const PRIORITY_PATTERNS: [RegExp, Priority][] = [
  [/^(p?0|urgent|critical|highest|blocker)$/, "P0"],
  [/^(p?1|high)$/, "P1"],
  [/^(p?2|medium|normal)$/, "P2"],
  [/^(p?[345]|low|lowest)$/, "P3"],
];

export function parseImportPriority(written: string): Priority | null {
  const word = normaliseImportLabel(written.replace(/[.,]0+$/, ""));
  return PRIORITY_PATTERNS.find(([pattern]) => pattern.test(word))?.[1] ?? null;
}

export function isTruthyText(written: string): boolean {
  return (
    /^(x|y|yes|true|1|ja|wahr|oui|vrai|si|checked)$/.test(normaliseImportLabel(written)) ||
    /^[✓✔☑✅]/u.test(written)
  );
}

/** Whether a value is empty, or is a placeholder for empty such as "n/a", "null" or "-". */
export function isBlankOrPlaceholder(written: string): boolean {
  return /^([-–—?]*|#?n\/?a|null|none|nil|nan|undefined)$/i.test(written.trim());
}

/**
 * Shortens and quotes a value for an error message. Secrets are masked first, because a truncated secret would not be
 * recognised.
 */
export function quoteForMessage(written: string): string {
  return `"${truncateToBytes(maskSecrets(written), 60)}"`;
}

/** Splits text into criteria: the items of its Markdown list, or else its lines, without checkboxes or numbers. */
export function parseAcceptanceCriteria(text: string): string[] {
  const lines = text.split("\n").filter((line) => line.trim() && !/^\s*(<!--|#+ )/.test(line));
  const marker = /^\s*(?:[-*+]|\d+[.)])\s+(?:\[.\]\s*)?(?:#\d+\s+)?/;
  const items = lines.filter((line) => marker.test(line));
  return (items.length > 0 ? items : lines).map((line) => line.replace(marker, "").trim());
}
