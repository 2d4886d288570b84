import { expect, test } from "vitest";
import { verifyLedger } from "@/lib/runtime/backups/verify";
import { openTestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import { createReadyTask } from "../support/work";
import { sampleOrSoak } from "../support/sweep";

test("a case ends only with a decision on each open task", async () => {
  const { owner } = await openTestApp();
  const [{ id }, other] = [
    await owner("createCase", { title: "Kitchen" }),
    await owner("createCase", { title: "Hall" }),
  ];
  const todo = (await owner("createTask", { title: "Measure", caseId: id })).id;
  const [cancelled, moved] = [
    await createReadyTask(owner, { caseId: id }),
    await createReadyTask(owner, { caseId: id }),
  ];
  const end = (...openTasks: object[]) => owner("updateCase", { id, lane: "done", openTasks });

  expect(await expectRefusal(end({ taskId: todo, action: "complete" }))).toMatchObject({
    code: "open_work_remains",
    facts: { openTasks: [{ id: cancelled }, { id: moved }] },
  });
  expect(await getRefusalCode(end({ taskId: moved, action: "complete" }))).toBe("illegal_transition");
  expect((await owner("getTask", { id: todo })).status).toBe("ready");

  const ended = await end(
    { taskId: todo, action: "complete" },
    { taskId: cancelled, action: "cancel" },
    { taskId: moved, action: "move", caseId: other.id },
  );
  expect(ended).toMatchObject({
    lane: "done",
    taskCount: 1,
    tasksDone: 1,
    tasks: [{ status: "closed" }, { status: "cancelled" }],
  });
});

test("tasks follow their case's domain and sensitivity", async () => {
  const { owner } = await openTestApp();
  const { id: caseId } = await owner("createCase", {
    title: "Teeth",
    domain: "life",
    sensitivity: "private",
  });
  const task = await owner("createTask", { title: "Book", caseId, sensitivity: "normal" });
  expect(task).toMatchObject({ domain: "life", sensitivity: "private" });
  const { tasks } = await owner("updateCase", { id: caseId, domain: "work", sensitivity: "restricted" });
  expect(tasks).toMatchObject([{ domain: "work", sensitivity: "restricted" }]);
});

test("many drops into one gap stay in order", async () => {
  const { owner } = await openTestApp();
  const add = async (title: string) => (await owner("createCase", { title })).id;
  const [bottom, top] = [await add("Bottom"), await add("Top")];
  const dropped = [];
  for (let n = 0; n < sampleOrSoak({ sample: 210, soak: 1000 }); n++) {
    dropped.unshift(await add(`Case ${n}`));
    await owner("updateCase", { id: dropped[0], after: top });
  }
  const order = [];
  for (let cursor; cursor !== null;) {
    const page: any = await owner("listCases", { limit: 200, cursor });
    order.push(...page.items.map((card: any) => card.id));
    cursor = page.nextCursor;
  }
  expect(order).toEqual([top, ...dropped, bottom]);
});

test("a domain can be added, and not removed while cards use it", async () => {
  const { owner } = await openTestApp();
  expect(await getRefusalCode(owner("createCase", { title: "Choir", domain: "music" }))).toBe(
    "invalid_input",
  );
  await owner("updateSettings", { domains: ["work", "music"] });
  await owner("createCase", { title: "Choir", domain: "music" });
  expect((await expectRefusal(owner("updateSettings", { domains: ["work"] }))).detail).toContain("music");
});

test("a case with more open tasks than a page holds is ended by answering its one refusal", async () => {
  const { owner } = await openTestApp();
  const { id } = await owner("createCase", { title: "Loft" });
  for (let box = 1; box <= 201; box++) await owner("createTask", { title: `Box ${box}`, caseId: id });
  const { detail, facts } = await expectRefusal(owner("updateCase", { id, lane: "dropped" }));
  expect(detail).toContain("T-20 and 181 more");
  const openTasks = (facts!.openTasks as any[]).map((task) => ({ taskId: task.id, action: "cancel" }));
  const dropped = await owner("updateCase", { id, lane: "dropped", openTasks });
  expect(dropped.lane).toBe("dropped");

  const revive = dropped.droppedTasks.map((task: any) => task.id);
  await owner("updateCase", { id, lane: "todo", revive });
  expect((await owner("listTasks", { status: ["ready"] })).total).toBe(201);
});

test.each(["done", "dropped"])(
  "a case that is %s comes back whenever it is given open work",
  async (lane) => {
    const app = await openTestApp();
    const { owner } = app;
    const caseId = (await owner("createCase", { title: "Loft" })).id;
    const laneNow = async () => (await owner("getCase", { id: caseId })).lane;
    const { id } = await owner("createTask", { title: "Sweep" });
    const end = (openTasks: object[] = []) => owner("updateCase", { id: caseId, lane, openTasks });

    await end();
    await owner("updateTask", { id, caseId });
    const move = owner.change;
    expect(await laneNow()).toBe("todo");
    await owner("undoChange", { id: move });
    expect(await laneNow()).toBe(lane);

    const added = await owner("createTask", { title: "Dust", caseId });
    expect(await laneNow()).toBe("todo");
    await owner("completeTask", { id: added.id });
    const tick = owner.change;
    await end();
    await owner("updateTask", { id: added.id, title: "Dust the beams" });
    expect(await laneNow()).toBe(lane);
    await owner("undoChange", { id: tick });
    expect(await laneNow()).toBe("todo");

    await end([{ taskId: added.id, action: "cancel" }]);
    await owner("moveTask", { id: added.id, to: "ready" });
    expect(await laneNow()).toBe("todo");
    expect(JSON.stringify(await owner("listEvents", { stream: caseId }))).toContain("It has open work again");
    expect((await verifyLedger(app.home)).problems).toEqual([]);
  },
);

test.each(["done", "dropped"])(
  "a hidden task is not left behind in a case that an operator makes %s",
  async (lane) => {
    const app = await openTestApp();
    const operator = await app.agent("Router", "operator");
    const caseId = (await app.owner("createCase", { title: "Loft" })).id;
    const { id } = await app.owner("createTask", {
      title: "Ring the doctor",
      caseId,
      sensitivity: "restricted",
    });

    expect(await operator("updateCase", { id: caseId, lane })).toMatchObject({ lane });
    expect(await app.owner("getTask", { id })).toMatchObject({
      caseId: null,
      status: "ready",
      sensitivity: "restricted",
    });
    expect(JSON.stringify(await operator("listEvents"))).not.toContain(id);
    expect((await verifyLedger(app.home)).problems).toEqual([]);
  },
);
