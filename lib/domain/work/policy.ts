import { type CustomEffectRisks, type Risk, highestEffectRisk, RISK_LEVELS } from "../effects/effects";
import type { EvidenceType } from "../review/evidence";
import { maxOnScale, keysOf } from "../values";

/** The execution modes, ordered from the least freedom for an agent to the most. */
export const EXECUTION_MODES = [
  "human_only",
  "blocked_until_user",
  "agent_suggest",
  "approval_required",
  "agent_prepare",
  "agent_execute_low_risk",
] as const;
export type ExecutionMode = (typeof EXECUTION_MODES)[number];

/** The review gates, ordered from the weakest to the strongest. */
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

export function effectiveRisk(
  policy: Pick<Policy, "riskLevel" | "allowedEffects">,
  own: CustomEffectRisks,
): Risk {
  return maxOnScale(RISK_LEVELS, policy.riskLevel ?? "low", highestEffectRisk(policy.allowedEffects, own));
}

export function isHumanReviewGate(gate: ReviewGate | null): boolean {
  return gate?.startsWith("human") ?? false;
}

/** Applies a patch to a policy. When a to-do is given to an agent, its default review gate of "none" is not kept. */
export function mergePolicy(policy: Policy, patch: Partial<Policy>): Policy {
  const merged = { ...policy, ...patch };
  if (merged.executionMode === "human_only") return { ...merged, reviewGate: merged.reviewGate ?? "none" };
  return isTodo(policy) ? { ...merged, reviewGate: patch.reviewGate ?? null } : merged;
}
