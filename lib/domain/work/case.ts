import { accept, type Decision, refuse } from "../decision";
import { type Card, caseRef, taskRef } from "./card";
import { isTodo } from "./policy";
import type { Task } from "./task";

export const BOARD_LANES = ["todo", "doing", "waiting", "done"] as const;
/** An area is a standing part of life, such as the house or health. It holds what a case holds, and has no end. */
export const LANES = [...BOARD_LANES, "someday", "paused", "dropped", "area"] as const;
export type Lane = (typeof LANES)[number];

export const ENDED_LANES: readonly Lane[] = ["done", "dropped"];
export const ACTIVE_LANES: readonly Lane[] = ["doing", "todo", "waiting"];
/** Nothing in a case that stands here can be claimed. */
export const RESTING_LANES: readonly Lane[] = ["paused", "dropped"];

export interface Case extends Card {
  lane: Lane;
  /** A fractional index within the lane, compared as bytes. */
  position: string;
}

export const OPEN_TASK_ACTIONS = ["complete", "cancel", "move"] as const;

const LISTED = 200;

export function checkNothingLeftOpen(ending: Case, open: Task[]): Decision {
  if (open.length === 0) return accept();
  const openTasks = open.slice(0, LISTED).map((task) => ({
    id: task.id,
    ref: taskRef(task),
    title: task.title,
    status: task.status,
    todo: isTodo(task),
  }));
  return refuse(
    "open_work_remains",
    `${caseRef(ending)} still has open work: ${openTasks.map((task) => task.ref).join(", ")}.`,
    'Send "openTasks" with {taskId, action} for each, where action is complete, cancel or move.',
    { facts: { openTasks } },
  );
}
