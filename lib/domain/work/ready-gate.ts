import type { CustomEffectRisks, Risk } from "../effects/effects";
import { accept, type Decision, type FieldError, refuse, joinErrorMessages } from "../decision";
import { isAtLeastOnScale, distinct } from "../values";
import { effectiveRisk, isTodo, type Policy, REVIEW_GATES, type ReviewGate } from "./policy";

const MIN_GATE_BY_RISK: Record<Risk, { gate: ReviewGate; words: string }> = {
  low: { gate: "none", words: "no review" },
  medium: { gate: "peer", words: "a peer's review" },
  high: { gate: "human_before_effect", words: "a person's approval before any effect" },
  restricted: {
    gate: "human_before_and_after_effect",
    words: "a person's approval before and after any effect",
  },
};

export function checkPolicyReady(policy: Policy, own: CustomEffectRisks): Decision {
  const errors = listPolicyProblems(policy, own);
  if (errors.length === 0) return accept();
  const fields = distinct(errors.map((error) => error.path)).join(", ");
  return refuse(
    "not_ready",
    `The policy is not complete. ${joinErrorMessages(errors)}`,
    `Set ${fields}, or use a template.`,
    { errors },
  );
}

export function listPolicyProblems(policy: Policy, own: CustomEffectRisks): FieldError[] {
  if (isTodo(policy)) return [];
  return [
    ...(policy.executionMode === "human_only" ? [] : missingPolicyFields(policy)),
    ...conflictingPolicyFields(policy, own),
  ];
}

function missingPolicyFields(policy: Policy): FieldError[] {
  return [
    !policy.nextAction && { path: "nextAction", message: "It needs a next action." },
    policy.definitionOfDone.length === 0 && {
      path: "definitionOfDone",
      message: "It needs a clause that says what done means.",
    },
    policy.requiredEvidence.length === 0 && {
      path: "requiredEvidence",
      message: "It needs a type of evidence.",
    },
    !policy.riskLevel && { path: "riskLevel", message: "It needs a risk level." },
    !policy.reviewGate && { path: "reviewGate", message: "It needs a review gate." },
  ].filter((gap) => gap !== false);
}

function conflictingPolicyFields(policy: Policy, own: CustomEffectRisks): FieldError[] {
  const risk = effectiveRisk(policy, own);
  const least = MIN_GATE_BY_RISK[risk];
  const both = policy.allowedEffects.filter((effect) => policy.forbiddenEffects.includes(effect));
  return [
    policy.reviewGate !== null &&
      !isAtLeastOnScale(REVIEW_GATES, policy.reviewGate, least.gate) && {
        path: "reviewGate",
        message: `Its risk is ${risk}, which needs at least ${least.words}.`,
      },
    policy.executionMode === "agent_execute_low_risk" &&
      risk !== "low" && {
        path: "executionMode",
        message: `An agent may execute only low-risk work, and this is ${risk}.`,
      },
    both.length > 0 && { path: "allowedEffects", message: `It both allows and forbids ${both.join(", ")}.` },
  ].filter((gap) => gap !== false);
}
