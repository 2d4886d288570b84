import { type Actor, actsAs, isInBrowser } from "../authority/actor";
import { checkRisk } from "../authority/authorise";
import { type OwnEffects, RISKS } from "../authority/effects";
import { isLowered } from "../authority/sensitivity";
import { accept, type Decision, refuse } from "../decision";
import { atLeast, changesTo, includesAll, keysOf, pick } from "../values";
import { type Card, taskRef } from "./card";
import {
  effectiveRisk,
  EXECUTION_MODES,
  isTodo,
  mergePolicy,
  type Policy,
  POLICY_FIELDS,
  REVIEW_GATES,
} from "./policy";
import { checkReady } from "./ready-gate";
import { enter, isDone, isParked, type Status, type Task, type TaskPatch } from "./task";

/** The patch is empty when the policy would stay as it is. */
export function decidePolicyChange(
  task: Task,
  asked: Partial<Policy>,
  actor: Actor,
  hasClaimed: boolean,
  own: OwnEffects,
): Decision<TaskPatch> {
  const before = pick(task, POLICY_FIELDS);
  const wanted = mergePolicy(before, asked);
  if (keysOf(changesTo(before, wanted)).length === 0) return accept({});
  if (isDone(task.status)) {
    return refuse(
      "illegal_transition",
      `${taskRef(task)} is ${task.status}, so its policy is frozen.`,
      "Add a new task for further work.",
    );
  }
  const allowed = checkAuthor(task, wanted, actor, hasClaimed);
  if (!allowed.ok) return allowed;

  const after = withGateFloor(wanted, actor);
  if (keysOf(changesTo(before, after)).length === 0) return accept({});
  const status = statusUnder(task, after, actor);
  const ready = status === "ready" ? checkReady(after, own) : accept();
  if (!ready.ok) return ready;
  const within = actsAs(actor) === "grantee" ? checkRisk(actor, effectiveRisk(after, own)) : accept();
  if (!within.ok) return within;

  return accept({
    ...after,
    ...(status === task.status ? { submissionId: null } : enter(status)),
    ...authorship(task, actor),
    effectiveRisk: effectiveRisk(after, own),
    contextVersion: task.contextVersion + 1,
  });
}

/** No agent writes a policy that nobody checks. Keeping to-dos is the operator's job, and those run nothing. */
export function withGateFloor(policy: Policy, actor: Actor): Policy {
  const exempt = isTodo(policy) ? actsAs(actor) !== "worker" : actor.kind !== "agent";
  return policy.reviewGate === "none" && !exempt ? { ...policy, reviewGate: "peer" } : policy;
}

export function authorship(task: Pick<Task, "policyAgents" | "policyByPerson">, actor: Actor) {
  return actor.kind === "agent"
    ? { policyByPerson: task.policyByPerson, policyAgents: [...new Set([...task.policyAgents, actor.id])] }
    : { policyAgents: task.policyAgents, policyByPerson: true };
}

function checkAuthor(task: Task, wanted: Policy, actor: Actor, hasClaimed: boolean): Decision {
  if (actor.role !== "owner" && hasClaimed) {
    return refuse(
      "forbidden",
      "You have claimed this task, so its policy is not yours to change.",
      "Ask for the change in a comment.",
    );
  }
  // A new policy voids the submission, and the disagreement over it would go unanswered.
  if (task.disputed && !(actor.role === "owner" && isInBrowser(actor))) {
    return refuse(
      actor.role === "owner" ? "human_required" : "forbidden",
      `${taskRef(task)} is disputed, so only the owner can change its policy, in the browser.`,
      "Ask for the change in a comment.",
    );
  }
  const loosened = loosenedFields(task, wanted);
  if (loosened.length === 0 || isInBrowser(actor)) return accept();
  if (actor.kind === "agent" && !task.policyByPerson) return accept();
  return refuse(
    actor.kind === "agent" ? "forbidden" : "human_required",
    `That would loosen or reword ${loosened.join(", ")}.`,
    "You can only tighten this policy. A person can change the rest in the browser.",
  );
}

const STAYS_AS_TIGHT: { [K in keyof Policy]: (before: Policy[K], after: Policy[K]) => boolean } = {
  nextAction: (before, after) => before === "" || after === before,
  definitionOfDone: (before, after) => includesAll(after, before),
  requiredEvidence: (before, after) => includesAll(after, before),
  executionMode: (before, after) => atLeast(EXECUTION_MODES, before, after),
  riskLevel: (before, after) => atLeast([null, ...RISKS], after, before),
  allowedEffects: (before, after) => includesAll(before, after),
  forbiddenEffects: (before, after) => includesAll(after, before),
  reviewGate: (before, after) => atLeast([null, ...REVIEW_GATES], after, before),
  planRequired: (before, after) => after || !before,
  reviewsRequired: (before, after) => after >= before,
};

export function loosenedFields(before: Policy, after: Policy): (keyof Policy)[] {
  const holds = <K extends keyof Policy>(field: K) => STAYS_AS_TIGHT[field](before[field], after[field]);
  // A to-do is ticked off without evidence, so becoming one is no tightening.
  const becomesTodo = isTodo(after) && !isTodo(before);
  return POLICY_FIELDS.filter((field) => !holds(field) || (becomesTodo && field === "executionMode"));
}

/** Handing a to-do to an agent is no more than making a new task, which needs no passkey. */
export function loosens(before: Card, after: Card): boolean {
  const isTask = (card: Card): card is Task => "status" in card;
  return (
    isLowered(before.sensitivity, after.sensitivity) ||
    (isTask(before) && isTask(after) && !isTodo(before) && loosenedFields(before, after).length > 0)
  );
}

/** An edit never makes work claimable that was not: a former to-do waits as a draft. */
function statusUnder(task: Task, policy: Policy, actor: Actor): Status {
  if (task.status === "cancelled") return task.status;
  if (isTodo(task)) return isTodo(policy) ? task.status : "draft";
  if (task.status === "draft") return isTodo(policy) && actor.kind === "person" ? "ready" : "draft";
  return isParked(task.status) ? task.status : "ready";
}
