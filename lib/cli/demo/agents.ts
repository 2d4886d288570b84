import { setTimeout as delay } from "node:timers/promises";
import type { ApiClient } from "@/lib/client/client";
import { MINUTE_SECONDS } from "@/lib/domain/agenda/time";
import { getRefusalFromError } from "@/lib/domain/decision";
import { type DemoParticipants, placeholderSubmission } from "./participants";

const STEP_INTERVAL_MS = 8000;
const PROGRESS_MESSAGES = ["Reading the task and its notes", "Making the change", "Checking the result"];

/** Runs a simulated worker and reviewer until the signal aborts, so that the demo's board changes by itself. */
export async function runDemoAgents({ mason, heron }: DemoParticipants, until: AbortSignal) {
  const pause = () => delay(STEP_INTERVAL_MS, undefined, { signal: until });
  const keepDoing = async (job: () => Promise<void>) => {
    while (!until.aborted) {
      // The demo's user may revoke a claim or pause an agent. The agent then ignores the refusal and looks for other
      // work.
      await job().catch((error: unknown) => {
        if (!until.aborted && !getRefusalFromError(error)) console.error(error);
      });
      await pause().catch(() => undefined);
    }
  };
  await Promise.all([
    keepDoing(() => workNextTask(mason, pause)),
    keepDoing(() => reviewNextSubmission(heron)),
  ]);
}

async function workNextTask(worker: ApiClient, pause: () => Promise<void>): Promise<void> {
  const claim = await worker("claimNext", { leaseSeconds: 2 * MINUTE_SECONDS });
  if (!claim) return;
  const { id } = claim;
  if (claim.policy.planRequired)
    await worker("postPlan", { id, text: PROGRESS_MESSAGES.map((step) => `1. ${step}`).join("\n") });
  for (const progress of PROGRESS_MESSAGES) {
    await worker("heartbeat", { id, progress });
    await worker("reportModelCall", {
      id,
      provider: "pretend",
      modelUsed: "imaginary-1",
      inputTokens: 1800,
      outputTokens: 240,
      costUsd: 0.01,
    });
    await pause();
  }
  await worker("submit", { id, ...placeholderSubmission(claim) }).catch(async (error: unknown) => {
    await worker("releaseClaim", {
      id,
      failed: true,
      reason: getRefusalFromError(error)?.detail ?? "It could not be submitted",
    });
  });
}

async function reviewNextSubmission(reviewer: ApiClient): Promise<void> {
  const { items } = await reviewer("listReviewQueue", {});
  const next = items.find(
    (item) =>
      item.kind === "submission" &&
      item.reviewGate === "peer" &&
      Date.now() - Date.parse(item.submittedAt) > 2 * STEP_INTERVAL_MS,
  );
  if (!next) return;
  const { evidence, reviews } = await reviewer("getTask", { id: next.taskId ?? "" });
  if (reviews.some((review) => review.submissionId === next.id)) return;
  await reviewer("reviewSubmission", {
    id: next.id,
    decision: "approve",
    comment: "A simulated review.",
    evidenceIds: evidence.map(({ id }) => id),
  });
}
