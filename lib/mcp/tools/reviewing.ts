import type { CallOptions, Client } from "@/lib/client/client";
import { everyItem } from "@/lib/client/pages";
import { id, nothing } from "@/lib/contracts/fields";
import { operations } from "@/lib/contracts/operations";
import type { TaskView } from "@/lib/contracts/views/cards";
import { offeredBy } from "@/lib/domain/review/submission";
import { clip, counted } from "@/lib/domain/text";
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
      if (!task || !submission) return [await nothingToReview(client, options)];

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
  for await (const item of everyItem((page) => client("listReviewQueue", page, options))) {
    if (item.kind !== "submission" || isHumanGate(item.reviewGate)) continue;
    const task = await client("getTask", { id: item.taskId ?? "" }, options);
    const judged = task.reviews.some(
      ({ submissionId, reviewer }) => submissionId === item.id && reviewer.id === me.id,
    );
    if (!judged && task.nextActions.some(({ operation }) => operation === "reviewSubmission")) return task;
  }
  return undefined;
}

async function nothingToReview(client: Client, options: CallOptions): Promise<string> {
  const { total } = await client("listReviewQueue", { limit: 1 }, options);
  const others =
    total > 0 ? ` The queue has ${counted(total, "item")} for a person or another reviewer.` : "";
  return `There is nothing for you to review just now.${others}`;
}
