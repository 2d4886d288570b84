import type { NowAndToday } from "../agenda/time";
import type { Actor } from "../auth/actor";
import { enterStatusPatch, type Task, type TaskPatch } from "../work/task";
import { blockForOwnerPatch, MAX_CONSECUTIVE_FAILURES } from "../work/wait";
import type { Review } from "./review";

/** Returns the reviews of a submission that still count: those that are neither late nor superseded. */
export function effectiveReviews<R extends Pick<Review, "id" | "supersedes" | "late">>(reviews: R[]): R[] {
  const timely = reviews.filter((review) => !review.late);
  const superseded = new Set(timely.flatMap((review) => review.supersedes));
  return timely.filter((review) => !superseded.has(review.id));
}

/** Returns the status changes that a review causes in its task, in order. A late review causes none. */
export function taskPatchesAfterReview(
  task: Task,
  review: Review,
  earlier: Review[],
  reviewer: Actor,
  moment: NowAndToday,
): TaskPatch[] {
  if (review.late) return [];
  const reviews = effectiveReviews([...earlier, review]);
  const stillJudged = { submissionId: review.submissionId };
  const inReview = { ...enterStatusPatch("submitted"), ...stillJudged };

  if (isDisputed(task, review, reviews)) return [{ ...inReview, disputed: true }];
  if (task.status !== "submitted" && review.supersedes.length === 0) return [];

  const verdict = { ...patchForVerdict(task, review, reviews, reviewer, moment), ...stillJudged };
  return task.status === "submitted" || task.status === verdict.status ? [verdict] : [inReview, verdict];
}

function isDisputed(task: Task, review: Review, reviews: Review[]): boolean {
  if (reviews.some(({ decision }) => decision !== review.decision)) return true;
  if (review.supersedes.length > 0) return false;
  // A task with no review gate is accepted without an approval, so a negative review disputes the acceptance itself.
  return task.disputed || (task.status === "accepted" && review.decision !== "approve");
}

function patchForVerdict(
  task: Task,
  review: Review,
  reviews: Review[],
  reviewer: Actor,
  moment: NowAndToday,
): TaskPatch {
  switch (review.decision) {
    case "approve": {
      const approvers = new Set(reviews.map(({ reviewerId }) => reviewerId));
      // Overruled reviewers cannot review again, so the owner's approval settles a dispute however many are required.
      const settles = task.disputed && review.supersedes.length > 0;
      return settles || approvers.size >= task.reviewsRequired
        ? { ...enterStatusPatch("accepted"), changeRequests: 0 }
        : enterStatusPatch("submitted");
    }
    case "request_changes": {
      const changeRequests = reviewer.kind === "agent" ? task.changeRequests + 1 : 0;
      const why = `Agents asked for changes ${changeRequests} times in a row`;
      const isStuck = changeRequests >= MAX_CONSECUTIVE_FAILURES;
      return { ...(isStuck ? blockForOwnerPatch(why, moment) : enterStatusPatch("ready")), changeRequests };
    }
    case "reject":
      return enterStatusPatch("cancelled");
  }
}
