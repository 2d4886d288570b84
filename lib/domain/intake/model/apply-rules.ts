import type { IntakePlan } from "../plan";
import type { RuleActions } from "../rule";
import type { QuotedStep } from "../steps";

/** Makes a model's plan obey the owner's confirmed rules, whatever the model made of them. */
export function applyRulesToPlan(plan: IntakePlan, rules: RuleActions): IntakePlan {
  const { caseId, domain, priority, lane } = rules;
  const steps = (plan.steps ?? []).flatMap((step): QuotedStep | [] => {
    switch (step.kind) {
      case "open_case":
        return caseId
          ? []
          : { ...step, ...(domain && { domain }), ...(priority && { priority }), ...(lane && { lane }) };
      case "add_todo":
      case "draft_work":
        return { ...place(step, rules), ...(priority && { priority }) };
      case "wait":
        return step.todo ? step : place(step, rules);
      case "add_appointment":
        return place(step, rules);
      case "change_todo":
      case "add_to_list":
        return caseId && step.case ? { ...step, case: caseId } : step;
      default:
        return step;
    }
  });
  return { ...plan, steps };
}

function place<S extends { case?: string; domain?: string }>(step: S, { caseId, domain }: RuleActions): S {
  const inCase = caseId ?? step.case;
  return { ...step, ...(inCase ? { case: inCase } : domain && { domain }) };
}
