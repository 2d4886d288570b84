import { describe, expect, onTestFinished, test, vi } from "vitest";
import { HOUR_SECONDS, MINUTE_SECONDS } from "@/lib/domain/agenda/time";
import { openTestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import { serialiseLedger } from "../support/invariants";
import {
  SAMPLE_EVIDENCE,
  createReadyTask,
  SAMPLE_SUBMISSION,
  postReview,
  SAMPLE_WAIT,
  claimAndSubmit,
} from "../support/work";

async function held(more = {}) {
  const app = await openTestApp();
  const [ant, bee] = [await app.agent("Ant"), await app.agent("Bee")];
  const taskId = await createReadyTask(app.owner, more);
  const claim = await ant("claimTask", { id: taskId, leaseSeconds: 90 });
  const task = () => app.owner("getTask", { id: taskId });
  return { app, owner: app.owner, ant, bee, taskId, claim, id: claim.id, task };
}
type Held = Awaited<ReturnType<typeof held>>;

describe("a lease", () => {
  test("is exclusive, and a rival is told who holds it until when", async () => {
    const { ant, bee, taskId, claim } = await held();
    expect(await expectRefusal(bee("claimTask", { id: taskId }))).toMatchObject({
      code: "claim_conflict",
      facts: { holder: { name: "Ant" }, leaseUntil: claim.leaseUntil },
    });
    expect(await getRefusalCode(ant("claimTask", { id: taskId }))).toBe("claim_conflict");
    expect(await getRefusalCode(bee("heartbeat", { id: claim.id }))).toBe("forbidden");
  });

  test("lasts ten lengths when it is renewed every third of one", async () => {
    const { app, ant, id, task } = await held();
    for (let beat = 0; beat < 30; beat++) {
      app.advanceClock(30);
      await ant("heartbeat", { id });
    }
    expect(await task()).toMatchObject({ status: "active", lease: { health: "healthy" }, runs: [{ id }] });
  });

  test("ends at the run's cap however often it is renewed", async () => {
    const { app, bee, owner } = await held();
    const { id, runDeadline } = await bee("claimTask", { id: await createReadyTask(owner) });
    for (let hour = 1; hour < 8; hour++) {
      app.advanceClock(HOUR_SECONDS);
      expect((await bee("heartbeat", { id })).leaseUntil <= runDeadline).toBe(true);
    }
    app.advanceClock(HOUR_SECONDS);
    expect(await getRefusalCode(bee("heartbeat", { id }))).toBe("lease_expired");
  });

  test("is stale after twenty silent minutes, and a later claim starts healthy", async () => {
    const { app, bee, owner, taskId } = await held();
    app.advanceClock(20 * 24 * HOUR_SECONDS);
    const { id } = await bee("claimTask", { id: taskId });
    const health = async () => (await owner("listLeases")).items.map((lease: any) => lease.health);
    expect(await health()).toEqual(["healthy"]);
    app.advanceClock(20 * MINUTE_SECONDS);
    expect(await health()).toEqual(["stale"]);
    await bee("heartbeat", { id });
    expect(await health()).toEqual(["healthy"]);
  });

  test("that ran out while Docket was stopped frees its task, with the expiry first in the history", async () => {
    const { app, ant, bee, owner, id, taskId, task } = await held();
    await ant("heartbeat", { id, progress: "Seven so far" });
    const evidence = await ant("addEvidence", { id, ...SAMPLE_EVIDENCE });
    await app.restart(() => app.advanceClock(90));

    expect(await bee("claimTask", { id: taskId })).toMatchObject({ fence: 2 });
    const { items } = await owner("listEvents", { stream: taskId });
    expect(items.slice(-2).map((event: any) => event.type)).toEqual(["lease.expired", "task.claimed"]);
    expect((await task()).handoffs).toMatchObject([
      {
        ending: "expired",
        progress: "Seven so far",
        evidenceIds: [evidence.id],
        warning: expect.stringContaining("unknown"),
      },
    ]);
  });

  test("stays dead when the clock steps back", async () => {
    const { app, ant, id } = await held();
    app.advanceClock(90);
    expect(await getRefusalCode(ant("heartbeat", { id }))).toBe("lease_expired");
    app.advanceClock(-80);
    expect(await getRefusalCode(ant("heartbeat", { id }))).toBe("lease_expired");
  });

  test("outlives a new title, tag, priority or date", async () => {
    const { ant, owner, id, taskId } = await held();
    await owner("updateTask", {
      id: taskId,
      title: "Forks",
      tags: ["a"],
      priority: "P0",
      dueOn: "2027-04-01",
    });
    expect(await ant("heartbeat", { id })).toMatchObject({ contextVersion: 1, title: "Forks" });
  });

  test("writes history only for a new line of progress", async () => {
    const { ant, owner, id, taskId } = await held();
    for (const progress of [undefined, "One", undefined, "One", "Two"])
      await ant("heartbeat", { id, progress });
    const { items } = await owner("listEvents", { stream: taskId });
    expect(items.slice(2).map((event: any) => event.data.text ?? event.type)).toEqual([
      "run.started",
      "One",
      "Two",
    ]);
  });
});

const ENDINGS: [string, string, (s: Held) => Promise<unknown>][] = [
  ["release", "claim_ended", (s) => s.ant("releaseClaim", { id: s.id, reason: "Not today" })],
  ["failure", "claim_ended", (s) => s.ant("releaseClaim", { id: s.id, reason: "Stuck", failed: true })],
  ["expiry", "lease_expired", async (s) => s.app.advanceClock(90)],
  ["revocation", "claim_revoked", (s) => s.owner("revokeClaim", { id: s.id })],
  [
    "a change of policy",
    "claim_revoked",
    (s) => s.owner("updateTask", { id: s.taskId, nextAction: "Knock" }),
  ],
  ["a move by the owner", "claim_revoked", (s) => s.owner("moveTask", { id: s.taskId, to: "ready" })],
  [
    "a pause",
    "claim_revoked",
    async (s) => {
      for (const paused of [true, false]) await s.owner("updateParticipant", { id: s.ant.id, paused });
    },
  ],
  [
    "a wait",
    "claim_ended",
    async (s) => {
      await s.ant("releaseClaim", { id: s.id, reason: "Locked", wait: SAMPLE_WAIT });
      await s.owner("moveTask", { id: s.taskId, to: "ready" });
    },
  ],
  [
    "a submission that is sent back",
    "claim_ended",
    async (s) =>
      postReview(s.owner, await s.ant("submit", { id: s.id, ...SAMPLE_SUBMISSION }), "request_changes"),
  ],
];

test.each(ENDINGS)(
  "after %s the task can be claimed, and the old claim writes nothing",
  async (_, code, end) => {
    const scene = await held();
    const { app, ant, id, taskId } = scene;
    await end(scene);
    expect(await ant("claimTask", { id: taskId })).toMatchObject({ fence: 2 });

    const before = serialiseLedger(app.sqlite());
    expect(await getRefusalCode(ant("heartbeat", { id, progress: "Still here" }))).toBe(code);
    expect(await getRefusalCode(ant("postPlan", { id, text: "Go on" }))).toBe(code);
    expect(await getRefusalCode(ant("addEvidence", { id, ...SAMPLE_EVIDENCE }))).toBe(code);
    expect(await getRefusalCode(ant("submit", { id, ...SAMPLE_SUBMISSION }))).toBe(code);
    expect(await getRefusalCode(ant("releaseClaim", { id, reason: "Bye" }))).toBe(code);
    expect(serialiseLedger(app.sqlite())).toBe(before);
  },
);

test("a former holder can still leave word on its handoff", async () => {
  const { app, ant, bee, id, task } = await held();
  expect(await getRefusalCode(ant("noteHandoff", { id, note: "Early" }))).toBe("illegal_transition");
  app.advanceClock(90);
  await ant("noteHandoff", { id, note: "The big ones are counted" });
  expect(await getRefusalCode(bee("noteHandoff", { id, note: "Mine" }))).toBe("forbidden");
  expect((await task()).handoffs[0].notes).toEqual(["The big ones are counted"]);
});

test("three bad runs in a row block the task for the owner", async () => {
  const { app, ant, owner, taskId, task } = await held();
  app.advanceClock(90);
  await ant("releaseClaim", { id: (await ant("claimNext")).id, reason: "Stuck", failed: true });
  await ant("claimNext", { leaseSeconds: 1 });
  app.advanceClock(1);
  expect(await ant("claimNext")).toBeNull();
  expect((await task()).status).toBe("blocked");
  expect((await owner("getCatchUp")).groups.at(-1).items).toContainEqual(expect.objectContaining({ taskId }));
});

test("a required plan comes before any work", async () => {
  const { ant, id, task } = await held({ planRequired: true });
  expect(await getRefusalCode(ant("heartbeat", { id }))).toBe("plan_required");
  expect(await getRefusalCode(ant("submit", { id, ...SAMPLE_SUBMISSION }))).toBe("plan_required");
  await ant("postPlan", { id, text: "Count, then count again" });
  await ant("heartbeat", { id });
  expect((await task()).status).toBe("active");
});

describe("what can be claimed", () => {
  const HIGH = { allowedEffects: ["deploy"], reviewGate: "human_before_effect" };

  test.each([
    [{ executionMode: "agent_suggest" }, "suggest"],
    [{ executionMode: "agent_execute_low_risk" }, "execute"],
    [{ executionMode: "approval_required", ...HIGH }, "prepare"],
  ])("%j is claimed with the scope %s", async (policy, scope) => {
    expect((await held(policy)).claim.scope).toBe(scope);
  });

  test.each([
    { executionMode: "human_only" },
    { executionMode: "blocked_until_user" },
    { riskLevel: "restricted", reviewGate: "human_before_and_after_effect" },
    { riskLevel: "medium", noteRefs: [{ path: "Gone.md" }] },
    { assignee: "Ant" },
    { notBefore: "2027-03-02T00:00:00Z" },
  ])("%j is not for just any agent", async (policy) => {
    const { bee, owner } = await held();
    expect(await getRefusalCode(bee("claimTask", { id: await createReadyTask(owner, policy) }))).toBe(
      "not_eligible",
    );
    expect(await bee("claimNext")).toBeNull();
  });

  test("deferred work is claimable from its instant, with nothing run in between", async () => {
    const { app, bee, owner } = await held({ assignee: "Ant" });
    const id = await createReadyTask(owner, { notBefore: "2027-03-01T11:00:00+01:00" });
    app.advanceClock(HOUR_SECONDS - 1);
    expect(await bee("claimNext")).toBeNull();
    app.advanceClock(1);
    expect((await bee("claimNext")).taskId).toBe(id);
  });

  test("the next task goes by priority, then deadline, then age", async () => {
    const { bee, owner } = await held();
    const made = [
      await createReadyTask(owner, { priority: "P3", dueOn: "2027-03-01" }),
      await createReadyTask(owner),
      await createReadyTask(owner),
      await createReadyTask(owner, { dueOn: "2027-06-01" }),
      await createReadyTask(owner, { dueOn: "2027-05-01" }),
      await createReadyTask(owner, { priority: "P0" }),
    ];
    for (const index of [5, 4, 3, 1, 2, 0]) expect((await bee("claimNext")).taskId).toBe(made[index]);
  });

  test("a dependency holds a task back until it is accepted, and again while it is disputed", async () => {
    const { app, bee, owner } = await held();
    const first = await createReadyTask(owner);
    const second = await createReadyTask(owner, { dependsOn: [first] });
    const offered = async () =>
      (await bee("getTask", { id: second })).nextActions.some((a: any) => a.operation === "claimTask");
    const submission = await claimAndSubmit(bee, first);
    expect(await offered()).toBe(false);
    await postReview(owner, submission);
    expect(await offered()).toBe(true);
    await postReview(await app.person("Editor"), submission, "reject");
    expect(await getRefusalCode(bee("claimTask", { id: second }))).toBe("not_eligible");
  });

  test("a paused case keeps its tasks from agents, and a first claim starts a case", async () => {
    const { bee, owner } = await held();
    const { id } = await owner("createCase", { title: "Cutlery", lane: "paused" });
    await createReadyTask(owner, { caseId: id });
    expect(await bee("claimNext")).toBeNull();
    await owner("updateCase", { id, lane: "todo" });
    await bee("claimNext");
    expect((await owner("getCase", { id })).lane).toBe("doing");
  });

  test("a person's own gated task has a lease that does not run out", async () => {
    const { app, owner } = await held();
    const { id, leaseUntil } = await owner("claimTask", {
      id: await createReadyTask(owner, { executionMode: "human_only" }),
    });
    app.advanceClock(20 * 24 * HOUR_SECONDS);
    expect(leaseUntil).toBeNull();
    expect((await owner("submit", { id, ...SAMPLE_SUBMISSION })).taskStatus).toBe("submitted");
  });
});

test("leases that run out while the machine sleeps expire, and do not block the task", async () => {
  const app = await openTestApp();
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const [ant, id] = [await app.agent("Ant"), await createReadyTask(app.owner)];
  const statusAfterThreeRuns = async (asleep: boolean) => {
    for (let runs = 0; runs < 3; runs++) {
      await ant("claimTask", { id, leaseSeconds: 60 });
      app.advanceClock(HOUR_SECONDS);
      if (asleep) vi.setSystemTime(Date.now() + 1000 * HOUR_SECONDS);
    }
    const { status, runs } = await app.owner("getTask", { id });
    return [status, runs.at(-1).ending];
  };
  expect([await statusAfterThreeRuns(true), await statusAfterThreeRuns(false)]).toEqual([
    ["ready", "expired"],
    ["blocked", "expired"],
  ]);
});
