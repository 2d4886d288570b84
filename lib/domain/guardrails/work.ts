import { type Instant, secondsBetween } from "../agenda/time";
import { maskSecrets } from "../authority/secrets";
import type { Health } from "../leases/lease";
import { clip } from "../text";
import { distinct, pick } from "../values";
import type { Hold, OutsideRecord, WorkStage } from "./outside";

/** A piece of work on any board, as the detectors see it. */
export interface Work {
  source: string;
  id: string;
  /** Set for Docket's own. */
  cardId?: string;
  title: string;
  stage: WorkStage;
  /** The tracker references that it names. */
  issues: string[];
  /** The outside card that it is bound to, which is then the same piece of work. */
  boundTo?: Pick<Work, "source" | "id">;
  assignee: string | null;
  labels: string[];
  /** Nothing would take it up unless it names a worker. */
  needsRouting: boolean;
  holds: Hold[];
  needsPlan: boolean;
  hasPlan: boolean;
  atPlanGate: boolean;
  handedOffAt: Instant | null;
}

/** What is kept of an outside record: no body, no comments and no secrets. */
export type OutsideWork = Work & Pick<OutsideRecord, "status" | "priority" | "dueOn" | "url">;

export const LINEAR_SOURCE = "linear";
export const HERMES_SOURCE = "hermes";

const REFERENCE = /(?<![\w-])[A-Z][A-Z\d]{1,9}-\d{1,7}(?![\w]|[-.]\d)/g;
/** Standards and products whose names have the shape of a reference. */
const LOOKALIKE =
  /^(UTF|UCS|SHA|MD|AES|RSA|CRC|ISO|IEC|IEEE|RFC|CVE|CWE|PEP|ECMA|GPT|COVID|HTTP|TLS|GPL|AGPL|LGPL|BSD|UTC|GMT|WCAG|FY|Q[1-4]|H[12])-/;
const NEEDS_PLAN = /\bneeds[- ](?:a )?plan\b|\bplan[- ]required\b|\brequires a plan\b/i;
/** A block of these kinds has a cause that no plan would lift. */
const OTHER_BLOCKS = ["dependency", "capability", "transient"];
const MOST_TITLE_BYTES = 300;

export function referencesIn(texts: string[]): string[] {
  return distinct(texts.flatMap((text) => text.match(REFERENCE) ?? [])).filter(
    (found) => !LOOKALIKE.test(found),
  );
}

export function isPlan(comment: string): boolean {
  return /^\s{0,3}##[ \t]+(?:pre-execution[ \t]+)?plan[ \t]*(?::.*)?\r?$/im.test(comment);
}

export function redactRecord(source: string, record: OutsideRecord): OutsideWork {
  const { id, title, body, comments, labels, stage, holds, lastRunEndedAt } = record;
  const isTracker = source === LINEAR_SOURCE;
  const said = comments.findLast((comment) => /^\s{0,3}##[ \t]+hand-?off\b/im.test(comment.body))?.at;
  const handedOff = [said, lastRunEndedAt]
    .filter((at) => typeof at === "string")
    .sort()
    .at(-1);
  const needsPlan = [title, body, ...labels].some((text) => NEEDS_PLAN.test(text));
  return {
    ...pick(record, ["id", "status", "stage", "assignee", "priority", "dueOn", "url", "holds"]),
    source,
    title: clip(maskSecrets(title), MOST_TITLE_BYTES),
    labels: labels.map(maskSecrets),
    // An issue that mentions another is not that other.
    issues: isTracker ? [id] : referencesIn([title, body, ...comments.map((comment) => comment.body)]),
    needsRouting: true,
    needsPlan,
    hasPlan: comments.some((comment) => isPlan(comment.body)),
    atPlanGate:
      stage === "blocked" && (needsPlan || !(isTracker || OTHER_BLOCKS.includes(record.blockKind ?? ""))),
    handedOffAt: stage === "ready" && holds.length === 0 ? (handedOff ?? null) : null,
  };
}

export function isLive({ until }: Hold, now: Instant): boolean {
  return until === null || now < until;
}

export function healthOfHold(hold: Hold, staleSeconds: number, now: Instant): Health {
  if (!isLive(hold, now)) return "expired";
  const heard = hold.heartbeatAt ?? hold.since;
  return heard !== null && secondsBetween(heard, now) >= staleSeconds ? "stale" : "healthy";
}

/** Whom its labels name. */
export function routedByLabel({ labels }: Work, prefix: string): string[] {
  const own = labels
    .map((label) => label.toLowerCase())
    .filter((label) => label.startsWith(prefix.toLowerCase()));
  return distinct(own.map((label) => label.slice(prefix.length).trim())).filter(Boolean);
}
