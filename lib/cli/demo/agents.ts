import { setTimeout as delay } from "node:timers/promises";
import type { Client } from "@/lib/client/client";
import { MINUTE } from "@/lib/domain/agenda/time";
import { refusalIn } from "@/lib/domain/decision";
import { type Cast, simulatedReport } from "./cast";

const PACE_MS = 8000;
const PROGRESS = ["Reading the task and its notes", "Making the change", "Checking the result"];

/** Keeps a worker and a reviewer busy until the signal, so that the board moves by itself. */
export async function runAgents({ mason, heron }: Cast, until: AbortSignal): Promise<void> {
  const pause = () => delay(PACE_MS, undefined, { signal: until });
  const keepDoing = async (job: () => Promise<void>) => {
    while (!until.aborted) {
      // A visitor may revoke a claim or pause an agent. Like a real one, it then looks for other work.
      await job().catch((error: unknown) => {
        if (!until.aborted && !refusalIn(error)) console.error(error);
      });
      await pause().catch(() => undefined);
    }
  };
  await Promise.all([keepDoing(() => workOne(mason, pause)), keepDoing(() => reviewOne(heron))]);
}

async function workOne(worker: Client, pause: () => Promise<void>): Promise<void> {
  const claim = await worker("claimNext", { leaseSeconds: 2 * MINUTE });
  if (!claim) return;
  const { id } = claim;
  if (claim.policy.planRequired)
    await worker("postPlan", { id, text: PROGRESS.map((step) => `1. ${step}`).join("\n") });
  for (const progress of PROGRESS) {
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
  await worker("submit", { id, ...simulatedReport(claim) }).catch(async (error: unknown) => {
    await worker("releaseClaim", {
      id,
      failed: true,
      reason: refusalIn(error)?.detail ?? "It could not be submitted",
    });
  });
}

async function reviewOne(reviewer: Client): Promise<void> {
  const { items } = await reviewer("listReviewQueue", {});
  const next = items.find(
    (item) =>
      item.kind === "submission" &&
      item.reviewGate === "peer" &&
      Date.now() - Date.parse(item.submittedAt) > 2 * PACE_MS,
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
