import { type OwnEffects, type Risk, riskOfEffects, RISKS } from "../authority/effects";
import type { EvidenceType } from "../review/evidence";
import { greatest, keysOf } from "../values";

/** From the least freedom for an agent to the most. */
export const EXECUTION_MODES = [
  "human_only",
  "blocked_until_user",
  "agent_suggest",
  "approval_required",
  "agent_prepare",
  "agent_execute_low_risk",
] as const;
export type ExecutionMode = (typeof EXECUTION_MODES)[number];

/** From the weakest to the strongest. */
export const REVIEW_GATES = [
  "none",
  "peer",
  "human",
  "human_before_effect",
  "human_before_and_after_effect",
] as const;
export type ReviewGate = (typeof REVIEW_GATES)[number];

export interface Policy {
  nextAction: string;
  definitionOfDone: string[];
  requiredEvidence: EvidenceType[];
  executionMode: ExecutionMode;
  riskLevel: Risk | null;
  allowedEffects: string[];
  forbiddenEffects: string[];
  reviewGate: ReviewGate | null;
  planRequired: boolean;
  reviewsRequired: number;
}

export const TODO_POLICY: Policy = {
  nextAction: "",
  definitionOfDone: [],
  requiredEvidence: [],
  executionMode: "human_only",
  riskLevel: null,
  allowedEffects: [],
  forbiddenEffects: [],
  reviewGate: "none",
  planRequired: false,
  reviewsRequired: 1,
};

export const POLICY_FIELDS = keysOf(TODO_POLICY);

export function isTodo(policy: Pick<Policy, "executionMode" | "reviewGate">): boolean {
  return policy.executionMode === "human_only" && policy.reviewGate === "none";
}

export function effectiveRisk(policy: Pick<Policy, "riskLevel" | "allowedEffects">, own: OwnEffects): Risk {
  return greatest(RISKS, policy.riskLevel ?? "low", riskOfEffects(policy.allowedEffects, own));
}

export function isHumanGate(gate: ReviewGate | null): boolean {
  return gate?.startsWith("human") ?? false;
}

/** A to-do's gate is only a default, so it does not follow the task to an agent. */
export function mergePolicy(policy: Policy, patch: Partial<Policy>): Policy {
  const merged = { ...policy, ...patch };
  if (merged.executionMode === "human_only") return { ...merged, reviewGate: merged.reviewGate ?? "none" };
  return isTodo(policy) ? { ...merged, reviewGate: patch.reviewGate ?? null } : merged;
}
