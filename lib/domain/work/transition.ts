import type { Day, NowAndToday } from "../agenda/time";
import { type Actor, effectiveRole } from "../auth/actor";
import { checkGranteeRisk } from "../grants/authorise";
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

interface Caller {
  actor: Pick<Actor, "id" | "kind" | "role"> & Partial<Pick<Actor, "grant">>;
  holderId: string | null;
}

/** The fields that decide a task's transitions. The board's rows have them, so it can work out drop targets. */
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
  caller: Caller & { actor: Actor },
  moment: NowAndToday,
  own: CustomEffectRisks,
): Decision<TaskPatch> {
  const step = transitionsAllowedForActor(task, caller).find(({ to }) => to === asked.to);
  if (!step) return refuseTransition(task, asked.to, caller);

  const within = checkTransitionRisk(task, caller);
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
      const policyByPerson = task.policyByPerson || caller.actor.kind === "person";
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

/** The holder is exempt from a grantee's risk limit, so that they can always give the task back. */
export function checkTransitionRisk(task: Task, { actor, holderId }: Caller & { actor: Actor }): Decision {
  return actor.id === holderId ? accept() : checkGranteeRisk(actor, task.effectiveRisk);
}

export function transitionsAllowedForActor(
  task: TransitionTaskFields,
  caller: Caller,
): LifecycleTransition[] {
  const requesters = requesterRolesOf(task, caller);
  const isNamed = ({ by, to }: LifecycleTransition) =>
    by.includes("person") && caller.actor.grant?.actions.includes(transitionActionName(task.status, to));
  return transitionsFromStatus(task.status, isTodo(task)).filter(
    (step) => requesters.some((requester) => step.by.includes(requester)) || isNamed(step),
  );
}

function requesterRolesOf(task: TransitionTaskFields, { actor, holderId }: Caller): TransitionRequester[] {
  const role = effectiveRole(actor);
  const runsTheBoard = actor.role === "owner" || actor.role === "operator";
  const requesters: TransitionRequester[] = [];
  if (
    actor.kind === "person" &&
    (runsTheBoard || ((role === "worker" || role === "grantee") && isTodo(task)))
  )
    requesters.push("person");
  if (role === "operator" || role === "grantee") requesters.push("operator");
  if (actor.id === holderId) requesters.push("holder");
  if (actor.id === task.createdBy) requesters.push("author");
  return requesters;
}

function refuseTransition(task: Task, to: TaskStatus, caller: Caller): RefusedDecision {
  const movers = transitionsFromStatus(task.status, isTodo(task))
    .filter((step) => step.to === to)
    .flatMap((step) => step.by);
  const open = [...new Set(transitionsAllowedForActor(task, caller).map((step) => step.to))];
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
