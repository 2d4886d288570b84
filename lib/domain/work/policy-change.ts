import { type Actor, effectiveRole, isPersonInBrowser, isOwnerInBrowser } from "../auth/actor";
import { checkGranteeRisk } from "../grants/authorise";
import { type CustomEffectRisks, RISK_LEVELS } from "../effects/effects";
import { isSensitivityLowered } from "../grants/sensitivity";
import { accept, type Decision, refuse } from "../decision";
import { isAtLeastOnScale, pickChangedFields, includesAll, keysOf, pick } from "../values";
import { type Card, formatTaskRef } from "./card";
import {
  effectiveRisk,
  EXECUTION_MODES,
  isTodo,
  mergePolicy,
  type Policy,
  POLICY_FIELDS,
  REVIEW_GATES,
} from "./policy";
import { checkPolicyReady } from "./ready-gate";
import {
  enterStatusPatch,
  isDoneStatus,
  isWaitingOrBlocked,
  type TaskStatus,
  type Task,
  type TaskPatch,
} from "./task";

/** Returns the patch for a change of policy that the actor may make. It is empty if nothing changes. */
export function decidePolicyChange(
  task: Task,
  asked: Partial<Policy>,
  actor: Actor,
  hasClaimed: boolean,
  own: CustomEffectRisks,
): Decision<TaskPatch> {
  const before = pick(task, POLICY_FIELDS);
  const wanted = mergePolicy(before, asked);
  if (keysOf(pickChangedFields(before, wanted)).length === 0) return accept({});
  if (isDoneStatus(task.status)) {
    return refuse(
      "illegal_transition",
      `${formatTaskRef(task)} is ${task.status}, so its policy is frozen.`,
      "Add a new task for further work.",
    );
  }
  const allowed = checkMayChangePolicy(task, wanted, actor, hasClaimed);
  if (!allowed.ok) return allowed;

  const after = withMinimumReviewGate(wanted, actor);
  if (keysOf(pickChangedFields(before, after)).length === 0) return accept({});
  const status = statusAfterPolicyChange(task, after, actor);
  const ready = status === "ready" ? checkPolicyReady(after, own) : accept();
  if (!ready.ok) return ready;
  const within = checkGranteeRisk(actor, effectiveRisk(after, own));
  if (!within.ok) return within;

  return accept({
    ...after,
    ...(status === task.status ? { submissionId: null } : enterStatusPatch(status)),
    ...recordPolicyAuthor(task, actor),
    effectiveRisk: effectiveRisk(after, own),
    contextVersion: task.contextVersion + 1,
  });
}

/**
 * Raises a review gate of "none" to "peer", so that no agent can write a policy that nobody reviews. To-dos are exempt
 * unless a worker writes them, because managing to-dos is the operator's job and they run nothing.
 */
export function withMinimumReviewGate(policy: Policy, actor: Actor): Policy {
  const exempt = isTodo(policy) ? effectiveRole(actor) !== "worker" : actor.kind !== "agent";
  return policy.reviewGate === "none" && !exempt ? { ...policy, reviewGate: "peer" } : policy;
}

export function recordPolicyAuthor(task: Pick<Task, "policyAgents" | "policyByPerson">, actor: Actor) {
  return actor.kind === "agent"
    ? { policyByPerson: task.policyByPerson, policyAgents: [...new Set([...task.policyAgents, actor.id])] }
    : { policyAgents: task.policyAgents, policyByPerson: true };
}

function checkMayChangePolicy(task: Task, wanted: Policy, actor: Actor, hasClaimed: boolean): Decision {
  if (actor.role !== "owner" && hasClaimed) {
    return refuse(
      "forbidden",
      "You have claimed this task, so its policy is not yours to change.",
      "Ask for the change in a comment.",
    );
  }
  // Changing the policy voids the submission, which would leave the dispute about it unresolved.
  if (task.disputed && !isOwnerInBrowser(actor)) {
    return refuse(
      actor.role === "owner" ? "human_required" : "forbidden",
      `${formatTaskRef(task)} is disputed, so only the owner can change its policy, in the browser.`,
      "Ask for the change in a comment.",
    );
  }
  const loosened = loosenedPolicyFields(task, wanted);
  if (loosened.length === 0 || isPersonInBrowser(actor)) return accept();
  if (actor.kind === "agent" && !task.policyByPerson) return accept();
  return refuse(
    actor.kind === "agent" ? "forbidden" : "human_required",
    `That would loosen or reword ${loosened.join(", ")}.`,
    "You can only tighten this policy. A person can change the rest in the browser.",
  );
}

const NOT_LOOSENED_CHECKS: { [K in keyof Policy]: (before: Policy[K], after: Policy[K]) => boolean } = {
  nextAction: (before, after) => before === "" || after === before,
  definitionOfDone: (before, after) => includesAll(after, before),
  requiredEvidence: (before, after) => includesAll(after, before),
  executionMode: (before, after) => isAtLeastOnScale(EXECUTION_MODES, before, after),
  riskLevel: (before, after) => isAtLeastOnScale([null, ...RISK_LEVELS], after, before),
  allowedEffects: (before, after) => includesAll(before, after),
  forbiddenEffects: (before, after) => includesAll(after, before),
  reviewGate: (before, after) => isAtLeastOnScale([null, ...REVIEW_GATES], after, before),
  planRequired: (before, after) => after || !before,
  reviewsRequired: (before, after) => after >= before,
};

export function loosenedPolicyFields(before: Policy, after: Policy): (keyof Policy)[] {
  const holds = <K extends keyof Policy>(field: K) => NOT_LOOSENED_CHECKS[field](before[field], after[field]);
  // A to-do is completed without evidence, so turning a task into a to-do counts as loosening its policy.
  const becomesTodo = isTodo(after) && !isTodo(before);
  return POLICY_FIELDS.filter((field) => !holds(field) || (becomesTodo && field === "executionMode"));
}

/**
 * Whether an edit lowers a card's sensitivity or loosens a task's policy, which needs a passkey. Giving a to-do to an
 * agent does not count, because it is no different from creating a new task.
 */
export function loosensPolicyOrSensitivity(before: Card, after: Card): boolean {
  const isTask = (card: Card): card is Task => "status" in card;
  return (
    isSensitivityLowered(before.sensitivity, after.sensitivity) ||
    (isTask(before) && isTask(after) && !isTodo(before) && loosenedPolicyFields(before, after).length > 0)
  );
}

/**
 * Returns a task's status after a policy change. A to-do that is given a policy becomes a draft, so that an edit alone
 * never makes work claimable.
 */
function statusAfterPolicyChange(task: Task, policy: Policy, actor: Actor): TaskStatus {
  if (task.status === "cancelled") return task.status;
  if (isTodo(task)) return isTodo(policy) ? task.status : "draft";
  if (task.status === "draft") return isTodo(policy) && actor.kind === "person" ? "ready" : "draft";
  return isWaitingOrBlocked(task.status) ? task.status : "ready";
}
