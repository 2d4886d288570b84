import type { TaskRow } from "@/lib/contracts/views/cards";
import type { CurrentUserView } from "@/lib/contracts/views/people";
import { type TaskBoardColumn, STATUSES_BY_COLUMN } from "@/lib/domain/work/lifecycle";
import { isTodo } from "@/lib/domain/work/policy";
import type { TaskStatus } from "@/lib/domain/work/task";
import { transitionsAllowedForActor } from "@/lib/domain/work/transition";
import { COLUMN_LABELS, TASK_STATUS_BADGES } from "../labels/labels";

export type TaskColumnId = TaskBoardColumn | "cancelled";

export const TASK_COLUMN_STATUSES: Record<TaskColumnId, TaskStatus[]> = {
  ...STATUSES_BY_COLUMN,
  cancelled: ["cancelled"],
};
export const TASK_COLUMN_TITLES: Record<TaskColumnId, string> = { ...COLUMN_LABELS, cancelled: "Cancelled" };

const COLUMN_ENTRY_HINTS: Partial<Record<TaskColumnId, string>> = {
  inProgress: "It goes into progress when somebody claims it.",
  inReview: "It goes into review when its holder submits it.",
  done: "It is done when a review approves it.",
};

export function getStatusAfterDrop(
  task: TaskRow,
  column: TaskColumnId,
  me: CurrentUserView,
): TaskStatus | undefined {
  const steps = transitionsAllowedForActor(task, { actor: me, holderId: task.lease?.holder.id ?? null });
  return TASK_COLUMN_STATUSES[column].find((status) => steps.some((step) => step.to === status));
}

export function explainRefusedDrop(task: TaskRow, column: TaskColumnId): string {
  const todoHint = column === "inReview" ? "A to-do has no review." : "";
  const why = isTodo(task) ? todoHint : (COLUMN_ENTRY_HINTS[column] ?? "");
  return `${task.ref} cannot go from ${TASK_STATUS_BADGES[task.status][0]} to ${TASK_COLUMN_TITLES[column]}. ${why}`;
}
