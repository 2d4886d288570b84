import type { Role } from "@/lib/domain/authority/actor";
import type { EffectState } from "@/lib/domain/authority/effect-request";
import type { Risk } from "@/lib/domain/authority/effects";
import type { Sensitivity } from "@/lib/domain/authority/sensitivity";
import type { Ending } from "@/lib/domain/leases/claim";
import type { Health } from "@/lib/domain/leases/lease";
import type { EvidenceType } from "@/lib/domain/review/evidence";
import type { Verdict } from "@/lib/domain/review/review";
import type { Priority } from "@/lib/domain/work/card";
import type { Lane } from "@/lib/domain/work/case";
import type { Column } from "@/lib/domain/work/lifecycle";
import type { ExecutionMode, ReviewGate } from "@/lib/domain/work/policy";
import type { Status } from "@/lib/domain/work/task";

export type Tone = "plain" | "accent" | "good" | "warn" | "bad";
export type Toned = readonly [label: string, tone: Tone];

export const LANE: Record<Lane, string> = {
  todo: "To do",
  doing: "Doing",
  waiting: "Waiting",
  done: "Done",
  someday: "Someday",
  paused: "Paused",
  dropped: "Dropped",
  area: "Area",
};

export const COLUMN: Record<Column, string> = {
  draft: "Draft",
  ready: "Ready",
  inProgress: "In progress",
  waiting: "Waiting",
  inReview: "In review",
  done: "Done",
};

export const STATUS: Record<Status, Toned> = {
  draft: ["Draft", "plain"],
  ready: ["Ready", "plain"],
  claimed: ["Claimed", "accent"],
  active: ["In progress", "accent"],
  waiting: ["Waiting", "plain"],
  blocked: ["Blocked", "warn"],
  submitted: ["In review", "accent"],
  accepted: ["Accepted", "good"],
  closed: ["Closed", "good"],
  cancelled: ["Cancelled", "plain"],
};

export const UNVERIFIED: Toned = ["Unverified", "warn"];
export const IMPORTED: Toned = ["Imported, not reviewed", "plain"];

export const HEALTH: Record<Health, Toned> = {
  healthy: ["Healthy", "good"],
  stale: ["Stale", "warn"],
  expired: ["Expired", "bad"],
  revoked: ["Revoked", "plain"],
};

export const ENDING: Record<Ending, Toned> = {
  submitted: ["Submitted", "good"],
  released: ["Released", "plain"],
  failed: ["Failed", "bad"],
  expired: ["Expired", "bad"],
  revoked: ["Revoked", "plain"],
};

export function outcomeOf({ ending }: { ending: Ending | null }): Toned {
  return ending ? ENDING[ending] : ["Running", "accent"];
}

export const VERDICT: Record<Verdict, Toned> = {
  approve: ["Approved", "good"],
  request_changes: ["Asked for changes", "warn"],
  reject: ["Rejected", "bad"],
};

export const PRIORITY: Record<Priority, string> = { P0: "Urgent", P1: "High", P2: "Normal", P3: "Low" };

export const RISK: Record<Risk, string> = {
  low: "Low",
  medium: "Medium",
  high: "High",
  restricted: "Restricted",
};

export const SENSITIVITY: Record<Sensitivity, string> = {
  normal: "Normal",
  private: "Private",
  restricted: "Restricted",
  highly_restricted: "Highly restricted",
};

export const MODE: Record<ExecutionMode, string> = {
  agent_execute_low_risk: "An agent does it",
  agent_prepare: "An agent prepares it",
  approval_required: "An agent, with approval",
  agent_suggest: "An agent only suggests",
  blocked_until_user: "On hold for a person",
  human_only: "A person does it",
};

export const GATE: Record<ReviewGate, string> = {
  none: "No review",
  peer: "Any other reviewer",
  human: "A person",
  human_before_effect: "A person, before any effect",
  human_before_and_after_effect: "A person, before and after",
};

export const EVIDENCE: Record<EvidenceType, string> = {
  command: "Command",
  commit: "Commit",
  pull_request: "Pull request",
  file: "File",
  note: "Note",
  url: "Link",
  screenshot: "Screenshot",
  readback: "Readback",
  confirmation: "Confirmation",
};

export const ROLE: Record<Role, { label: string; may: string }> = {
  owner: { label: "Owner", may: "Sees and does everything" },
  worker: { label: "Worker", may: "Claims tasks, submits evidence and proposes drafts" },
  reviewer: { label: "Reviewer", may: "Reads, comments and reviews" },
  operator: { label: "Operator", may: "Makes and edits cases, to-dos and drafts" },
  observer: { label: "Observer", may: "Only reads" },
};

/** For names that the owner or an agent chose, such as a domain or an effect. */
export function inWords(name: string): string {
  const spaced = name.replaceAll("_", " ");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

export const EFFECT_STATE: Record<EffectState, Toned> = {
  pending: ["Waiting for a decision", "warn"],
  approved: ["Approved", "good"],
  declined: ["Declined", "bad"],
  used: ["Used", "accent"],
  withdrawn: ["Withdrawn", "plain"],
  expired: ["Expired unused", "plain"],
};
