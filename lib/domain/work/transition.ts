import type { Day, Moment } from "../agenda/time";
import { type Actor, actsAs } from "../authority/actor";
import { checkRisk } from "../authority/authorise";
import type { OwnEffects } from "../authority/effects";
import { stepAction } from "../authority/steps";
import { accept, type Decision, refuse, type Refused, refuseField } from "../decision";
import { taskRef } from "./card";
import { type Asker, type Cause, type Step, stepsFrom } from "./lifecycle";
import { effectiveRisk, isTodo } from "./policy";
import { checkReady } from "./ready-gate";
import { type Closeout, enter, isParked, type Status, type Task, type TaskPatch } from "./task";
import { completeWait, type WaitRequest } from "./wait";

export interface Transition {
  to: Status;
  reason?: string;
  wait?: WaitRequest;
  closeout?: Closeout;
  /** The day on which a to-do was done, if not today. */
  on?: Day;
}

export interface Standing {
  actor: Pick<Actor, "id" | "kind" | "role"> & Partial<Pick<Actor, "grant">>;
  holderId: string | null;
}

/** A board's slim rows have enough to work out their own drop targets. */
type Movable = Pick<Task, "status" | "executionMode" | "reviewGate"> & { createdBy?: unknown };

const ROUTE_OF: Partial<Record<Asker | Cause, string>> = {
  claim: "Claim it: POST /tasks/{id}/claims.",
  work: "The holder's first heartbeat does that.",
  submission: "The holder submits it: POST /claims/{id}/submission.",
  review: "A review decides that: POST /submissions/{id}/reviews.",
};

export function decideTransition(
  task: Task,
  asked: Transition,
  standing: Standing & { actor: Actor },
  moment: Moment,
  own: OwnEffects,
): Decision<TaskPatch> {
  const step = stepsOpenTo(task, standing).find(({ to }) => to === asked.to);
  if (!step) return refuseMove(task, asked.to, standing);

  const within = checkMoveRisk(task, standing);
  if (!within.ok) return within;

  // A person's decision starts the counts of strikes afresh.
  const patch = {
    ...enter(asked.to),
    ...(isParked(task.status) && { failedRuns: 0, changeRequests: 0 }),
    ...(asked.to !== "cancelled" && { unverified: false }),
  };
  switch (step.needs) {
    case "policy": {
      const ready = checkReady(task, own);
      const policyByPerson = task.policyByPerson || standing.actor.kind === "person";
      return ready.ok ? accept({ ...patch, policyByPerson, effectiveRisk: effectiveRisk(task, own) }) : ready;
    }
    case "wait": {
      const wait = completeWait(task, asked.wait, moment);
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

/** A holder can always give its task back. */
export function checkMoveRisk(task: Task, { actor, holderId }: Standing & { actor: Actor }): Decision {
  return actsAs(actor) === "grantee" && actor.id !== holderId
    ? checkRisk(actor, task.effectiveRisk)
    : accept();
}

/** The moves that this actor can ask for by name. */
export function stepsOpenTo(task: Movable, standing: Standing): Step[] {
  const askers = askersOf(task, standing);
  const isNamed = ({ by, to }: Step) =>
    by.includes("person") && standing.actor.grant?.actions.includes(stepAction(task.status, to));
  return stepsFrom(task.status, isTodo(task)).filter(
    (step) => askers.some((asker) => step.by.includes(asker)) || isNamed(step),
  );
}

function askersOf(task: Movable, { actor, holderId }: Standing): Asker[] {
  const role = actsAs(actor);
  const runsTheBoard = actor.role === "owner" || actor.role === "operator";
  const askers: Asker[] = [];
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

function refuseMove(task: Task, to: Status, standing: Standing): Refused {
  const movers = stepsFrom(task.status, isTodo(task))
    .filter((step) => step.to === to)
    .flatMap((step) => step.by);
  const open = [...new Set(stepsOpenTo(task, standing).map((step) => step.to))];
  const instead =
    open.length > 0 ? `From here you can move it to: ${open.join(", ")}.` : "You cannot move it from here.";
  if (movers.includes("person")) {
    return refuse(
      "forbidden",
      `Moving ${taskRef(task)} from ${task.status} to ${to} is for the owner to do.`,
      `Ask in a comment. ${instead}`,
    );
  }
  const route = movers.map((mover) => ROUTE_OF[mover]).find(Boolean);
  const detail =
    task.status === to
      ? `${taskRef(task)} is already ${to}.`
      : `${taskRef(task)} cannot be moved from ${task.status} to ${to}.`;
  return refuse("illegal_transition", detail, route ?? instead);
}
