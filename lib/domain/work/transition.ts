import type { Day, NowAndToday } from "../agenda/time";
import { type Actor, effectiveRole } from "../auth/actor";
import { checkRiskLimit } from "../grants/authorise";
import type { CustomEffectRisks } from "../effects/effects";
import { transitionActionName } from "../grants/transition-actions";
import { accept, type Decision, refuse, type RefusedDecision, refuseField } from "../decision";
import { formatTaskRef } from "./card";
import {
  type TransitionRequester,
  type TransitionCause,
  type LifecycleTransition,
  transitionsFromStatus,
} from "./lifecycle";
import { effectiveRisk, isTodo } from "./policy";
import { checkPolicyReady } from "./ready-gate";
import {
  type TaskCloseout,
  enterStatusPatch,
  isWaitingOrBlocked,
  type TaskStatus,
  type Task,
  type TaskPatch,
} from "./task";
import { resolveWaitRequest, type WaitRequest } from "./wait";

export interface TransitionRequest {
  to: TaskStatus;
  reason?: string;
  wait?: WaitRequest;
  closeout?: TaskCloseout;
  /** The day on which a to-do was done. It defaults to today. */
  on?: Day;
}

export interface ActorAndClaimHolder {
  actor: Pick<Actor, "id" | "kind" | "role"> & Partial<Pick<Actor, "grant">>;
  holderId: string | null;
}

/**
 * The task fields that decide its allowed transitions. The board's rows have them, so it can work out drop targets.
 */
type TransitionTaskFields = Pick<Task, "status" | "executionMode" | "reviewGate"> & { createdBy?: unknown };

const HINT_BY_CAUSE: Partial<Record<TransitionRequester | TransitionCause, string>> = {
  claim: "Claim it: POST /tasks/{id}/claims.",
  work: "The holder's first heartbeat does that.",
  submission: "The holder submits it: POST /claims/{id}/submission.",
  review: "A review decides that: POST /submissions/{id}/reviews.",
};

export function decideTransition(
  task: Task,
  asked: TransitionRequest,
  standing: ActorAndClaimHolder & { actor: Actor },
  moment: NowAndToday,
  own: CustomEffectRisks,
): Decision<TaskPatch> {
  const step = transitionsAllowedForActor(task, standing).find(({ to }) => to === asked.to);
  if (!step) return refuseTransition(task, asked.to, standing);

  const within = checkTransitionRisk(task, standing);
  if (!within.ok) return within;

  // Moving a task out of waiting or blocked resets its counts of failed runs and change requests.
  const patch = {
    ...enterStatusPatch(asked.to),
    ...(isWaitingOrBlocked(task.status) && { failedRuns: 0, changeRequests: 0 }),
    ...(asked.to !== "cancelled" && { unverified: false }),
  };
  switch (step.needs) {
    case "policy": {
      const ready = checkPolicyReady(task, own);
      const policyByPerson = task.policyByPerson || standing.actor.kind === "person";
      return ready.ok ? accept({ ...patch, policyByPerson, effectiveRisk: effectiveRisk(task, own) }) : ready;
    }
    case "wait": {
      const wait = resolveWaitRequest(task, asked.wait, moment);
      return wait.ok ? accept({ ...patch, wait: wait.value }) : wait;
    }
    case "reason":
      return asked.reason ? accept(patch) : refuseField("reason", "Say why the task is cancelled.");
    case "closeout":
      if (asked.closeout?.noteRefs.length || asked.closeout?.reason) {
        return accept({ ...patch, closeout: asked.closeout, completedOn: moment.today });
      }
      return refuseField(
        "closeout",
        "Name the notes that were updated, or say why none needed it.",
        'Send "closeout": {"noteRefs": [{"path": "..."}]} or {"reason": "..."}.',
      );
    case undefined:
      return accept(asked.to === "closed" ? { ...patch, completedOn: asked.on ?? moment.today } : patch);
  }
}

/**
 * Checks that a task's risk is within a grantee's limit. Its holder is exempt, so that they can always give it back.
 */
export function checkTransitionRisk(
  task: Task,
  { actor, holderId }: ActorAndClaimHolder & { actor: Actor },
): Decision {
  return effectiveRole(actor) === "grantee" && actor.id !== holderId
    ? checkRiskLimit(actor, task.effectiveRisk)
    : accept();
}

/** Returns the status changes that this actor may request directly for the task. */
export function transitionsAllowedForActor(
  task: TransitionTaskFields,
  standing: ActorAndClaimHolder,
): LifecycleTransition[] {
  const askers = requesterRolesOf(task, standing);
  const isNamed = ({ by, to }: LifecycleTransition) =>
    by.includes("person") && standing.actor.grant?.actions.includes(transitionActionName(task.status, to));
  return transitionsFromStatus(task.status, isTodo(task)).filter(
    (step) => askers.some((asker) => step.by.includes(asker)) || isNamed(step),
  );
}

function requesterRolesOf(
  task: TransitionTaskFields,
  { actor, holderId }: ActorAndClaimHolder,
): TransitionRequester[] {
  const role = effectiveRole(actor);
  const runsTheBoard = actor.role === "owner" || actor.role === "operator";
  const askers: TransitionRequester[] = [];
  if (
    actor.kind === "person" &&
    (runsTheBoard || ((role === "worker" || role === "grantee") && isTodo(task)))
  )
    askers.push("person");
  if (role === "operator" || role === "grantee") askers.push("operator");
  if (actor.id === holderId) askers.push("holder");
  if (actor.id === task.createdBy) askers.push("author");
  return askers;
}

function refuseTransition(task: Task, to: TaskStatus, standing: ActorAndClaimHolder): RefusedDecision {
  const movers = transitionsFromStatus(task.status, isTodo(task))
    .filter((step) => step.to === to)
    .flatMap((step) => step.by);
  const open = [...new Set(transitionsAllowedForActor(task, standing).map((step) => step.to))];
  const instead =
    open.length > 0 ? `From here you can move it to: ${open.join(", ")}.` : "You cannot move it from here.";
  if (movers.includes("person")) {
    return refuse(
      "forbidden",
      `Moving ${formatTaskRef(task)} from ${task.status} to ${to} is for the owner to do.`,
      `Ask in a comment. ${instead}`,
    );
  }
  const route = movers.map((mover) => HINT_BY_CAUSE[mover]).find(Boolean);
  const detail =
    task.status === to
      ? `${formatTaskRef(task)} is already ${to}.`
      : `${formatTaskRef(task)} cannot be moved from ${task.status} to ${to}.`;
  return refuse("illegal_transition", detail, route ?? instead);
}
