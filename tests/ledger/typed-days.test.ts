import { expect, test } from "vitest";
import { DAY_SECONDS } from "@/lib/domain/agenda/time";
import { catchUpTitlesByGroup, createTodo, itemTitles } from "../support/agenda";
import { getRefusalCode, openTestApp, type TestParticipant } from "../support/test-app";
import { createReadyTask } from "../support/work";

/** It is the morning of Wednesday 30 December 2026, in London. */
async function openInLondon() {
  const app = await openTestApp({ now: "2026-12-30T09:00:00.000Z", notes: {} });
  await app.owner("updateSettings", { timeZone: "Europe/London" });
  return app;
}

async function capture(owner: TestParticipant, text: string) {
  const { title, fields } = await owner("readCapture", { text });
  return owner("createTask", { title, ...fields });
}

test("typed lines are stored as they were meant", async () => {
  const { owner } = await openInLondon();
  const lines: [string, string | null, object?][] = [
    ["Vet next week Thursday", "2027-01-07"],
    ["Vet Friday next week", "2027-01-08"],
    ["Vet Friday the 15th", "2027-01-15"],
    ["Vet Friday 15th", "2027-01-15"],
    ["Vet in 2 weeks on Friday", "2027-01-15"],
    ["Vet 28 Dec", "2026-12-28"],
    ["Vet before Friday", "2027-01-01"],
    ["Call fri about the quote", "2027-01-01", { title: "Call about the quote" }],
    ["Vet on the 5th at 3pm", "2027-01-05", { dueAt: "15:00" }],
    ["Vet this afternoon", "2026-12-30"],
    ["Vet tue at noon", "2027-01-05", { dueAt: "12:00" }],
    ["Vet EOD", "2026-12-30"],
    ["Vet next weekend", "2027-01-09"],
    ["Vet in a fortnight", "2027-01-13"],
    ["Ring on 12 January about the roof", "2027-01-12", { title: "Ring about the roof" }],
    ["Swim 400m", null, { title: "Swim 400m", estimateMinutes: null }],
    ["Vet p1", null, { priority: "P0" }],
    ["Vet every! 3 days", "2026-12-30", { repeat: { every: 3, unit: "day", from: "completion" } }],
    ["Vet every mon wed fri", "2026-12-30", { repeat: { weekdays: ["mon", "wed", "fri"] } }],
    ["Vet every thursday starting next week", "2027-01-07", { repeat: { weekdays: ["thu"] } }],
    ["Vet every 1st and 15th", "2027-01-01", { repeat: { monthDays: [1, 15] } }],
    ["Vet first Friday of every month", "2027-01-01", { repeat: { weekdays: ["fri"], positions: [1] } }],
    ["Vet every morning", "2026-12-30", { repeat: { unit: "day", missed: "carry", missedAsOne: true } }],
    ["Vet every week until March", "2026-12-30", { repeat: { unit: "week", until: "2027-02-28" } }],
  ];
  for (const [line, dueOn, more] of lines)
    expect.soft(await capture(owner, line), line).toMatchObject({ title: "Vet", dueOn, ...more });
  expect(await owner("readCapture", { text: "Vet Friday the 14th" })).toMatchObject({
    fields: { dueOn: "2027-01-14" },
    guesses: [{ otherDay: "2027-01-15" }],
  });
  expect(await getRefusalCode(createTodo(owner, "Vet", { dueOn: "0027-01-15" }))).toBe("invalid_input");
});

test.each([
  "Your bill was due on 20 December. Please pay it as soon as you can.",
  "Please pay the bill, due date: 20 December.",
  "Please pay the bill that was due on 20 December.",
  "Your payment of £84.20 was due on 20 December and is now overdue. Please pay now.",
])("a mail that says “%s” gives an overdue to-do", async (text) => {
  const { owner, key, now } = await openInLondon();
  const item = {
    channel: "mail",
    occurredAt: now(),
    from: "Ada Quill <ada@quill.example>",
    title: "Water bill",
    text,
  };
  const { taskIds } = await key("fileItem", { item });
  expect(await Promise.all(taskIds.map((id: string) => owner("getTask", { id })))).toMatchObject([
    { dueOn: "2026-12-20" },
  ]);
});

test("a typed weekly to-do that is missed stays as one item, and one tick catches up", async () => {
  const { owner, advanceClock } = await openInLondon();
  const { id } = await capture(owner, "Bins every thursday");
  advanceClock(20 * DAY_SECONDS);
  await owner("markSeen");
  expect(await catchUpTitlesByGroup(owner)).toEqual({ overdue: ["Bins"] });
  expect((await owner("completeTask", { id })).dueOn).toBe("2027-01-21");
});

test("today's times are listed, even of a repeat that is behind, until they are ticked", async () => {
  const { owner, agent, advanceClock } = await openInLondon();
  await capture(owner, "Pills every day at 8pm");
  const bank = await capture(owner, "Bank tomorrow at 10am");
  await owner("updateTask", { id: bank.id, sensitivity: "private" });
  await capture(owner, "Shed tomorrow");
  advanceClock(DAY_SECONDS);
  const timed = (reader = owner) => reader("listAgenda", { view: "timed" });
  const { items } = await timed();
  expect(items).toMatchObject([
    { title: "Bank", at: "2026-12-31T10:00:00.000Z" },
    { title: "Pills", at: "2026-12-31T20:00:00.000Z" },
  ]);
  expect(itemTitles(await timed(await agent("Ant")))).not.toContain("Bank");
  for (const { id, occurrence } of items) await owner("completeTask", { id, occurrence });
  expect((await timed()).items).toEqual([]);
});

test("an agent's packet has the time of the deadline", async () => {
  const { owner, agent } = await openInLondon();
  const id = await createReadyTask(owner, { dueOn: "2026-12-31", dueAt: "15:00" });
  const ant = await agent("Ant");
  expect((await ant("getPacket", { id })).identity).toMatchObject({ dueOn: "2026-12-31", dueAt: "15:00" });
});
