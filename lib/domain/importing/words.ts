import { maskSecrets } from "../authority/secrets";
import { clip } from "../text";
import type { Priority } from "../work/card";
import type { Arrival } from "./record";

/** So that `Due_Date`, `due date:` and `DUE-DATE` are one name. */
export function folded(words: string): string {
  return words
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}'’]/gu, "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

const ARRIVAL_OF: [RegExp, Arrival][] = [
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

/** A status is free text in most sources. One that is not known stays open, which loses no work. */
export function arrivalOf(status: string): Arrival {
  const word = folded(status);
  return ARRIVAL_OF.find(([pattern]) => pattern.test(word))?.[1] ?? "ready";
}

/** The source's own status, unless the card's says as much. */
export function statusFact(status: string): [string, string][] {
  return /^(|open|to ?do|done|closed|completed?|cancell?ed)$/.test(folded(status))
    ? []
    : [["Status", status]];
}

const PRIORITY_OF: [RegExp, Priority][] = [
  [/^(p?0|urgent|critical|highest|blocker)$/, "P0"],
  [/^(p?1|high)$/, "P1"],
  [/^(p?2|medium|normal)$/, "P2"],
  [/^(p?[345]|low|lowest)$/, "P3"],
];

export function priorityOf(written: string): Priority | null {
  const word = folded(written.replace(/[.,]0+$/, ""));
  return PRIORITY_OF.find(([pattern]) => pattern.test(word))?.[1] ?? null;
}

export function isYes(written: string): boolean {
  return /^(x|y|yes|true|1|ja|wahr|oui|vrai|si|checked)$/.test(folded(written)) || /^[✓✔☑✅]/u.test(written);
}

/** What sheets and scripts write for "nothing". */
export function isBlank(written: string): boolean {
  return /^([-–—?]*|#?n\/?a|null|none|nil|nan|undefined)$/i.test(written.trim());
}

/** For a message. It is masked first, since half a secret would not be recognised. */
export function quoted(written: string): string {
  return `"${clip(maskSecrets(written), 60)}"`;
}

/** The items of a Markdown list, or else the lines, without their checkboxes and numbers. */
export function criteriaIn(text: string): string[] {
  const lines = text.split("\n").filter((line) => line.trim() && !/^\s*(<!--|#+ )/.test(line));
  const marker = /^\s*(?:[-*+]|\d+[.)])\s+(?:\[.\]\s*)?(?:#\d+\s+)?/;
  const items = lines.filter((line) => marker.test(line));
  return (items.length > 0 ? items : lines).map((line) => line.replace(marker, "").trim());
}
