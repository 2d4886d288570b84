import type { Instant } from "../agenda/time";
import { keysOf } from "../values";
import { formatSourceName } from "./source";

export const DOCKET_SOURCE = "docket";

/**
 * A finding rule's label and recommended action. `calls` says when its findings appear in the catch-up. "outside"
 * means only for outside boards, because Docket's own quiet runs and handoffs already have a group there.
 */
interface FindingRuleInfo {
  name: string;
  action: string;
  calls: "always" | "outside" | "never";
}

const DETECTOR_RULE_INFO = {
  duplicate_lease: { name: "Held twice", action: "Stop all but one of the runs.", calls: "always" },
  stale_heartbeat: {
    name: "Gone quiet",
    action: "See whether the worker is alive, and take the work back if not.",
    calls: "outside",
  },
  expired_lease: {
    name: "Past its lease",
    action: "Have its board reclaim it, or end the run there.",
    calls: "outside",
  },
  untracked_run: {
    name: "Not in the tracker",
    action: "Open an issue, and name it on the card.",
    calls: "never",
  },
  blocked_without_plan: {
    name: "Held for a plan",
    action: "Have a plan posted, headed “## Plan”.",
    calls: "always",
  },
  ready_without_plan: {
    name: "Ready without a plan",
    action: "Have a plan posted, headed “## Plan”, before work starts.",
    calls: "never",
  },
  missing_assignee: { name: "Routed to nobody", action: "Route it to one worker.", calls: "never" },
  multiple_assignees: { name: "Routed to several", action: "Keep one routing label.", calls: "always" },
  assignee_mismatch: {
    name: "Held by the wrong worker",
    action: "Correct the routing, or hand the work over.",
    calls: "always",
  },
  unclaimed_handoff: {
    name: "Handoff not taken up",
    action: "Give it to a worker, or end it.",
    calls: "outside",
  },
  contract_drift: {
    name: "Beyond its contract",
    action: "Narrow its grants, correct its instructions, or change the contract.",
    calls: "always",
  },
  orphan_message: { name: "Message with no home", action: "File it again from Activity.", calls: "never" },
  duplicate_thread: {
    name: "One thread in several cases",
    action: "Move its messages into one case.",
    calls: "never",
  },
  broken_note_ref: {
    name: "Linked note is missing",
    action: "Put the note back, or link another.",
    calls: "never",
  },
  stalled_case: { name: "Stalled case", action: "Give it a next step, or pause it.", calls: "never" },
  backup_overdue: {
    name: "Backup overdue",
    action: "Take a backup in Settings, and check the folder that backups go to.",
    calls: "always",
  },
  missing_outside: {
    name: "Outside issue is gone",
    action: "Bind the card to another, or unbind it.",
    calls: "always",
  },
  binding_drift: {
    name: "Differs from its outside issue",
    action: "Bring the side that does not own the field into line.",
    calls: "never",
  },
} satisfies Record<string, FindingRuleInfo>;

const SOURCE_RULE_INFO = {
  source_unavailable: {
    name: "Source unavailable",
    action: "Mend the cause, or take the source out of Settings.",
    calls: "always",
  },
  unreadable_row: { name: "Row skipped", action: "Correct it on its board.", calls: "never" },
} satisfies Record<string, FindingRuleInfo>;

/** Rules whose findings are raised at the moment that something happens, and not by a guardrail job. */
const EVENT_RULE_INFO = {
  nudge_failed: { name: "Nudges are not arriving", action: "Test the adapter in Settings.", calls: "always" },
  nudge_unknown: {
    name: "A nudge may not have arrived",
    action: "In Settings, send it again or leave it.",
    calls: "always",
  },
  new_sign_in: { name: "New sign-in", action: "End it in Settings if it was not expected.", calls: "always" },
  new_participant: {
    name: "New participant",
    action: "Retire it in Settings if it was not expected.",
    calls: "always",
  },
  new_passkey: {
    name: "New passkey",
    action: "Remove it in Settings if it was not expected.",
    calls: "always",
  },
  lost_passkey: {
    name: "Passkeys reported lost",
    action: "Keep them, if the report was not theirs.",
    calls: "always",
  },
} satisfies Record<string, FindingRuleInfo>;

export const FINDING_RULES = { ...DETECTOR_RULE_INFO, ...SOURCE_RULE_INFO, ...EVENT_RULE_INFO };
export type FindingRule = keyof typeof FINDING_RULES;
export const FINDING_RULE_NAMES = keysOf(FINDING_RULES) as [FindingRule, ...FindingRule[]];
export const SOURCE_FINDING_RULES: FindingRule[] = keysOf(SOURCE_RULE_INFO);
export const GUARDRAIL_JOB_RULES: FindingRule[] = [...SOURCE_FINDING_RULES, ...keysOf(DETECTOR_RULE_INFO)];
const SECURITY_ALERT_RULES = ["new_sign_in", "new_participant", "new_passkey", "lost_passkey"] as const;
export type SecurityAlertRule = (typeof SECURITY_ALERT_RULES)[number];
/** The finding rules that are about work. All other rules concern the owner's set-up, and only the owner sees them. */
export const WORK_FINDING_RULES: FindingRule[] = keysOf(DETECTOR_RULE_INFO).filter(
  (rule) => rule !== "contract_drift" && rule !== "backup_overdue",
);

export const FINDING_STATES = [
  "detected",
  "acknowledged",
  "resolved",
  /** The finding's source could not be read, so nobody knows whether the problem still exists. */
  "stale",
  /** The owner has archived the finding. It reappears only if its cause goes away and then returns. */
  "archived",
] as const;
export type FindingState = (typeof FINDING_STATES)[number];
export const OPEN_FINDING_STATES: readonly FindingState[] = ["detected", "acknowledged", "stale"];

export interface DetectedFinding {
  rule: FindingRule;
  source: string;
  subject: string;
  /** Null for a Docket card, whose title is looked up only for those who may see it. */
  title: string | null;
  detail: string;
  facts: Record<string, unknown>;
  /** The cards that the finding is about. The finding is as sensitive as the most sensitive of them. */
  cardIds: string[];
  /** The sources that must be readable to tell whether the finding still applies. */
  restsOn: string[];
}

/** Builds a finding about Docket's own ledger, as opposed to an outside board. */
export function ledgerFinding(
  rule: FindingRule,
  subject: string,
  cardIds: string[],
  detail: string,
  facts: DetectedFinding["facts"] = {},
): DetectedFinding {
  return {
    rule,
    source: DOCKET_SOURCE,
    subject,
    title: null,
    detail,
    facts,
    cardIds,
    restsOn: [DOCKET_SOURCE],
  };
}

export function findingDedupeKey({
  rule,
  source,
  subject,
}: Pick<DetectedFinding, "rule" | "source" | "subject">): string {
  return `${rule} ${source} ${subject}`;
}

export function findingNeedsOwner({ rule, source }: Pick<DetectedFinding, "rule" | "source">): boolean {
  const { calls } = FINDING_RULES[rule];
  return calls === "always" || (calls === "outside" && source !== DOCKET_SOURCE);
}

interface ExistingFinding {
  state: FindingState;
  acknowledgedAt: Instant | null;
  restsOn: string[];
}

export function findingStateIfDetected(known: ExistingFinding | undefined): FindingState {
  if (!known || known.state === "resolved") return "detected";
  if (known.state === "archived") return "archived";
  return known.acknowledgedAt ? "acknowledged" : "detected";
}

export function findingStateIfUndetected(
  { state, restsOn }: ExistingFinding,
  unavailable: string[],
): FindingState {
  if (state === "resolved" || !restsOn.some((source) => unavailable.includes(source))) return "resolved";
  return state === "archived" ? state : "stale";
}

export function isSecurityAlertRule(rule: FindingRule): rule is SecurityAlertRule {
  return SECURITY_ALERT_RULES.some((known) => known === rule);
}

export function formatFindingHeadline({
  rule,
  subject,
  title,
  cards,
}: Pick<DetectedFinding, "rule" | "subject" | "title"> & { cards: { title: string }[] }): string {
  if (isSecurityAlertRule(rule)) return title ?? "";
  const { name } = FINDING_RULES[rule];
  if (rule === "backup_overdue") return name;
  const about =
    rule === "source_unavailable" ? formatSourceName(subject) : (title ?? cards[0]?.title ?? subject);
  return about ? `${name}: ${about}` : name;
}
