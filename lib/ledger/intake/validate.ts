import { effectiveRole } from "@/lib/domain/auth/actor";
import { getRefusalFromError, type Refusal, throwRefusal, unwrapOrThrow } from "@/lib/domain/decision";
import { SEE_GRANTS_HINT } from "@/lib/domain/grants/authorise";
import { maySeeCard } from "@/lib/domain/grants/visibility";
import { expandPlan, isShorthand } from "@/lib/domain/intake/expand-plan";
import { defaultDomainForChannel, type IntakeItem } from "@/lib/domain/intake/item";
import type { IntakePlan } from "@/lib/domain/intake/plan";
import type { Entity } from "@/lib/domain/intake/planner-context";
import { findUniqueEntity } from "@/lib/domain/intake/planner/entity-index";
import { createQuoteChecker } from "@/lib/domain/intake/quotes";
import type { ResolvedIntakePlan } from "@/lib/domain/intake/resolved-plan";
import { checkDayIsNear } from "@/lib/domain/intake/step-dates";
import { targetsOfStep, titleKey } from "@/lib/domain/intake/step-targets";
import type { IntakeStep, StepKind } from "@/lib/domain/intake/steps";
import { formatCaseRef, formatTaskRef } from "@/lib/domain/work/card";
import { ENDED_LANES } from "@/lib/domain/work/case";
import { requireDomain } from "../cards/find";
import type { ReadContext } from "../context";
import { fail, failField } from "../fail";
import { listCasesOfMessage } from "./case-links";
import { listFactProblems } from "./facts";
import { listManualEditConflicts } from "./manual-edit-conflicts";
import type { Message } from "./messages";
import { findStepTargets, type FoundTargets } from "./plan-targets";
import { whenSaid } from "./steps/filing";
import { checkStep } from "./steps/handlers";
import { distinctPeople, domainOfStep, findEntityAt, findSender, peopleOfStep } from "./steps/people";

// The one validator for plans from the model, an operator and the rules. No kind of step can make work claimable,
// change a policy, review, grant or send, so what is left to check is that each step is founded and can be taken.

interface ValidationOptions {
  /** The ids, refs and note paths that the planner was shown. A step may name no others. */
  shown?: ReadonlySet<string> | undefined;
  /** The message, if it has been filed before. Steps can then name its cases by their titles. */
  message?: Message;
  areQuotesChecked?: boolean;
}

type CheckedStep = FoundTargets & { step: IntakeStep };

const MAKES_CARD: StepKind[] = [
  "add_todo",
  "wait",
  "draft_work",
  "add_appointment",
  "add_to_list",
  "keep_idea",
  "open_case",
];
const ENDS_TODO: StepKind[] = ["tick_todo", "cancel_todo"];

/** Returns the plan with what it names looked up. If anything is wrong, it throws one refusal with every reason. */
export function validateIntakePlan(
  ctx: ReadContext,
  item: IntakeItem,
  plan: IntakePlan,
  entities: Entity[],
  options: ValidationOptions = {},
): ResolvedIntakePlan {
  const { checked, refusals } = checkPlan(ctx, item, plan, entities, options);
  const [first, second] = refusals;
  if (!first) return checked;
  const detail = refusals.map((refusal) => refusal.detail).join(" ");
  const errors = refusals.flatMap((refusal) => refusal.errors ?? []);
  const isListed = second && plan.steps;
  return throwRefusal({ ok: false, refusal: isListed ? { ...first, detail, errors } : first });
}

/** Returns every reason why a plan would be refused, in words that can be sent back to whoever made it. */
export function listPlanProblems(
  ctx: ReadContext,
  item: IntakeItem,
  plan: IntakePlan,
  entities: Entity[],
  shown?: ReadonlySet<string>,
): string[] {
  return checkPlan(ctx, item, plan, entities, { shown }).refusals.map(({ detail }) => detail);
}

function checkPlan(
  ctx: ReadContext,
  item: IntakeItem,
  plan: IntakePlan,
  entities: Entity[],
  options: ValidationOptions,
) {
  const refusals: Refusal[] = [];
  const refused = new Set<IntakeStep | undefined>();
  const attemptFor =
    (step?: IntakeStep) =>
    <T>(check: () => T): T | undefined => {
      try {
        return check();
      } catch (error) {
        const refusal = getRefusalFromError(error);
        if (!refusal) throw error;
        refused.add(step);
        refusals.push(step && !isShorthand(step) ? blameStep(refusal, plan, step) : refusal);
        return undefined;
      }
    };
  const attempt = attemptFor();

  if (plan.case && plan.case.id === undefined && !plan.case.title)
    attempt(() =>
      failField("plan.case.title", "A new case needs a title.", 'Give one, or the "id" of a case to join.'),
    );

  const earlier = options.message ? listCasesOfMessage(ctx, options.message) : [];
  const opened = new Set(earlier.map(({ title }) => titleKey(title)));
  const findQuoteProblem =
    plan.steps?.length && !options.areQuotesChecked ? createQuoteChecker(item) : undefined;
  const steps: CheckedStep[] = [];
  for (const step of expandPlan(plan)) {
    const attempt = attemptFor(step);
    const problem = step.quote !== undefined && findQuoteProblem?.(step.quote);
    if (problem) attempt(() => failField("plan.steps", problem));
    if (!isShorthand(step))
      for (const day of targetsOfStep(step).days)
        attempt(() => unwrapOrThrow(checkDayIsNear(day, whenSaid(ctx, item).today)));
    if ("domain" in step && step.domain) attempt(() => requireDomain(ctx, step.domain));

    const known = refusals.length;
    const found = {
      step,
      ...findStepTargets(ctx, step, { entities, opened, shown: options.shown, attempt }),
    };
    if (refusals.length === known) attempt(() => checkStep(ctx, step, item));
    attempt(() => checkPlaceInPlan(found, steps));
    if (step.kind === "open_case") opened.add(titleKey(step.title));
    steps.push(found);
  }

  // A reason can quote a note's Now, so it is given only for a note that the step may name.
  const facts = steps.flatMap(({ step }) => (step.kind === "record_fact" && !refused.has(step) ? step : []));
  for (const { fact, problem } of listFactProblems(ctx, facts, entities, options.shown))
    attemptFor(fact)(() => failField("plan.steps", problem));

  const shorthand = steps.filter(({ step }) => isShorthand(step));
  const listed = steps.filter(({ step }) => !isShorthand(step));
  const todosOf = (kind: StepKind) =>
    shorthand.flatMap(({ step, todos }) => (step.kind === kind ? todos.map((task) => ({ task })) : []));
  const joined = shorthand.find(({ step }) => step.kind === "change_case")?.cases[0];
  const asked = plan.domain ?? joined?.domain ?? defaultDomainForChannel(ctx.settings, item.channel);
  const checked: ResolvedIntakePlan = {
    plan,
    joined,
    domain: attempt(() => requireDomain(ctx, asked)) ?? "",
    people: plan.entities.map((wanted) => ({
      ...wanted,
      known: attempt(() =>
        wanted.path ? findEntityAt(ctx, entities, wanted.path) : findUniqueEntity(entities, wanted),
      ),
    })),
    complete: todosOf("tick_todo"),
    release: todosOf("end_wait"),
    touches: listed.flatMap(({ cases, todos, appointments, notes }) => [
      ...[...cases, ...todos, ...appointments].map(({ sensitivity }) => sensitivity),
      ...notes.filter((level) => level !== "private"),
    ]),
  };
  if (refusals.length > 0) return { checked, refusals };

  attempt(() => checkNothingIsReversed(ctx, item, checked));
  attempt(() => checkWithinGrant(ctx, checked, steps, entities));
  return { checked: { ...checked, people: withPeopleOfSteps(ctx, item, checked, entities) }, refusals };
}

function blameStep(refusal: Refusal, { steps = [] }: IntakePlan, step: IntakeStep): Refusal {
  const index = steps.findIndex((listed) => listed === step);
  const detail = `Step ${index + 1} (${step.kind}): ${refusal.detail}`;
  const hint = "Correct each step that is named, or leave it out, and send the plan again.";
  return { ...refusal, detail, hint, errors: [{ path: `plan.steps.${index}`, message: detail }] };
}

/** Checks a step against the steps before it, and against the state of its case. */
function checkPlaceInPlan({ step, cases, todos }: CheckedStep, before: CheckedStep[]): void {
  const [card] = cases;
  const isReopened = before.some(
    (other) => other.step.kind === "change_case" && other.step.lane && other.cases[0]?.id === card?.id,
  );
  const addsWork = MAKES_CARD.includes(step.kind) || step.kind === "change_todo";
  if (card && addsWork && ENDED_LANES.includes(card.lane) && (isShorthand(step) || !isReopened))
    failField(
      "plan.case.id",
      `${formatCaseRef(card)} is ${card.lane}, and takes no new tasks.`,
      "Open a new case for them.",
    );
  if (isShorthand(step)) return;

  if (step.kind === "ask" && before.some((other) => other.step.kind === "ask"))
    failField("plan.steps", "A plan asks one question at most.");
  const [task] = todos;
  if (task && before.some((other) => ENDS_TODO.includes(other.step.kind) && other.todos[0]?.id === task.id))
    failField("plan.steps", `An earlier step ends ${formatTaskRef(task)}.`);
}

/** The shorthand does not say whose words it rests on, so it may never undo what a person set by hand. */
function checkNothingIsReversed(ctx: ReadContext, item: IntakeItem, checked: ResolvedIntakePlan): void {
  const [reversal] = listManualEditConflicts(ctx, item, checked);
  if (reversal)
    fail(
      "forbidden",
      `That would reverse what a person did by hand: ${reversal.what}.`,
      `Leave "${reversal.field}" out of the plan.`,
    );
}

/** A grantee's one grant must cover every card that the plan names, and the domain of every card that it makes. */
function checkWithinGrant(
  ctx: ReadContext,
  { plan, joined, domain }: ResolvedIntakePlan,
  steps: CheckedStep[],
  entities: Entity[],
): void {
  const { actor } = ctx;
  if (effectiveRole(actor) !== "grantee") return;
  const inDomain = (name: string, card?: object) => ({
    ...card,
    domain: name,
    sensitivity: "normal" as const,
  });
  const reached = steps.flatMap(({ step, cases, todos, appointments }) => {
    const people = peopleOfStep({ batch: ctx, entities, planned: [] }, step);
    const isLoose = MAKES_CARD.includes(step.kind) && cases.length === 0;
    const moved = step.kind === "change_case" && step.domain ? [inDomain(step.domain, cases[0])] : [];
    const made = isLoose ? [inDomain(domainOfStep(ctx, step, plan, people) ?? domain)] : [];
    return [...cases, ...todos, ...appointments, ...moved, ...made];
  });
  // Without a case, a list is looked for in every case, also beyond the grant.
  const hasLooseList = steps.some(({ step }) => step.kind === "add_to_list" && step.case === undefined);
  const chain = actor.chains.find(([{ id }]) => id === actor.grant?.id) ?? [];
  if (
    hasLooseList ||
    ![inDomain(domain, joined), ...reached].every((card) => maySeeCard({ visibility: [chain] }, card))
  )
    fail("forbidden", "The plan goes beyond your grant.", SEE_GRANTS_HINT);
}

/** A plan of steps need not list its people again: they are its steps' people, and the sender. */
function withPeopleOfSteps(
  ctx: ReadContext,
  item: IntakeItem,
  { plan, people }: ResolvedIntakePlan,
  entities: Entity[],
) {
  if (!plan.steps) return people;
  const address = findSender(ctx, item);
  const sender = entities.filter(({ emails }) => emails.includes(address?.email ?? ""));
  const named = plan.steps.flatMap((step) => peopleOfStep({ batch: ctx, entities, planned: [] }, step));
  const others = distinctPeople([...(sender.length === 1 ? sender : []), ...named]).filter(
    ({ path }) => !people.some(({ known }) => known?.path === path),
  );
  return [...people, ...others.map((known) => ({ name: known.name, known }))];
}
