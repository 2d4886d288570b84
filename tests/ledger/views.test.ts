import { expect, test } from "vitest";
import { DAY_SECONDS } from "@/lib/domain/agenda/time";
import { titlesByWeekday, catchUpTitlesByGroup, itemTitles, createTodo } from "../support/agenda";
import { openTestApp, getRefusalCode } from "../support/test-app";
import { createReadyTask } from "../support/work";

test("each view has its own tasks, and context and minutes narrow it", async () => {
  const { owner } = await openTestApp();
  await createTodo(owner, "Ring", {
    dueOn: "2027-03-01",
    context: "@Phone",
    estimateMinutes: 10,
    priority: "P0",
  });
  await createTodo(owner, "Haggle", {
    plannedOn: "2027-03-04",
    context: "phone",
    estimateMinutes: 45,
    priority: "P1",
  });
  await createTodo(owner, "Late", { dueOn: "2027-02-01" });
  await createTodo(owner, "Rent", { repeat: { unit: "month", monthDay: 31 } });
  await createTodo(owner, "Welsh", { someday: true });
  await owner("createCase", { title: "Loft", lane: "someday" });
  await owner("addIdea", { title: "Spoon rack" });
  await owner("addAppointment", { title: "Fair", on: "2027-02-01" });
  await owner("moveTask", { ...(await createTodo(owner, "Quote")), to: "waiting", wait: { on: "Jo" } });
  await owner("completeTask", { ...(await createTodo(owner, "Swept")), on: "2027-02-26" });
  await owner("completeTask", { ...(await createTodo(owner, "Long ago")), on: "2027-02-01" });

  const view = async (name: string, more = {}) =>
    itemTitles(await owner("listAgenda", { view: name, ...more }));
  expect(await view("today")).toEqual(["Ring", "Late"]);
  expect(await view("anytime")).toEqual(["Ring", "Haggle", "Late"]);
  expect(await view("unplanned")).toEqual(["Ring", "Late"]);
  expect(await view("waiting")).toEqual(["Quote"]);
  expect(await view("someday")).toEqual(["Welsh", "Loft", "Spoon rack"]);
  expect(await view("done")).toEqual(["Swept"]);
  expect(await view("anytime", { context: "phone" })).toEqual(["Ring", "Haggle"]);
  expect(await view("anytime", { minutes: 30 })).toEqual(["Ring"]);
  for (const name of ["someday", "passed"]) expect(await view(name, { context: "phone" })).toEqual([]);

  const { nextCursor: cursor, total } = await owner("listAgenda", { view: "someday", limit: 2 });
  expect([total, await view("someday", { cursor })]).toEqual([3, ["Spoon rack"]]);
});

test("an active case shows its next step, and stalls after two weeks in which the owner was there", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const { id: caseId } = await owner("createCase", { title: "Kitchen", lane: "doing" });
  await owner("createCase", { title: "Health", lane: "area" });
  await createTodo(owner, "Undated", { caseId, priority: "P0" });
  const step = await createTodo(owner, "Measure", { caseId, dueOn: "2027-06-01" });
  await owner("moveTask", {
    ...(await createTodo(owner, "Quote", { caseId, dueOn: "2027-03-02" })),
    to: "waiting",
    wait: { on: "Jo" },
  });
  expect((await owner("listActiveCases")).items).toMatchObject([{ title: "Kitchen", nextStep: step }]);

  await owner("markSeen");
  const stalledAfter = async (days: number) => {
    app.advanceClock(days * DAY_SECONDS);
    const { stalled } = (await owner("listActiveCases")).items[0];
    await owner("markSeen");
    return stalled;
  };
  for (const days of [6, 10, 6, 1]) expect(await stalledAfter(days)).toBe(false);
  expect(await stalledAfter(1)).toBe(true);
  await owner("completeTask", step);
  expect(await stalledAfter(1)).toBe(false);
});

test("a paused case leaves planning and claims, and stays in the catch-up", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const ant = await app.agent("Ant");
  const { id } = await owner("createCase", { title: "Kitchen", dueOn: "2027-03-02" });
  await createTodo(owner, "Measure", { caseId: id, dueOn: "2027-03-01" });
  const forAnt = { id: await createReadyTask(owner, { caseId: id }) };
  const planning = async () => [
    titlesByWeekday(await owner("getWeek", { week: "current" })),
    itemTitles(await owner("listAgenda", { view: "anytime" })),
  ];

  await owner("updateCase", { id, lane: "paused" });
  expect(await planning()).toEqual([{}, []]);
  expect(await catchUpTitlesByGroup(owner)).toEqual({ today: ["Measure"], upcoming: ["Kitchen"] });
  expect(await getRefusalCode(ant("claimTask", forAnt))).toBe("not_eligible");
  await owner("updateCase", { id, lane: "doing" });
  expect(await planning()).toEqual([{ mon: ["Measure"], tue: ["Kitchen"] }, ["Measure"]]);
  expect((await ant("claimNext")).taskId).toBe(forAnt.id);
});

test("a revived case offers just what its dropping cancelled, and a repeat that was completed stays ended", async () => {
  const { owner } = await openTestApp();
  const { id } = await owner("createCase", { title: "Kitchen" });
  const [earlier, measure, sweep] = [
    await createTodo(owner, "Earlier", { caseId: id }),
    await createTodo(owner, "Measure", { caseId: id, dueOn: "2027-03-01" }),
    await createTodo(owner, "Sweep", { caseId: id, repeat: { unit: "day" } }),
  ];
  const spoons = await createReadyTask(owner, { caseId: id });
  await owner("moveTask", { ...earlier, to: "cancelled", reason: "Not needed" });
  const openTasks = [
    { taskId: measure.id, action: "cancel" },
    { taskId: spoons, action: "cancel" },
    { taskId: sweep.id, action: "complete" },
  ];
  const { droppedTasks } = await owner("updateCase", { id, lane: "dropped", openTasks });
  expect([droppedTasks, await catchUpTitlesByGroup(owner)]).toMatchObject([[measure, { id: spoons }], {}]);
  expect(await owner("getTask", sweep)).toMatchObject({ status: "closed", repeat: null });

  for (const wrong of [{ revive: [measure.id] }, { lane: "todo", revive: [earlier.id] }])
    expect(await getRefusalCode(owner("updateCase", { id, ...wrong }))).toBe("invalid_input");
  expect(
    (await owner("updateCase", { id, lane: "todo", revive: [measure.id, spoons] })).droppedTasks,
  ).toEqual([]);
  expect([await catchUpTitlesByGroup(owner), (await owner("getTask", { id: spoons })).status]).toEqual([
    { today: ["Measure"] },
    "draft",
  ]);
});
