import type { Instant } from "../agenda/time";
import { keysOf } from "../values";
import { saySource } from "./source";

export const OWN_SOURCE = "docket";

/** `calls` says whose findings reach the catch-up. Docket's own quiet runs and handoffs have a group there already. */
interface Standing {
  name: string;
  action: string;
  calls: "always" | "outside" | "never";
}

const DETECTED = {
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
} satisfies Record<string, Standing>;

const OF_SOURCES = {
  source_unavailable: {
    name: "Source unavailable",
    action: "Mend the cause, or take the source out of Settings.",
    calls: "always",
  },
  unreadable_row: { name: "Row skipped", action: "Correct it on its board.", calls: "never" },
} satisfies Record<string, Standing>;

/** Raised as they happen, and not by a job. */
const RAISED = {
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
} satisfies Record<string, Standing>;

export const FINDING_RULES = { ...DETECTED, ...OF_SOURCES, ...RAISED };
export type FindingRule = keyof typeof FINDING_RULES;
export const FINDING_RULE_NAMES = keysOf(FINDING_RULES) as [FindingRule, ...FindingRule[]];
export const SOURCE_RULES: FindingRule[] = keysOf(OF_SOURCES);
export const GUARDED_RULES: FindingRule[] = [...SOURCE_RULES, ...keysOf(DETECTED)];
const NEWCOMER_RULES = ["new_sign_in", "new_participant", "new_passkey", "lost_passkey"] as const;
export type NewcomerRule = (typeof NEWCOMER_RULES)[number];
/** The rest concern the owner's set-up, and are shown to nobody else. */
export const WORK_RULES: FindingRule[] = keysOf(DETECTED).filter(
  (rule) => rule !== "contract_drift" && rule !== "backup_overdue",
);

export const FINDING_STATES = [
  "detected",
  "acknowledged",
  "resolved",
  /** Its source could not be read, so nobody knows whether it still holds. */
  "stale",
  /** The owner has put it away. It comes back only if its cause goes and returns. */
  "archived",
] as const;
export type FindingState = (typeof FINDING_STATES)[number];
export const OPEN_FINDING_STATES: readonly FindingState[] = ["detected", "acknowledged", "stale"];

export interface Detection {
  rule: FindingRule;
  source: string;
  subject: string;
  /** Only of outside work. A card's own is looked up, by whoever may see the card. */
  title: string | null;
  detail: string;
  facts: Record<string, unknown>;
  /** It is as hidden as the most sensitive of these. */
  cardIds: string[];
  /** The sources without which it cannot be judged. */
  restsOn: string[];
}

export function keyOfFinding({
  rule,
  source,
  subject,
}: Pick<Detection, "rule" | "source" | "subject">): string {
  return `${rule} ${source} ${subject}`;
}

export function needsOwner({ rule, source }: Pick<Detection, "rule" | "source">): boolean {
  const { calls } = FINDING_RULES[rule];
  return calls === "always" || (calls === "outside" && source !== OWN_SOURCE);
}

interface Known {
  state: FindingState;
  acknowledgedAt: Instant | null;
  restsOn: string[];
}

export function stateWhenSeen(known: Known | undefined): FindingState {
  if (!known || known.state === "resolved") return "detected";
  if (known.state === "archived") return "archived";
  return known.acknowledgedAt ? "acknowledged" : "detected";
}

export function stateWhenUnseen({ state, restsOn }: Known, unavailable: string[]): FindingState {
  if (state === "resolved" || !restsOn.some((source) => unavailable.includes(source))) return "resolved";
  return state === "archived" ? state : "stale";
}

export function isNewcomer(rule: FindingRule): rule is NewcomerRule {
  return NEWCOMER_RULES.some((known) => known === rule);
}

/** One line that says what is wrong with what. */
export function headline({
  rule,
  subject,
  title,
  cards,
}: Pick<Detection, "rule" | "subject" | "title"> & { cards: { title: string }[] }): string {
  if (isNewcomer(rule)) return title ?? "";
  const about =
    rule === "source_unavailable"
      ? saySource(subject)
      : rule === "backup_overdue"
        ? null
        : (title ?? cards[0]?.title ?? subject);
  return [FINDING_RULES[rule].name, about].filter(Boolean).join(": ");
}
