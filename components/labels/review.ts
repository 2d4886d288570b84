import type { OperationOutput } from "@/lib/contracts/operations";
import { VERDICT_BADGES } from "./labels";

type ReviewResultFields = Pick<
  OperationOutput<"reviewSubmission">,
  "decision" | "late" | "disputed" | "taskStatus"
>;

/** Returns a message that says what a review did to its task, which is not always what the verdict asked for. */
export function describeReviewResult(
  ref: string,
  { decision, late, disputed, taskStatus }: ReviewResultFields,
): string {
  if (late) return `${ref} had already moved on. Your review is kept, and changed nothing`;
  if (disputed) return `${ref} is disputed, since its reviews disagree`;
  const verdict = `${ref}: ${VERDICT_BADGES[decision][0].toLowerCase()}`;
  if (taskStatus === "submitted") return `${verdict}. It needs another reviewer’s approval too`;
  return taskStatus === "closed" ? `${verdict} and closed` : verdict;
}
