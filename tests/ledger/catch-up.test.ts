import { expect, test } from "vitest";
import { DAY_SECONDS, HOUR_SECONDS, MINUTE_SECONDS } from "@/lib/domain/agenda/time";
import { catchUpTitlesByGroup, WEEKLY_LAPSING_REPEAT, itemTitles, createTodo } from "../support/agenda";
import { openTestApp, getRefusalCode } from "../support/test-app";
import { serialiseLedger } from "../support/invariants";
import { SAMPLE_MAIL, SAMPLE_INTAKE_PLAN } from "../support/items";
import { createReadyTask, postReview, claimAndSubmit } from "../support/work";

test("it is empty on a quiet day", async () => {
  const { owner } = await openTestApp();
  await owner("createTask", { title: "Some day" });
  expect(await owner("getCatchUp")).toMatchObject({ mode: "normal", groups: [] });
});

test("it follows a task through a quiet lease, an expiry, a submission and a review", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const ant = await app.agent("Ant");
  const id = await createReadyTask(owner, { title: "Spoons" });
  const kinds = async () =>
    (await owner("getCatchUp")).groups.flatMap((g: any) =>
      g.items.map((item: any) => `${g.key}: ${item.kind}`),
    );

  await ant("claimTask", { id });
  expect(await kinds()).toEqual([]);
  app.advanceClock(20 * MINUTE_SECONDS);
  expect(await kinds()).toEqual(["leases: lease"]);
  app.advanceClock(2 * HOUR_SECONDS);
  expect(await kinds()).toEqual(["leases: handoff"]);
  const submission = await claimAndSubmit(ant, id);
  expect(await kinds()).toEqual(["reviews: submission"]);
  await postReview(owner, submission);
  expect(await kinds()).toEqual([]);
});

test("it sorts dated work into overdue, today and chase, for any day and domain", async () => {
  const { owner } = await openTestApp();
  await owner("createTask", { title: "Late", dueOn: "2027-02-27", domain: "life" });
  await owner("createTask", { title: "Due", dueOn: "2027-03-01", plannedOn: "2027-03-01" });
  await owner("createTask", { title: "Planned", plannedOn: "2027-03-01" });
  await owner("createCase", { title: "Tomorrow", dueOn: "2027-03-02" });
  await owner("completeTask", { id: (await owner("createTask", { title: "Done", dueOn: "2027-02-01" })).id });
  const { id } = await owner("createTask", { title: "Quote" });
  await owner("moveTask", { id, to: "waiting", wait: { on: "the joiner", chaseOn: "2027-03-02" } });

  expect(await catchUpTitlesByGroup(owner)).toEqual({
    overdue: ["Late"],
    today: ["Due", "Planned"],
    upcoming: ["Tomorrow"],
  });
  expect(await catchUpTitlesByGroup(owner, { on: "2027-03-02", domain: "work" })).toEqual({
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
  const app = await openTestApp({ now });
  await app.owner("updateSettings", { timeZone });
  await app.owner("createTask", { title: "Rent", dueOn: "2027-03-01" });
  expect(await catchUpTitlesByGroup(app.owner)).toEqual({ today: ["Rent"] });
  app.advanceClock(23 * HOUR_SECONDS);
  expect(await catchUpTitlesByGroup(app.owner)).toEqual({ today: ["Rent"] });
  app.advanceClock(HOUR_SECONDS);
  expect(await catchUpTitlesByGroup(app.owner)).toEqual({ overdue: ["Rent"] });
});

test("the owner's own additions are no findings, though a new agent is listed once", async () => {
  const app = await openTestApp();
  await app.owner("markSeen");
  app.advanceClock(HOUR_SECONDS);
  await app.key("addAgent", { name: "Scout", role: "worker" });
  await app.owner("addPerson", { name: "Ida", role: "reviewer" });
  for (const owner of [app.owner, app.key]) expect((await owner("listFindings")).items).toEqual([]);
  expect(await app.owner("getCatchUp")).toMatchObject({
    groups: [],
    since: { items: [{ title: "Scout was added" }] },
  });
});

test("it tells the owner of people and sign-ins that this browser did not make", async () => {
  const app = await openTestApp();
  await app.key("addPerson", { name: "Stranger", role: "reviewer" });
  await app.signIn();
  const { groups } = await app.owner("getCatchUp");
  expect(groups[0].items.map((item: any) => item.title).sort()).toEqual([
    "Owner signed in",
    "Stranger was added",
  ]);
  await app.owner("acknowledgeFindings", { ids: groups[0].items.map((item: any) => item.id) });
  expect(await catchUpTitlesByGroup(app.owner)).toEqual({});
});

test("it counts what happened since the last look, and notices a long absence", async () => {
  const app = await openTestApp();
  await app.owner("markSeen");
  app.advanceClock(8 * DAY_SECONDS);
  await claimAndSubmit(await app.agent("Ant"), await createReadyTask(app.owner));
  expect(await app.owner("getCatchUp")).toMatchObject({
    mode: "return",
    since: { runs: 1, submissions: 1 },
  });
});

test("since names what agents and intake did, and starts afresh only when it is seen", async () => {
  const app = await openTestApp();
  const { owner } = app;
  expect((await owner("getCatchUp")).since).toBeNull();
  const ant = await app.agent("Ant");
  await owner("markSeen");
  app.advanceClock(HOUR_SECONDS);
  await claimAndSubmit(ant, await createReadyTask(owner));
  app.advanceClock(HOUR_SECONDS);
  await owner("fileItem", { item: SAMPLE_MAIL, plan: SAMPLE_INTAKE_PLAN });
  for (let reads = 0; reads < 2; reads++)
    expect((await owner("getCatchUp")).since).toMatchObject({
      filed: 1,
      items: [
        {
          detail:
            "Opened the case “Print the brochure” · Added the to-do “Sign the proofs”, due Tuesday 2 March",
        },
        { detail: "Ant submitted it" },
      ],
    });
  await owner("markSeen");
  expect((await owner("getCatchUp")).since).toMatchObject({ runs: 0, submissions: 0, filed: 0, items: [] });
});

test("a task is upcoming from its lead time to the day before it is due", async () => {
  const { owner } = await openTestApp();
  await createTodo(owner, "Usual", { dueOn: "2027-03-20" });
  await createTodo(owner, "Long", { dueOn: "2027-03-20", leadDays: 10 });
  await createTodo(owner, "None", { dueOn: "2027-03-20", leadDays: 0 });
  const on = async (date: string) =>
    (await catchUpTitlesByGroup(owner, { on: `2027-03-${date}` })).upcoming?.sort();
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
  const app = await openTestApp({
    notes: { "Ada.md": "---\nbirthday: 03-10\n---\n", "Inbox/Scrap.md": "Words", "Inbox/Scan.pdf": "%PDF" },
  });
  const { owner } = app;
  const ant = await app.agent("Ant");
  await owner("updateSettings", { reviewDay: "mon", catchUpOrder: ["chase", "today"] });
  await claimAndSubmit(ant, await createReadyTask(owner, { title: "Spoons" }));
  await ant("releaseClaim", {
    id: (await ant("claimTask", { id: await createReadyTask(owner, { title: "Forks" }) })).id,
    reason: "Later",
  });
  await createTodo(owner, "Late", { dueOn: "2027-02-01" });
  await createTodo(owner, "Bins", { dueOn: "2027-02-02", repeat: WEEKLY_LAPSING_REPEAT });
  await owner("addAppointment", { title: "Dentist", on: "2027-03-01" });
  await owner("moveTask", {
    ...(await createTodo(owner, "Quote")),
    to: "waiting",
    wait: { on: "Jo", chaseOn: "2027-03-01" },
  });
  await app.key("addPerson", { name: "Stranger", role: "reviewer" });

  const before = serialiseLedger(app.sqlite());
  expect(Object.entries(await catchUpTitlesByGroup(owner))).toEqual([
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
  expect(serialiseLedger(app.sqlite())).toBe(before);
  expect(await getRefusalCode(owner("updateSettings", { catchUpOrder: ["weather"] }))).toBe("invalid_input");
});

test("the briefing has today, three more days and what prepares for them", async () => {
  const { owner } = await openTestApp();
  await createTodo(owner, "Late", { dueOn: "2027-02-01" });
  await createTodo(owner, "Stretch", { repeat: { every: 2, unit: "day" } });
  await createTodo(owner, "Beyond", { dueOn: "2027-03-05" });
  await owner("addPreparation", {
    id: (await owner("addAppointment", { title: "Talk", on: "2027-03-04" })).id,
  });
  const { days, overdue, preparation } = await owner("getBriefing");
  expect(days.map(itemTitles)).toEqual([["Stretch"], [], ["Stretch"], ["Talk", "Prepare for Talk"]]);
  expect(itemTitles(overdue)).toEqual(["Late"]);
  expect(preparation).toMatchObject([{ title: "Prepare for Talk", detail: "For Talk", on: "2027-03-04" }]);
});
