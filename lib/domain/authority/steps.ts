import { LIFECYCLE } from "../work/lifecycle";
import type { Status } from "../work/task";

/** The action that lets an agent take one of a person's steps. */
export function stepAction(from: Status, to: Status): string {
  return `step:${from}:${to}`;
}

export const STEP_ACTIONS = [
  ...new Set(
    LIFECYCLE.filter(({ by }) => by.includes("person")).flatMap(({ from, to }) =>
      from.map((status) => stepAction(status, to)),
    ),
  ),
];

export function isStep(action: string): boolean {
  return action.startsWith("step:");
}
