import { type Instant, secondsBetween } from "../agenda/time";
import { maskSecrets } from "../secrets";
import type { LeaseHealthState } from "../leases/lease";
import { truncateToBytes } from "../text";
import { distinct, pick } from "../values";
import type { BoardLease, OutsideBoardRecord, WorkStage } from "./outside-board";

/** A work item from any board, in the common form that the guardrail detectors use. */
export interface BoardWorkItem {
  source: string;
  id: string;
  /** The card's id, if the work item is one of Docket's own cards. */
  cardId?: string;
  title: string;
  stage: WorkStage;
  /** The issue keys, such as `ABC-123`, that the work item mentions. */
  issues: string[];
  /** The outside item that this card is bound to. The two count as the same piece of work. */
  boundTo?: Pick<BoardWorkItem, "source" | "id">;
  assignee: string | null;
  labels: string[];
  /** True if no worker will pick the item up unless it is assigned or labelled with a worker's name. */
  needsRouting: boolean;
  holds: BoardLease[];
  needsPlan: boolean;
  hasPlan: boolean;
  atPlanGate: boolean;
  handedOffAt: Instant | null;
}

/** The part of an outside board's record that Docket stores. It has no body, no comments and no secrets. */
export type OutsideWorkItem = BoardWorkItem &
  Pick<OutsideBoardRecord, "status" | "priority" | "dueOn" | "url">;

export const LINEAR_SOURCE = "linear";
export const HERMES_SOURCE = "hermes";

const ISSUE_KEY = /(?<![\w-])[A-Z][A-Z\d]{1,9}-\d{1,7}(?![\w]|[-.]\d)/g;
/** Standards and products whose names look like issue keys, such as UTF-8 and SHA-256. */
const ISSUE_KEY_LOOKALIKE =
  /^(UTF|UCS|SHA|MD|AES|RSA|CRC|ISO|IEC|IEEE|RFC|CVE|CWE|PEP|ECMA|GPT|COVID|HTTP|TLS|GPL|AGPL|LGPL|BSD|UTC|GMT|WCAG|FY|Q[1-4]|H[12])-/;
const NEEDS_PLAN = /\bneeds[- ](?:a )?plan\b|\bplan[- ]required\b|\brequires a plan\b/i;
/** Reasons for being blocked that posting a plan would not resolve. */
const NON_PLAN_BLOCK_KINDS = ["dependency", "capability", "transient"];
const MAX_TITLE_BYTES = 300;

export function findIssueKeys(texts: string[]): string[] {
  return distinct(texts.flatMap((text) => text.match(ISSUE_KEY) ?? [])).filter(
    (found) => !ISSUE_KEY_LOOKALIKE.test(found),
  );
}

export function isPlanComment(comment: string): boolean {
  return /^\s{0,3}##[ \t]+(?:pre-execution[ \t]+)?plan[ \t]*(?::.*)?\r?$/im.test(comment);
}

export function toRedactedWorkItem(source: string, record: OutsideBoardRecord): OutsideWorkItem {
  const { id, title, body, comments, labels, stage, holds, lastRunEndedAt } = record;
  const isTracker = source === LINEAR_SOURCE;
  const announcedAt = comments.findLast((comment) => /^\s{0,3}##[ \t]+hand-?off\b/im.test(comment.body))?.at;
  const handedOff = [announcedAt, lastRunEndedAt]
    .filter((at) => typeof at === "string")
    .sort()
    .at(-1);
  const needsPlan = [title, body, ...labels].some((text) => NEEDS_PLAN.test(text));
  return {
    ...pick(record, ["id", "status", "stage", "assignee", "priority", "dueOn", "url", "holds"]),
    source,
    title: truncateToBytes(maskSecrets(title), MAX_TITLE_BYTES),
    labels: labels.map(maskSecrets),
    // A tracker issue stands only for itself, even if its text mentions other issues.
    issues: isTracker ? [id] : findIssueKeys([title, body, ...comments.map((comment) => comment.body)]),
    needsRouting: true,
    needsPlan,
    hasPlan: comments.some((comment) => isPlanComment(comment.body)),
    atPlanGate:
      stage === "blocked" &&
      (needsPlan || !(isTracker || NON_PLAN_BLOCK_KINDS.includes(record.blockKind ?? ""))),
    handedOffAt: stage === "ready" && holds.length === 0 ? (handedOff ?? null) : null,
  };
}

export function isBoardLeaseLive({ until }: BoardLease, now: Instant): boolean {
  return until === null || now < until;
}

export function boardLeaseHealth(hold: BoardLease, staleSeconds: number, now: Instant): LeaseHealthState {
  if (!isBoardLeaseLive(hold, now)) return "expired";
  const lastHeard = hold.heartbeatAt ?? hold.since;
  return lastHeard !== null && secondsBetween(lastHeard, now) >= staleSeconds ? "stale" : "healthy";
}

export function workersNamedByLabels({ labels }: BoardWorkItem, prefix: string): string[] {
  const own = labels
    .map((label) => label.toLowerCase())
    .filter((label) => label.startsWith(prefix.toLowerCase()));
  return distinct(own.map((label) => label.slice(prefix.length).trim())).filter(Boolean);
}
