import { describe, expect, test } from "vitest";
import { openTestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import { READY_TASK_INPUT, createReadyTask, postReview, SAMPLE_WAIT, claimAndSubmit } from "../support/work";

describe("a to-do", () => {
  test("needs only a title, and a tick closes it", async () => {
    const { key } = await openTestApp();
    expect(await key("createTask", { title: "Buy milk" })).toMatchObject({
      ref: "T-1",
      status: "ready",
      domain: "work",
    });
    expect(await key("completeTask", { id: "t-1" })).toMatchObject({
      status: "closed",
      completedOn: "2027-03-01",
    });
    expect((await key("moveTask", { id: "T-1", to: "ready" })).completedOn).toBeNull();
  });

  test("waits on a few words, and is chased a week later", async () => {
    const { owner } = await openTestApp();
    const { id } = await owner("createTask", { title: "Get a quote" });
    const { wait } = await owner("moveTask", { id, to: "waiting", wait: { on: "the joiner" } });
    expect(wait).toMatchObject({ chaseOn: "2027-03-08", lastVerifiedAt: "2027-03-01T09:00:00.000Z" });
  });

  test("is the only kind of task that a tick closes", async () => {
    const { owner } = await openTestApp();
    expect(await getRefusalCode(owner("completeTask", { id: await createReadyTask(owner) }))).toBe(
      "illegal_transition",
    );
  });

  test("given an agent's mode becomes a draft, with no gate by default", async () => {
    const { owner } = await openTestApp();
    const { id } = await owner("createTask", { title: "Buy milk" });
    expect(await owner("updateTask", { id, executionMode: "agent_prepare" })).toMatchObject({
      status: "draft",
      reviewGate: null,
    });
    const { errors } = await expectRefusal(owner("moveTask", { id, to: "ready" }));
    expect(errors!.map((error) => error.path)).toEqual([
      "nextAction",
      "definitionOfDone",
      "requiredEvidence",
      "riskLevel",
      "reviewGate",
    ]);
  });
});

describe("templates", () => {
  test.each([
    ["research", "low"],
    ["document", "medium"],
    ["code_change", "medium"],
    ["infrastructure", "high"],
    ["publication", "high"],
    ["Reminder", "high"],
  ])("%s is enough to make a task ready, at %s risk", async (template, effectiveRisk) => {
    const { owner } = await openTestApp();
    const task = await owner("createTask", { title: "Do it", template, status: "ready" });
    expect(task).toMatchObject({ status: "ready", nextAction: "Do it", effectiveRisk });
  });

  test("take the place of a namesake only when told to", async () => {
    const { owner } = await openTestApp();
    const saving = (name: string, clause: string) => ({ name, policy: { definitionOfDone: [clause] } });
    const clauses = async () => (await owner("listTemplates")).items.at(-1).policy.definitionOfDone;
    await owner("saveTemplate", saving("Tally", "First"));
    await expect(owner("saveTemplate", saving("tally", "Second"))).rejects.toMatchObject({
      refusal: { facts: { replaceable: true } },
    });
    expect(await clauses()).toEqual(["First"]);
    await owner("saveTemplate", { ...saving("tally", "Second"), replace: true });
    expect(await clauses()).toEqual(["Second"]);
  });

  test("of the owner's own must pass the ready gate, and leave their tasks alone when removed", async () => {
    const { owner } = await openTestApp();
    const { definitionOfDone, requiredEvidence, executionMode, reviewGate } = READY_TASK_INPUT;
    expect(await getRefusalCode(owner("saveTemplate", { name: "Tally", policy: { executionMode } }))).toBe(
      "not_ready",
    );
    await owner("saveTemplate", {
      name: "Tally",
      policy: { definitionOfDone, requiredEvidence, executionMode, reviewGate },
    });
    const { id } = await owner("createTask", { title: "Forks", template: "tally" });
    await owner("removeTemplate", { name: "Tally" });
    expect((await owner("listTemplates")).total).toBe(6);
    expect(await owner("getTask", { id })).toMatchObject({ definitionOfDone });
  });
});

describe("an agent", () => {
  test("proposes drafts that somebody must review, and makes nothing claimable", async () => {
    const app = await openTestApp();
    const ant = await app.agent("Ant");
    expect(await getRefusalCode(ant("createTask", READY_TASK_INPUT))).toBe("forbidden");
    const draft = await ant("createTask", { ...READY_TASK_INPUT, status: undefined, reviewGate: "none" });
    expect(draft).toMatchObject({ status: "draft", reviewGate: "peer" });
    expect(await getRefusalCode(ant("moveTask", { id: draft.id, to: "ready" }))).toBe("forbidden");
    expect((await ant("moveTask", { id: draft.id, to: "cancelled", reason: "A slip" })).status).toBe(
      "cancelled",
    );
  });

  test("tightens a person's policy and never loosens it; nor does the owner's key", async () => {
    const app = await openTestApp();
    const clerk = await app.agent("Clerk", "operator");
    const id = await createReadyTask(app.owner);
    expect((await clerk("updateTask", { id, reviewGate: "human" })).contextVersion).toBe(2);
    expect(await getRefusalCode(clerk("updateTask", { id, reviewGate: "peer" }))).toBe("forbidden");
    expect(await getRefusalCode(app.key("updateTask", { id, reviewGate: "peer" }))).toBe("human_required");
    expect((await app.owner("updateTask", { id, reviewGate: "peer" })).reviewGate).toBe("peer");
  });

  test("cannot edit the task that it holds", async () => {
    const app = await openTestApp();
    const ant = await app.agent("Ant");
    const id = await createReadyTask(app.owner);
    await ant("claimTask", { id });
    expect(await getRefusalCode(ant("updateTask", { id, definitionOfDone: ["Anything"] }))).toBe("forbidden");
  });
});

test("accepted work has a frozen policy, and closes only with a closeout", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const id = await createReadyTask(owner);
  await postReview(owner, await claimAndSubmit(await app.agent("Ant"), id));
  expect(await getRefusalCode(owner("updateTask", { id, nextAction: "More" }))).toBe("illegal_transition");
  expect(await getRefusalCode(owner("moveTask", { id, to: "closed" }))).toBe("invalid_input");
  expect((await owner("moveTask", { id, to: "closed", closeout: "Nothing to note" })).status).toBe("closed");
});

test("of two edits from one version the second is refused, and without versions both survive", async () => {
  const { owner } = await openTestApp();
  const { id, version: expectedVersion } = await owner("createTask", { title: "Milk" });
  await owner("updateTask", { id, expectedVersion, title: "Oat milk" });
  expect(await getRefusalCode(owner("updateTask", { id, expectedVersion, title: "Soy milk" }))).toBe(
    "version_conflict",
  );
  await Promise.all([
    owner("updateTask", { id, summary: "Two" }),
    owner("updateTask", { id, priority: "P0" }),
  ]);
  expect(await owner("getTask", { id })).toMatchObject({ title: "Oat milk", summary: "Two", priority: "P0" });
});

test("a cycle of dependencies is refused at any length", async () => {
  const { owner } = await openTestApp();
  const first = await createReadyTask(owner);
  const last = await createReadyTask(owner, {
    dependsOn: [await createReadyTask(owner, { dependsOn: [first] })],
  });
  for (const other of [first, last])
    expect((await expectRefusal(owner("updateTask", { id: first, dependsOn: [other] }))).detail).toContain(
      "cycle",
    );
});

test("a ref is never given out twice", async () => {
  const app = await openTestApp();
  await app.owner("moveTask", { id: await createReadyTask(app.owner), to: "cancelled", reason: "No" });
  expect(() => app.sqlite().exec("delete from tasks")).toThrow("never deleted");
  await app.restart();
  expect((await app.owner("createTask", { title: "Next" })).ref).toBe("T-2");
});

test("each move that nextActions offers is accepted", async () => {
  const { owner } = await openTestApp();
  const { nextActions } = await owner("createTask", READY_TASK_INPUT);
  const targets = nextActions.flatMap((action: any) => action.to ?? []);
  expect(targets).toEqual(["draft", "waiting", "blocked", "cancelled"]);
  for (const to of targets)
    expect(
      (await owner("moveTask", { id: await createReadyTask(owner), to, wait: SAMPLE_WAIT, reason: "So" }))
        .status,
    ).toBe(to);
});

test.each([
  {},
  { order: "recent" },
  { status: "ready,closed" },
  { domain: "life" },
  { caseId: "C-1", order: "recent" },
])("paging through tasks with %j meets each once", async (filter) => {
  const { owner } = await openTestApp();
  await owner("createCase", { title: "Home", domain: "life" });
  for (let n = 0; n < 14; n++) {
    const { id } = await owner("createTask", { title: `Task ${n}`, caseId: n % 2 ? "C-1" : null });
    if (n % 3 === 0) await owner("completeTask", { id });
  }
  const whole = await owner("listTasks", filter);
  const paged = [];
  for (let cursor; cursor !== null;) {
    const page: any = await owner("listTasks", { ...filter, limit: 3, cursor });
    paged.push(...page.items);
    cursor = page.nextCursor;
  }
  expect(paged).toEqual(whole.items);
  expect(paged).toHaveLength("domain" in filter || "caseId" in filter ? 7 : 14);
  expect(whole.total).toBe(paged.length);
});
