import type { CallOptions, Client } from "@/lib/client/client";
import { id, nothing, type Page } from "@/lib/contracts/fields";
import { LIMITS } from "@/lib/contracts/limits";
import { operations } from "@/lib/contracts/operations";
import type { TaskView } from "@/lib/contracts/views/cards";
import type { QueueItem } from "@/lib/contracts/views/review";
import { offeredBy } from "@/lib/domain/review/submission";
import { clip } from "@/lib/domain/text";
import { pick } from "@/lib/domain/values";
import { isHumanGate } from "@/lib/domain/work/policy";
import { type Tool, tool, toolFor } from "../tool";

const roles = ["reviewer"] as const;
const PREVIEW_BYTES = 3000;

export const REVIEWING: Tool[] = [
  tool({
    name: "next_review",
    needs: "reviewSubmission",
    description:
      "Start here. Returns the next submission that you may review, with each clause and its evidence. Judge the evidence, not the summary.",
    roles,
    effect: "reads",
    input: nothing,
    async run(client, _, options) {
      const task = await nextToReview(client, options);
      const submission = task?.submissions.find(({ id }) => id === task.submissionId);
      if (!task || !submission) return ["There is nothing for you to review just now."];

      const evidence = [];
      for (const { id, check } of offeredBy(submission, task.evidence)) {
        const {
          preview,
          claimId: _claim,
          createdBy: _by,
          createdAt: _at,
          ...item
        } = await client("getEvidence", { id }, options);
        evidence.push({
          ...item,
          ...(check === "passed" && preview?.text && { untrustedPreview: clip(preview.text, PREVIEW_BYTES) }),
        });
      }
      const said = pick(submission, ["id", "summary", "verification", "affected", "risks"]);
      const clauses = submission.clauses.map((answer, clause) => ({ clause, ...answer }));
      return [{ ...said, taskRef: task.ref, title: task.title, clauses, evidence }];
    },
  }),
  toolFor("reviewSubmission", {
    name: "review",
    description:
      "Judge a submission. To approve, cite the evidenceIds that you checked; otherwise say in comment what is wrong. It never satisfies a human gate.",
    roles,
    input: operations.reviewSubmission.input
      .omit({ supersedes: true, closeout: true })
      .extend({ id: id.describe("The submission's id.") }),
    brief: (review) => pick(review, ["id", "taskStatus", "disputed", "late", "changedEvidenceIds"]),
  }),
];

async function nextToReview(client: Client, options: CallOptions): Promise<TaskView | undefined> {
  const me = await client("getMe", {}, options);
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page: Page<QueueItem> = await client("listReviewQueue", { limit: LIMITS.page, cursor }, options);
    for (const item of page.items.filter(
      ({ kind, reviewGate }) => kind === "submission" && !isHumanGate(reviewGate),
    )) {
      const task = await client("getTask", { id: item.taskId ?? "" }, options);
      const judged = task.reviews.some(
        ({ submissionId, reviewer }) => submissionId === item.id && reviewer.id === me.id,
      );
      if (!judged && task.nextActions.some(({ operation }) => operation === "reviewSubmission")) return task;
    }
    cursor = page.nextCursor;
  }
  return undefined;
}
