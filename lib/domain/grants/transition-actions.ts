import { TASK_TRANSITIONS } from "../work/lifecycle";
import type { TaskStatus } from "../work/task";
import { distinct } from "../values";

/** Returns the name of the grant action that lets an agent make a status change normally reserved for people. */
export function transitionActionName(from: TaskStatus, to: TaskStatus): string {
  return `step:${from}:${to}`;
}

export const TRANSITION_ACTIONS = distinct(
  TASK_TRANSITIONS.filter(({ by }) => by.includes("person")).flatMap(({ from, to }) =>
    from.map((status) => transitionActionName(status, to)),
  ),
);

export function isTransitionAction(action: string): boolean {
  return action.startsWith("step:");
}
