import { expect, test } from "vitest";
import { DAY, HOUR } from "@/lib/domain/agenda/time";
import { openDesk, refusal } from "../support/desk";
import { ready, REPORT, review, work } from "../support/work";

test("the metrics count each week's work", async () => {
  const desk = await openDesk();
  const { owner } = desk;
  const [ant, bee] = [await desk.agent("Ant"), await desk.agent("Bee")];
  const first = await ready(owner);
  const claim = await ant("claimTask", { id: first });
  await refusal(bee("claimTask", { id: first }));
  await ant("reportModelCall", { id: claim.id, provider: "p", modelUsed: "m", costUsd: 0.5 });
  const submission = await ant("submit", { id: claim.id, ...REPORT });
  const [second, ungated] = [
    await ready(owner),
    await ready(owner, { reviewGate: "none", executionMode: "agent_execute_low_risk" }),
  ];
  const weak = await work(bee, second);
  await work(bee, ungated);
  await work(bee, await ready(owner), {
    evidence: [],
    clauses: [{ met: false, evidence: [] }],
    outcome: "incomplete",
  });
  desk.pass(HOUR);
  await review(owner, submission);
  desk.pass(2 * HOUR);
  await review(owner, weak, "request_changes");

  desk.pass(7 * DAY);
  await bee("claimTask", { id: second, leaseSeconds: 1 });
  desk.pass(2);
  await review(owner, await work(bee, second));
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
        reviewWaitSeconds: 2 * HOUR,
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
