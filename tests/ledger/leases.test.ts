import { describe, expect, onTestFinished, test, vi } from "vitest";
import { HOUR, MINUTE } from "@/lib/domain/agenda/time";
import { openDesk, refusal, refusedAs } from "../support/desk";
import { contents } from "../support/invariants";
import { EVIDENCE, ready, REPORT, review, WAIT, work } from "../support/work";

async function held(more = {}) {
  const desk = await openDesk();
  const [ant, bee] = [await desk.agent("Ant"), await desk.agent("Bee")];
  const taskId = await ready(desk.owner, more);
  const claim = await ant("claimTask", { id: taskId, leaseSeconds: 90 });
  const task = () => desk.owner("getTask", { id: taskId });
  return { desk, owner: desk.owner, ant, bee, taskId, claim, id: claim.id, task };
}
type Held = Awaited<ReturnType<typeof held>>;

describe("a lease", () => {
  test("is exclusive, and a rival is told who holds it until when", async () => {
    const { ant, bee, taskId, claim } = await held();
    expect(await refusal(bee("claimTask", { id: taskId }))).toMatchObject({
      code: "claim_conflict",
      facts: { holder: { name: "Ant" }, leaseUntil: claim.leaseUntil },
    });
    expect(await refusedAs(ant("claimTask", { id: taskId }))).toBe("claim_conflict");
    expect(await refusedAs(bee("heartbeat", { id: claim.id }))).toBe("forbidden");
  });

  test("lasts ten lengths when it is renewed every third of one", async () => {
    const { desk, ant, id, task } = await held();
    for (let beat = 0; beat < 30; beat++) {
      desk.pass(30);
      await ant("heartbeat", { id });
    }
    expect(await task()).toMatchObject({ status: "active", lease: { health: "healthy" }, runs: [{ id }] });
  });

  test("ends at the run's cap however often it is renewed", async () => {
    const { desk, bee, owner } = await held();
    const { id, runDeadline } = await bee("claimTask", { id: await ready(owner) });
    for (let hour = 1; hour < 8; hour++) {
      desk.pass(HOUR);
      expect((await bee("heartbeat", { id })).leaseUntil <= runDeadline).toBe(true);
    }
    desk.pass(HOUR);
    expect(await refusedAs(bee("heartbeat", { id }))).toBe("lease_expired");
  });

  test("is stale after twenty silent minutes, and a later claim starts healthy", async () => {
    const { desk, bee, owner, taskId } = await held();
    desk.pass(20 * 24 * HOUR);
    const { id } = await bee("claimTask", { id: taskId });
    const health = async () => (await owner("listLeases")).items.map((lease: any) => lease.health);
    expect(await health()).toEqual(["healthy"]);
    desk.pass(20 * MINUTE);
    expect(await health()).toEqual(["stale"]);
    await bee("heartbeat", { id });
    expect(await health()).toEqual(["healthy"]);
  });

  test("that ran out while Docket was stopped frees its task, with the expiry first in the history", async () => {
    const { desk, ant, bee, owner, id, taskId, task } = await held();
    await ant("heartbeat", { id, progress: "Seven so far" });
    const evidence = await ant("addEvidence", { id, ...EVIDENCE });
    await desk.restart(() => desk.pass(90));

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
    const { desk, ant, id } = await held();
    desk.pass(90);
    expect(await refusedAs(ant("heartbeat", { id }))).toBe("lease_expired");
    desk.pass(-80);
    expect(await refusedAs(ant("heartbeat", { id }))).toBe("lease_expired");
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
  ["expiry", "lease_expired", async (s) => s.desk.pass(90)],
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
      await s.ant("releaseClaim", { id: s.id, reason: "Locked", wait: WAIT });
      await s.owner("moveTask", { id: s.taskId, to: "ready" });
    },
  ],
  [
    "a submission that is sent back",
    "claim_ended",
    async (s) => review(s.owner, await s.ant("submit", { id: s.id, ...REPORT }), "request_changes"),
  ],
];

test.each(ENDINGS)(
  "after %s the task can be claimed, and the old claim writes nothing",
  async (_, code, end) => {
    const scene = await held();
    const { desk, ant, id, taskId } = scene;
    await end(scene);
    expect(await ant("claimTask", { id: taskId })).toMatchObject({ fence: 2 });

    const before = contents(desk.sqlite());
    expect(await refusedAs(ant("heartbeat", { id, progress: "Still here" }))).toBe(code);
    expect(await refusedAs(ant("postPlan", { id, text: "Go on" }))).toBe(code);
    expect(await refusedAs(ant("addEvidence", { id, ...EVIDENCE }))).toBe(code);
    expect(await refusedAs(ant("submit", { id, ...REPORT }))).toBe(code);
    expect(await refusedAs(ant("releaseClaim", { id, reason: "Bye" }))).toBe(code);
    expect(contents(desk.sqlite())).toBe(before);
  },
);

test("a former holder can still leave word on its handoff", async () => {
  const { desk, ant, bee, id, task } = await held();
  expect(await refusedAs(ant("noteHandoff", { id, note: "Early" }))).toBe("illegal_transition");
  desk.pass(90);
  await ant("noteHandoff", { id, note: "The big ones are counted" });
  expect(await refusedAs(bee("noteHandoff", { id, note: "Mine" }))).toBe("forbidden");
  expect((await task()).handoffs[0].notes).toEqual(["The big ones are counted"]);
});

test("three bad runs in a row block the task for the owner", async () => {
  const { desk, ant, owner, taskId, task } = await held();
  desk.pass(90);
  await ant("releaseClaim", { id: (await ant("claimNext")).id, reason: "Stuck", failed: true });
  await ant("claimNext", { leaseSeconds: 1 });
  desk.pass(1);
  expect(await ant("claimNext")).toBeNull();
  expect((await task()).status).toBe("blocked");
  expect((await owner("getCatchUp")).groups.at(-1).items).toContainEqual(expect.objectContaining({ taskId }));
});

test("a required plan comes before any work", async () => {
  const { ant, id, task } = await held({ planRequired: true });
  expect(await refusedAs(ant("heartbeat", { id }))).toBe("plan_required");
  expect(await refusedAs(ant("submit", { id, ...REPORT }))).toBe("plan_required");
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
    expect(await refusedAs(bee("claimTask", { id: await ready(owner, policy) }))).toBe("not_eligible");
    expect(await bee("claimNext")).toBeNull();
  });

  test("deferred work is claimable from its instant, with nothing run in between", async () => {
    const { desk, bee, owner } = await held({ assignee: "Ant" });
    const id = await ready(owner, { notBefore: "2027-03-01T11:00:00+01:00" });
    desk.pass(HOUR - 1);
    expect(await bee("claimNext")).toBeNull();
    desk.pass(1);
    expect((await bee("claimNext")).taskId).toBe(id);
  });

  test("the next task goes by priority, then deadline, then age", async () => {
    const { bee, owner } = await held();
    const made = [
      await ready(owner, { priority: "P3", dueOn: "2027-03-01" }),
      await ready(owner),
      await ready(owner),
      await ready(owner, { dueOn: "2027-06-01" }),
      await ready(owner, { dueOn: "2027-05-01" }),
      await ready(owner, { priority: "P0" }),
    ];
    for (const index of [5, 4, 3, 1, 2, 0]) expect((await bee("claimNext")).taskId).toBe(made[index]);
  });

  test("a dependency holds a task back until it is accepted, and again while it is disputed", async () => {
    const { desk, bee, owner } = await held();
    const first = await ready(owner);
    const second = await ready(owner, { dependsOn: [first] });
    const offered = async () =>
      (await bee("getTask", { id: second })).nextActions.some((a: any) => a.operation === "claimTask");
    const submission = await work(bee, first);
    expect(await offered()).toBe(false);
    await review(owner, submission);
    expect(await offered()).toBe(true);
    await review(await desk.person("Editor"), submission, "reject");
    expect(await refusedAs(bee("claimTask", { id: second }))).toBe("not_eligible");
  });

  test("a paused case keeps its tasks from agents, and a first claim starts a case", async () => {
    const { bee, owner } = await held();
    const { id } = await owner("createCase", { title: "Cutlery", lane: "paused" });
    await ready(owner, { caseId: id });
    expect(await bee("claimNext")).toBeNull();
    await owner("updateCase", { id, lane: "todo" });
    await bee("claimNext");
    expect((await owner("getCase", { id })).lane).toBe("doing");
  });

  test("a person's own gated task has a lease that does not run out", async () => {
    const { desk, owner } = await held();
    const { id, leaseUntil } = await owner("claimTask", {
      id: await ready(owner, { executionMode: "human_only" }),
    });
    desk.pass(20 * 24 * HOUR);
    expect(leaseUntil).toBeNull();
    expect((await owner("submit", { id, ...REPORT })).taskStatus).toBe("submitted");
  });
});

test("leases that run out while the machine sleeps expire, and do not block the task", async () => {
  const desk = await openDesk();
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const [ant, id] = [await desk.agent("Ant"), await ready(desk.owner)];
  const statusAfterThreeRuns = async (asleep: boolean) => {
    for (let runs = 0; runs < 3; runs++) {
      await ant("claimTask", { id, leaseSeconds: 60 });
      desk.pass(HOUR);
      if (asleep) vi.setSystemTime(Date.now() + 1000 * HOUR);
    }
    const { status, runs } = await desk.owner("getTask", { id });
    return [status, runs.at(-1).ending];
  };
  expect([await statusAfterThreeRuns(true), await statusAfterThreeRuns(false)]).toEqual([
    ["ready", "expired"],
    ["blocked", "expired"],
  ]);
});
