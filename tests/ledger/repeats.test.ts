import { describe, expect, test } from "vitest";
import { DAY } from "@/lib/domain/agenda/time";
import { caughtUp, LAPSING, titlesOf, todo } from "../support/agenda";
import { openDesk, type Participant, refusal, refusedAs } from "../support/desk";
import { expectSound } from "../support/invariants";
import { ready, REPORT, review, work } from "../support/work";

const lastEvent = async (owner: Participant, stream: string) =>
  (await owner("listEvents", { stream, order: "recent" })).items[0];

describe("a repeating to-do", () => {
  test("stays one open task, remembers its anchor, and records each occurrence", async () => {
    const { owner } = await openDesk();
    const rent = await todo(owner, "Rent", {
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

  test.each(["completeTask", "skipOccurrence"] as const)(
    "goes back to where it stood when %s is undone",
    async (name) => {
      const { owner } = await openDesk();
      const task = await todo(owner, "Water", { plannedOn: "2027-03-02", repeat: { unit: "week" } });
      await owner(name, task);
      await owner("undoChange", { id: owner.change });
      expect(await owner("getTask", task)).toMatchObject({ dueOn: "2027-03-01", plannedOn: "2027-03-02" });
      expect((await owner("listAgenda", { view: "done" })).total).toBe(0);
    },
  );

  test("counts from the day it was done, and from its own day when it is skipped early", async () => {
    const { owner } = await openDesk({ now: "2027-05-09T09:00:00.000Z" });
    const task = await todo(owner, "Water", {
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
    const desk = await openDesk();
    await todo(desk.owner, "Stretch", { repeat: { unit: "day", missed } });
    desk.pass(5 * DAY);
    expect(await caughtUp(desk.owner)).toEqual(groups);
    await desk.owner("markSeen");
    expect(await caughtUp(desk.owner)).toEqual(groups);
    expect((await desk.owner("listTasks")).total).toBe(1);
  });

  test("that has lapsed is shown where it would stand, and is done for the occurrence that has come round", async () => {
    const desk = await openDesk({ now: "2027-05-13T09:00:00.000Z" });
    const { owner } = desk;
    const { id: caseId } = await owner("createCase", { title: "House" });
    const bins = await todo(owner, "Bins", { caseId, dueOn: "2027-05-04", repeat: LAPSING });
    expect(await caughtUp(owner)).toEqual({});
    for (const view of ["anytime", "unplanned"])
      expect(titlesOf(await owner("listAgenda", { view })), view).toEqual([]);
    expect((await owner("listActiveCases")).items[0].nextStep.on).toBe("2027-05-18");

    desk.pass(5 * DAY);
    expect((await owner("listAgenda", { view: "anytime" })).items).toMatchObject([{ on: "2027-05-18" }]);
    expect((await owner("completeTask", bins)).dueOn).toBe("2027-05-25");
    expect((await lastEvent(owner, bins.id)).data).toEqual({ occurrence: "2027-05-18", on: "2027-05-18" });
  });

  test("starts on its first fitting day, takes a new anchor from a new day, and can be ended", async () => {
    const { owner } = await openDesk();
    const task = await todo(owner, "Club", { someday: true });
    expect(
      await owner("updateTask", { ...task, repeat: { unit: "week", weekdays: ["Friday", 4] } }),
    ).toMatchObject({
      dueOn: "2027-03-04",
      someday: false,
      repeat: { weekdays: ["thu", "fri"] },
    });
    await owner("updateTask", { ...task, repeat: { unit: "month", monthDay: 31 } });
    await owner("updateTask", { ...task, dueOn: "2027-03-15" });
    expect((await owner("completeTask", task)).dueOn).toBe("2027-04-15");
    expect(await refusedAs(owner("updateTask", { ...task, dueOn: null }))).toBe("invalid_input");
    await owner("updateTask", { ...task, repeat: null });
    expect(await refusedAs(owner("skipOccurrence", task))).toBe("illegal_transition");
    expect((await owner("completeTask", task)).status).toBe("closed");
  });
});

describe("an agent's repeat", () => {
  test("is completed by acceptance, and its next occurrence needs its own day, evidence and review", async () => {
    const desk = await openDesk();
    const { owner } = desk;
    await owner("updateSettings", { timeZone: "America/Chicago" });
    const ant = await desk.agent("Ant");
    const id = await ready(owner, { dueOn: "2027-03-01", repeat: { every: 2, unit: "week" } });
    const first = await work(ant, id);
    expect(await refusedAs(owner("skipOccurrence", { id }))).toBe("illegal_transition");
    expect((await review(owner, first)).taskStatus).toBe("ready");
    expect(await owner("getTask", { id })).toMatchObject({
      dueOn: "2027-03-15",
      notBefore: "2027-03-15T05:00:00.000Z",
    });

    desk.pass(13 * DAY);
    expect((await refusal(ant("claimTask", { id }))).detail).toContain("does not start before");
    desk.pass(DAY);
    const claim = { id: (await ant("claimNext")).id };
    const reused = { evidence: [], clauses: [{ met: true, evidence: [first.evidence[0].id] }] };
    expect(await refusedAs(ant("submit", { ...claim, ...REPORT, ...reused }))).toBe("evidence_missing");
    const second = await ant("submit", { ...claim, ...REPORT });
    expect((await review(owner, first, "reject")).taskStatus).toBe("submitted");
    await review(owner, second);
    expect((await owner("getTask", { id })).dueOn).toBe("2027-03-29");
    expectSound(desk.sqlite());
  });

  test("without a gate moves on when it is submitted, and frees what depends on it", async () => {
    const desk = await openDesk();
    const ant = await desk.agent("Ant");
    const id = await ready(desk.owner, { reviewGate: "none", repeat: { unit: "day" } });
    const next = await ready(desk.owner, { dependsOn: [id] });
    expect((await work(ant, id)).taskStatus).toBe("ready");
    expect((await ant("claimNext")).taskId).toBe(next);
    expectSound(desk.sqlite());
  });

  test("starts on the day that it is moved to, unless its start was set by hand", async () => {
    const { owner } = await openDesk();
    const id = await ready(owner, { repeat: { unit: "week" } });
    await owner("skipOccurrence", { id });
    expect((await owner("updateTask", { id, dueOn: "2027-03-03" })).notBefore).toBe(
      "2027-03-03T00:00:00.000Z",
    );
    const notBefore = "2027-03-02T12:00:00.000Z";
    await owner("updateTask", { id, notBefore });
    expect((await owner("updateTask", { id, dueOn: "2027-03-09" })).notBefore).toBe(notBefore);
  });
});
