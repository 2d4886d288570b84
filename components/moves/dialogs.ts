import type { TaskRow } from "@/lib/contracts/views/cards";
import { type Need, stepsFrom } from "@/lib/domain/work/lifecycle";
import { isTodo } from "@/lib/domain/work/policy";
import type { Status } from "@/lib/domain/work/task";
import { onDemand } from "../ui/on-demand";

// Every screen can start a move, and few moves need a form.

export const MoveDialog = onDemand(async () => (await import("./move-dialog")).MoveDialog);
export const EndCaseDialog = onDemand(async () => (await import("./end-case-dialog")).EndCaseDialog);
export const ReviveDialog = onDemand(async () => (await import("./revive-dialog")).ReviveDialog);
export const PolicyDialog = onDemand(async () => (await import("../policy/policy-dialog")).PolicyDialog);

/** What must be asked before the move is sent. A gap in the policy is learnt only by trying. */
export function formFor(task: TaskRow, to: Status): Exclude<Need, "policy"> | undefined {
  const needs = stepsFrom(task.status, isTodo(task)).find((step) => step.to === to && step.needs)?.needs;
  return needs === "policy" ? undefined : needs;
}
