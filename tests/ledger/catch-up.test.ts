import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "@/lib/domain/agenda/time";
import { caughtUp, LAPSING, titlesOf, todo } from "../support/agenda";
import { openDesk, refusedAs } from "../support/desk";
import { contents } from "../support/invariants";
import { MAIL, PLAN } from "../support/items";
import { ready, review, work } from "../support/work";

test("it is empty on a quiet day", async () => {
  const { owner } = await openDesk();
  await owner("createTask", { title: "Some day" });
  expect(await owner("getCatchUp")).toMatchObject({ mode: "normal", groups: [] });
});

test("it follows a task through a quiet lease, an expiry, a submission and a review", async () => {
  const desk = await openDesk();
  const { owner } = desk;
  const ant = await desk.agent("Ant");
  const id = await ready(owner, { title: "Spoons" });
  const kinds = async () =>
    (await owner("getCatchUp")).groups.flatMap((g: any) =>
      g.items.map((item: any) => `${g.key}: ${item.kind}`),
    );

  await ant("claimTask", { id });
  expect(await kinds()).toEqual([]);
  desk.pass(20 * MINUTE);
  expect(await kinds()).toEqual(["leases: lease"]);
  desk.pass(2 * HOUR);
  expect(await kinds()).toEqual(["leases: handoff"]);
  const submission = await work(ant, id);
  expect(await kinds()).toEqual(["reviews: submission"]);
  await review(owner, submission);
  expect(await kinds()).toEqual([]);
});

test("it sorts dated work into overdue, today and chase, for any day and domain", async () => {
  const { owner } = await openDesk();
  await owner("createTask", { title: "Late", dueOn: "2027-02-27", domain: "life" });
  await owner("createTask", { title: "Due", dueOn: "2027-03-01", plannedOn: "2027-03-01" });
  await owner("createTask", { title: "Planned", plannedOn: "2027-03-01" });
  await owner("createCase", { title: "Tomorrow", dueOn: "2027-03-02" });
  await owner("completeTask", { id: (await owner("createTask", { title: "Done", dueOn: "2027-02-01" })).id });
  const { id } = await owner("createTask", { title: "Quote" });
  await owner("moveTask", { id, to: "waiting", wait: { on: "the joiner", chaseOn: "2027-03-02" } });

  expect(await caughtUp(owner)).toEqual({
    overdue: ["Late"],
    today: ["Due", "Planned"],
    upcoming: ["Tomorrow"],
  });
  expect(await caughtUp(owner, { on: "2027-03-02", domain: "work" })).toEqual({
    overdue: ["Due"],
    today: ["Tomorrow"],
    chase: ["Quote"],
  });
  expect((await owner("getCatchUp", { limit: 1 })).groups[1]).toMatchObject({
    count: 2,
    items: { length: 1 },
  });
});

test.each([
  ["America/Chicago", "2027-03-01T06:30:00.000Z"],
  ["Pacific/Auckland", "2027-02-28T11:30:00.000Z"],
])("in %s a task due today is today at 00:30 and at 23:30", async (timeZone, now) => {
  const desk = await openDesk({ now });
  await desk.owner("updateSettings", { timeZone });
  await desk.owner("createTask", { title: "Rent", dueOn: "2027-03-01" });
  expect(await caughtUp(desk.owner)).toEqual({ today: ["Rent"] });
  desk.pass(23 * HOUR);
  expect(await caughtUp(desk.owner)).toEqual({ today: ["Rent"] });
  desk.pass(HOUR);
  expect(await caughtUp(desk.owner)).toEqual({ overdue: ["Rent"] });
});

test("it tells the owner of participants and sign-ins that this browser did not make", async () => {
  const desk = await openDesk();
  await desk.key("addAgent", { name: "Stranger", role: "worker" });
  await desk.signIn();
  const { groups } = await desk.owner("getCatchUp");
  expect(groups[0].items.map((item: any) => item.title).sort()).toEqual([
    "Owner signed in",
    "Stranger was added",
  ]);
  await desk.owner("acknowledgeFindings", { ids: groups[0].items.map((item: any) => item.id) });
  expect(await caughtUp(desk.owner)).toEqual({});
});

test("it counts what happened since the last look, and notices a long absence", async () => {
  const desk = await openDesk();
  await desk.owner("markSeen");
  desk.pass(8 * DAY);
  await work(await desk.agent("Ant"), await ready(desk.owner));
  expect(await desk.owner("getCatchUp")).toMatchObject({
    mode: "return",
    since: { runs: 1, submissions: 1 },
  });
});

test("since names what agents and intake did, and starts afresh only when it is seen", async () => {
  const desk = await openDesk();
  const { owner } = desk;
  expect((await owner("getCatchUp")).since).toBeNull();
  await owner("markSeen");
  desk.pass(HOUR);
  await work(await desk.agent("Ant"), await ready(owner));
  desk.pass(HOUR);
  await owner("fileItem", { item: MAIL, plan: PLAN });
  for (let reads = 0; reads < 2; reads++)
    expect((await owner("getCatchUp")).since).toMatchObject({
      filed: 1,
      items: [{ detail: "From mail, filed in Print the brochure" }, { detail: "Ant submitted it" }],
    });
  await owner("markSeen");
  expect((await owner("getCatchUp")).since).toMatchObject({ runs: 0, submissions: 0, filed: 0, items: [] });
});

test("a task is upcoming from its lead time to the day before it is due", async () => {
  const { owner } = await openDesk();
  await todo(owner, "Usual", { dueOn: "2027-03-20" });
  await todo(owner, "Long", { dueOn: "2027-03-20", leadDays: 10 });
  await todo(owner, "None", { dueOn: "2027-03-20", leadDays: 0 });
  const on = async (date: string) => (await caughtUp(owner, { on: `2027-03-${date}` })).upcoming?.sort();
  expect(await Promise.all(["09", "10", "16", "17", "19", "20"].map(on))).toEqual([
    undefined,
    ["Long"],
    ["Long"],
    ["Long", "Usual"],
    ["Long", "Usual"],
    undefined,
  ]);
});

test("every group can be there at once, in the owner's order, and reading changes nothing", async () => {
  const desk = await openDesk({
    notes: { "Ada.md": "---\nbirthday: 03-10\n---\n", "Inbox/Scrap.md": "Words", "Inbox/Scan.pdf": "%PDF" },
  });
  const { owner } = desk;
  const ant = await desk.agent("Ant");
  await owner("updateSettings", { reviewDay: "mon", catchUpOrder: ["chase", "today"] });
  await work(ant, await ready(owner, { title: "Spoons" }));
  await ant("releaseClaim", {
    id: (await ant("claimTask", { id: await ready(owner, { title: "Forks" }) })).id,
    reason: "Later",
  });
  await todo(owner, "Late", { dueOn: "2027-02-01" });
  await todo(owner, "Bins", { dueOn: "2027-02-02", repeat: LAPSING });
  await owner("addAppointment", { title: "Dentist", on: "2027-03-01" });
  await owner("moveTask", {
    ...(await todo(owner, "Quote")),
    to: "waiting",
    wait: { on: "Jo", chaseOn: "2027-03-01" },
  });
  await desk.key("addAgent", { name: "Stranger", role: "worker" });

  const before = contents(desk.sqlite());
  expect(Object.entries(await caughtUp(owner))).toEqual([
    ["chase", ["Quote"]],
    ["today", ["Dentist"]],
    ["reviews", ["Spoons"]],
    ["leases", ["Forks"]],
    ["overdue", ["Late"]],
    ["upcoming", ["Bins"]],
    ["birthdays", ["Ada"]],
    ["inbox", ["Scan.pdf", "Scrap"]],
    ["weeklyReview", ["Look back and ahead"]],
    ["findings", ["Stranger was added"]],
  ]);
  expect((await owner("getCatchUp")).needs).toEqual({ now: 2, later: 9 });
  expect(contents(desk.sqlite())).toBe(before);
  expect(await refusedAs(owner("updateSettings", { catchUpOrder: ["weather"] }))).toBe("invalid_input");
});

test("the briefing has today, three more days and what prepares for them", async () => {
  const { owner } = await openDesk();
  await todo(owner, "Late", { dueOn: "2027-02-01" });
  await todo(owner, "Stretch", { repeat: { every: 2, unit: "day" } });
  await todo(owner, "Beyond", { dueOn: "2027-03-05" });
  await owner("addPreparation", {
    id: (await owner("addAppointment", { title: "Talk", on: "2027-03-04" })).id,
  });
  const { days, overdue, preparation } = await owner("getBriefing");
  expect(days.map(titlesOf)).toEqual([["Stretch"], [], ["Stretch"], ["Talk", "Prepare for Talk"]]);
  expect(titlesOf(overdue)).toEqual(["Late"]);
  expect(preparation).toMatchObject([{ title: "Prepare for Talk", detail: "For Talk", on: "2027-03-04" }]);
});
