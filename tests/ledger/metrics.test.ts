import { expect, test } from "vitest";
import { DAY_SECONDS, HOUR_SECONDS } from "@/lib/domain/agenda/time";
import { openTestApp, expectRefusal } from "../support/test-app";
import { createReadyTask, SAMPLE_SUBMISSION, postReview, claimAndSubmit } from "../support/work";

test("the metrics count each week's work", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const [ant, bee] = [await app.agent("Ant"), await app.agent("Bee")];
  const first = await createReadyTask(owner);
  const claim = await ant("claimTask", { id: first });
  await expectRefusal(bee("claimTask", { id: first }));
  await ant("reportModelCall", { id: claim.id, provider: "p", modelUsed: "m", costUsd: 0.5 });
  const submission = await ant("submit", { id: claim.id, ...SAMPLE_SUBMISSION });
  const [second, ungated] = [
    await createReadyTask(owner),
    await createReadyTask(owner, { reviewGate: "none", executionMode: "agent_execute_low_risk" }),
  ];
  const weak = await claimAndSubmit(bee, second);
  await claimAndSubmit(bee, ungated);
  await claimAndSubmit(bee, await createReadyTask(owner), {
    evidence: [],
    clauses: [{ met: false, evidence: [] }],
    outcome: "incomplete",
  });
  app.advanceClock(HOUR_SECONDS);
  await postReview(owner, submission);
  app.advanceClock(2 * HOUR_SECONDS);
  await postReview(owner, weak, "request_changes");

  app.advanceClock(7 * DAY_SECONDS);
  await bee("claimTask", { id: second, leaseSeconds: 1 });
  app.advanceClock(2);
  await postReview(owner, await claimAndSubmit(bee, second));
  expect(await owner("getMetrics", { weeks: 3 })).toMatchObject({
    weeks: [
      {
        week: "2027-W08",
        accepted: 0,
        reviewWaitSeconds: null,
        evidenceShare: null,
        costPerAcceptedUsd: null,
      },
      {
        week: "2027-W09",
        accepted: 2,
        reviewWaitSeconds: 2 * HOUR_SECONDS,
        evidenceShare: 3 / 4,
        claimConflicts: 1,
        expiredLeases: 0,
        costPerAcceptedUsd: 0.25,
      },
      { week: "2027-W10", accepted: 1, evidenceShare: 1, claimConflicts: 0, expiredLeases: 1 },
    ],
    firstTime: [
      { agent: { name: "Ant" }, reviewed: 1, approved: 1 },
      { agent: { name: "Bee" }, reviewed: 1, approved: 0 },
    ],
  });
});
