import { describe, expect, test } from "vitest";
import { DAY_SECONDS } from "@/lib/domain/agenda/time";
import { catchUpTitlesByGroup, WEEKLY_LAPSING_REPEAT, itemTitles, createTodo } from "../support/agenda";
import { openTestApp, type TestParticipant, expectRefusal, getRefusalCode } from "../support/test-app";
import { expectLedgerInvariants } from "../support/invariants";
import { createReadyTask, SAMPLE_SUBMISSION, postReview, claimAndSubmit } from "../support/work";

const lastEvent = async (owner: TestParticipant, stream: string) =>
  (await owner("listEvents", { stream, order: "recent" })).items[0];

describe("a repeating to-do", () => {
  test("stays one open task, remembers its anchor, and records each occurrence", async () => {
    const { owner } = await openTestApp();
    const rent = await createTodo(owner, "Rent", {
      dueOn: "2027-01-31",
      plannedOn: "2027-03-01",
      repeat: { unit: "month" },
    });
    expect(await owner("completeTask", { ...rent, on: "2027-02-02" })).toMatchObject({
      status: "ready",
      dueOn: "2027-02-28",
      plannedOn: null,
    });
    expect(await lastEvent(owner, rent.id)).toMatchObject({
      type: "occurrence.completed",
      data: { occurrence: "2027-01-31", on: "2027-02-02" },
    });
    expect((await owner("moveTask", { ...rent, to: "closed" })).dueOn).toBe("2027-03-31");
    expect((await owner("skipOccurrence", rent)).dueOn).toBe("2027-04-30");
    expect((await owner("listTasks")).total).toBe(1);
  });

  test.each([
    ["completeTask", {}],
    ["skipOccurrence", {}],
    ["moveTask", { to: "closed" }],
  ] as const)("takes %s once for the occurrence that it names", async (name, more) => {
    const { owner } = await openTestApp();
    const task = await createTodo(owner, "Water", { repeat: { unit: "week" } });
    const [{ occurrence }] = (await owner("getBriefing")).days[0].items;
    const call = () => owner(name, { ...task, ...more, occurrence });
    await call();
    expect(await expectRefusal(call())).toMatchObject({
      code: "version_conflict",
      facts: { occurrence: "2027-03-08" },
    });
    expect((await owner("getTask", task)).dueOn).toBe("2027-03-08");
  });

  test.each(["completeTask", "skipOccurrence"] as const)(
    "goes back to where it stood when %s is undone",
    async (name) => {
      const { owner } = await openTestApp();
      const task = await createTodo(owner, "Water", { plannedOn: "2027-03-02", repeat: { unit: "week" } });
      await owner(name, task);
      await owner("undoChange", { id: owner.change });
      expect(await owner("getTask", task)).toMatchObject({ dueOn: "2027-03-01", plannedOn: "2027-03-02" });
      expect((await owner("listAgenda", { view: "done" })).total).toBe(0);
    },
  );

  test("counts from the day it was done, and from its own day when it is skipped early", async () => {
    const { owner } = await openTestApp({ now: "2027-05-09T09:00:00.000Z" });
    const task = await createTodo(owner, "Water", {
      dueOn: "2027-05-05",
      repeat: { every: 10, unit: "day", from: "completion" },
    });
    expect((await owner("completeTask", { ...task, on: "2027-05-08" })).dueOn).toBe("2027-05-18");
    expect((await owner("skipOccurrence", task)).dueOn).toBe("2027-05-28");
  });

  test.each([
    ["carry", { overdue: ["Stretch"] }],
    ["lapse", { today: ["Stretch"] }],
  ])("that is daily and set to %s is one task after five days away", async (missed, groups) => {
    const app = await openTestApp();
    await createTodo(app.owner, "Stretch", { repeat: { unit: "day", missed } });
    app.advanceClock(5 * DAY_SECONDS);
    expect(await catchUpTitlesByGroup(app.owner)).toEqual(groups);
    await app.owner("markSeen");
    expect(await catchUpTitlesByGroup(app.owner)).toEqual(groups);
    expect((await app.owner("listTasks")).total).toBe(1);
  });

  test("that has lapsed is shown where it would stand, and is done for the occurrence that has come round", async () => {
    const app = await openTestApp({ now: "2027-05-13T09:00:00.000Z" });
    const { owner } = app;
    const { id: caseId } = await owner("createCase", { title: "House" });
    const bins = await createTodo(owner, "Bins", {
      caseId,
      dueOn: "2027-05-04",
      repeat: WEEKLY_LAPSING_REPEAT,
    });
    expect(await catchUpTitlesByGroup(owner)).toEqual({});
    for (const view of ["anytime", "unplanned"])
      expect(itemTitles(await owner("listAgenda", { view })), view).toEqual([]);
    expect((await owner("listActiveCases")).items[0].nextStep.on).toBe("2027-05-18");

    app.advanceClock(5 * DAY_SECONDS);
    expect((await owner("listAgenda", { view: "anytime" })).items).toMatchObject([{ on: "2027-05-18" }]);
    expect((await owner("completeTask", bins)).dueOn).toBe("2027-05-25");
    expect((await lastEvent(owner, bins.id)).data).toEqual({ occurrence: "2027-05-18", on: "2027-05-18" });
  });

  test("starts on its first fitting day, takes a new anchor from a new day, and can be ended", async () => {
    const { owner } = await openTestApp();
    const task = await createTodo(owner, "Club", { someday: true });
    expect(
      await owner("updateTask", { ...task, repeat: { unit: "week", weekdays: ["Friday", 4] } }),
    ).toMatchObject({
      dueOn: "2027-03-04",
      someday: false,
      repeat: { weekdays: ["thu", "fri"] },
    });
    await owner("updateTask", { ...task, repeat: { unit: "month", monthDay: 31 } });
    await owner("updateTask", { ...task, dueOn: "2027-03-15", scope: "later" });
    expect((await owner("completeTask", task)).dueOn).toBe("2027-04-15");
    expect(await getRefusalCode(owner("updateTask", { ...task, dueOn: null }))).toBe("invalid_input");
    await owner("updateTask", { ...task, repeat: null });
    expect(await getRefusalCode(owner("skipOccurrence", task))).toBe("illegal_transition");
    expect((await owner("completeTask", task)).status).toBe("closed");
  });
});

describe("an agent's repeat", () => {
  test("is completed by acceptance, and its next occurrence needs its own day, evidence and review", async () => {
    const app = await openTestApp();
    const { owner } = app;
    await owner("updateSettings", { timeZone: "America/Chicago" });
    const ant = await app.agent("Ant");
    const id = await createReadyTask(owner, { dueOn: "2027-03-01", repeat: { every: 2, unit: "week" } });
    const first = await claimAndSubmit(ant, id);
    expect(await getRefusalCode(owner("skipOccurrence", { id }))).toBe("illegal_transition");
    expect((await postReview(owner, first)).taskStatus).toBe("ready");
    expect(await owner("getTask", { id })).toMatchObject({
      dueOn: "2027-03-15",
      notBefore: "2027-03-15T05:00:00.000Z",
    });

    app.advanceClock(13 * DAY_SECONDS);
    expect((await expectRefusal(ant("claimTask", { id }))).detail).toContain("does not start before");
    app.advanceClock(DAY_SECONDS);
    const claim = { id: (await ant("claimNext")).id };
    const reused = { evidence: [], clauses: [{ met: true, evidence: [first.evidence[0].id] }] };
    expect(await getRefusalCode(ant("submit", { ...claim, ...SAMPLE_SUBMISSION, ...reused }))).toBe(
      "evidence_missing",
    );
    const second = await ant("submit", { ...claim, ...SAMPLE_SUBMISSION });
    expect((await postReview(owner, first, "reject")).taskStatus).toBe("submitted");
    await postReview(owner, second);
    expect((await owner("getTask", { id })).dueOn).toBe("2027-03-29");
    expectLedgerInvariants(app.sqlite());
  });

  test("without a gate moves on when it is submitted, and frees what depends on it", async () => {
    const app = await openTestApp();
    const ant = await app.agent("Ant");
    const id = await createReadyTask(app.owner, { reviewGate: "none", repeat: { unit: "day" } });
    const next = await createReadyTask(app.owner, { dependsOn: [id] });
    expect((await claimAndSubmit(ant, id)).taskStatus).toBe("ready");
    expect((await ant("claimNext")).taskId).toBe(next);
    expectLedgerInvariants(app.sqlite());
  });

  test("starts on the day that it is moved to, unless its start was set by hand", async () => {
    const { owner } = await openTestApp();
    const id = await createReadyTask(owner, { repeat: { unit: "week" } });
    await owner("skipOccurrence", { id });
    expect((await owner("updateTask", { id, dueOn: "2027-03-03" })).notBefore).toBe(
      "2027-03-03T00:00:00.000Z",
    );
    const notBefore = "2027-03-02T12:00:00.000Z";
    await owner("updateTask", { id, notBefore });
    expect((await owner("updateTask", { id, dueOn: "2027-03-09" })).notBefore).toBe(notBefore);
  });
});
