import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "@/lib/domain/agenda/time";
import { openDesk, type Participant } from "../support/desk";
import { ready, review, work } from "../support/work";

async function titles(reader: Participant, input = {}) {
  const { groups } = await reader("getCatchUp", input);
  return Object.fromEntries(
    groups.map((group: any) => [group.key, group.items.map((item: any) => item.title)]),
  );
}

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

  expect(await titles(owner)).toEqual({
    overdue: ["Late"],
    today: ["Due", "Planned"],
    upcoming: ["Tomorrow"],
  });
  expect(await titles(owner, { on: "2027-03-02", domain: "work" })).toEqual({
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
  expect(await titles(desk.owner)).toEqual({ today: ["Rent"] });
  desk.pass(23 * HOUR);
  expect(await titles(desk.owner)).toEqual({ today: ["Rent"] });
  desk.pass(HOUR);
  expect(await titles(desk.owner)).toEqual({ overdue: ["Rent"] });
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
  expect(await titles(desk.owner)).toEqual({});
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
