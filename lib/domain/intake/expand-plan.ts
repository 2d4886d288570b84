import type { IntakePlan } from "./plan";
import type { IntakeQuestion, IntakeStep } from "./steps";

/** Returns all of a plan's steps: first those that its shorthand fields stand for, and then those that it lists. */
export function expandPlan(plan: IntakePlan): IntakeStep[] {
  const inCase = plan.case?.id ?? plan.case?.title;
  return [
    ...caseSteps(plan),
    ...plan.tasks.map(({ summary: details, template, ...task }): IntakeStep => {
      const fields = { ...task, details, case: inCase };
      return template ? { kind: "draft_work", template, ...fields } : { kind: "add_todo", ...fields };
    }),
    ...plan.release.map(({ id, reason }): IntakeStep => ({
      kind: "end_wait",
      todo: id,
      done: false,
      reason,
    })),
    ...plan.complete.map(({ id, reason }): IntakeStep => ({ kind: "tick_todo", todo: id, reason })),
    ...(plan.idea ? [{ kind: "keep_idea", title: plan.idea } as const] : []),
    ...(plan.steps ?? []),
  ];
}

function caseSteps({ case: wanted, domain, priority }: IntakePlan): IntakeStep[] {
  const { id, title, summary: details, lane, reason } = wanted ?? {};
  if (id !== undefined) return [{ kind: "change_case", case: id, lane, domain, priority, reason }];
  return title ? [{ kind: "open_case", title, details, lane, reason }] : [];
}

/** Whether a step stands for one of a plan's shorthand fields. Such a step concerns all of the plan's people. */
export function isShorthand({ quote }: IntakeStep): boolean {
  return quote === undefined;
}

/** Returns the plan's question, if asking it is all that the plan does. */
export function findSoleQuestion(plan: IntakePlan): IntakeQuestion | undefined {
  const [step, another] = expandPlan(plan);
  // The plan's people are linked at once, unless the answer could change who they are.
  const linksPeople = plan.entities.length > 0 && step?.kind === "ask" && !step.choices?.length;
  const isSole = step?.kind === "ask" && !another && plan.notes.length === 0 && !linksPeople;
  return plan.question ?? (isSole ? { text: step.question, choices: step.choices ?? [] } : undefined);
}
