import type { OperationInput } from "@/lib/contracts/operations";
import type { TaskRow } from "@/lib/contracts/views/cards";
import { type TransitionRequirement, transitionsFromStatus } from "@/lib/domain/work/lifecycle";
import { isTodo } from "@/lib/domain/work/policy";
import type { TaskStatus } from "@/lib/domain/work/task";
import { createLazyDialog } from "../ui/lazy-dialog";

/** What a move's form adds to it, such as a reason. */
export type MoveDetails = Partial<OperationInput<"moveTask">>;

// These dialogs are loaded lazily, because any screen can move a card but few moves need a form.

export const LazyMoveTaskDialog = createLazyDialog(
  async () => (await import("./move-dialog")).MoveTaskDialog,
);
export const LazyEndCaseDialog = createLazyDialog(
  async () => (await import("./end-case-dialog")).EndCaseDialog,
);
export const LazyReviveCaseDialog = createLazyDialog(
  async () => (await import("./revive-dialog")).ReviveCaseDialog,
);
export const LazyPolicyDialog = createLazyDialog(
  async () => (await import("../policy/policy-dialog")).PolicyDialog,
);

/**
 * Returns which form must be filled in before a task can move to a status, if any. An incomplete policy is
 * found only when the server refuses the move.
 */
export function getRequiredMoveForm(
  task: TaskRow,
  to: TaskStatus,
): Exclude<TransitionRequirement, "policy"> | undefined {
  const needs = transitionsFromStatus(task.status, isTodo(task)).find(
    (step) => step.to === to && step.needs,
  )?.needs;
  return needs === "policy" ? undefined : needs;
}
