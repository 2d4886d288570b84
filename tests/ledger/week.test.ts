import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { DAY_SECONDS } from "@/lib/domain/agenda/time";
import { titlesByWeekday, catchUpTitlesByGroup, WEEKLY_LAPSING_REPEAT, createTodo } from "../support/agenda";
import { openTestApp, getRefusalCode } from "../support/test-app";

const FIRST = { week: "2027-W09" };

test("a week is filled from everything dated, with a repeat's later turns marked", async () => {
  const { owner } = await openTestApp({
    notes: { "Ada.md": "---\nbirthday: 03-07\n---\n- [ ] Post 📅 2027-03-06" },
  });
  await createTodo(owner, "Letter", { plannedOn: "2027-03-02", dueOn: "2027-03-05" });
  await createTodo(owner, "Gym", { repeat: { unit: "week", weekdays: ["mon", "thu"] } });
  await createTodo(owner, "Water", { dueOn: "2027-03-03", repeat: { unit: "day", from: "completion" } });
  await owner("completeTask", await createTodo(owner, "Swept", { plannedOn: "2027-03-04" }));
  const week = await owner("getWeek", { week: "2027-03-07" });
  expect(week).toMatchObject({
    ...FIRST,
    from: "2027-03-01",
    previous: "2027-W08",
    capacity: null,
    frozenAt: null,
  });
  expect(titlesByWeekday(week)).toEqual({
    mon: ["Gym", "Swept"],
    tue: ["Letter"],
    wed: ["Water"],
    thu: ["Gym"],
    fri: ["Letter"],
    sat: ["Post"],
    sun: ["Ada"],
  });
  expect([week.days[0].items[0].projected, week.days[3].items[0].projected]).toEqual([undefined, true]);
});

test("the first look of a later week keeps the last visited one as it was before tidying", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const letter = await createTodo(owner, "Letter", { plannedOn: "2027-03-03" });
  await createTodo(owner, "Bins", { dueOn: "2027-03-02", repeat: WEEKLY_LAPSING_REPEAT });
  await owner("planWeek", { week: "current", focus: "Post" });
  await owner("markSeen");
  app.advanceClock(21 * DAY_SECONDS);
  expect((await owner("getWeek", FIRST)).frozenAt).toBeNull();
  await owner("markSeen");
  await owner("updateTask", { ...letter, title: "Parcel" });

  const kept = await owner("getWeek", FIRST);
  expect([kept.frozenAt, kept.focus, titlesByWeekday(kept)]).toEqual([
    app.now(),
    "Post",
    { tue: ["Bins"], wed: ["Letter"] },
  ]);
  expect(app.sqlite().prepare("select id from weeks").pluck().all()).toEqual([FIRST.week]);
  expect(await getRefusalCode(owner("planWeek", { ...FIRST, focus: "Other" }))).toBe("illegal_transition");
  expect((await (await app.agent("Op", "operator"))("getWeek", FIRST)).frozenAt).toBeNull();
});

test("a week ends at the owner's midnight", async () => {
  const app = await openTestApp({ now: "2027-03-07T10:59:00.000Z" });
  await app.owner("updateSettings", { timeZone: "Pacific/Auckland" });
  for (const frozen of [false, true]) {
    await app.owner("markSeen");
    expect((await app.owner("getWeek", FIRST)).frozenAt !== null).toBe(frozen);
    app.advanceClock(60);
  }
});

test("its note in the vault holds nothing restricted, and nothing that looks like work", async () => {
  const secret =
    "---\nsensitivity: restricted\nbirthday: 03-04\n---\n- [ ] Secret line 📅 2027-03-09\n- [ ] Secret 📅 2027-03-03";
  const app = await openTestApp({ notes: { "Secret.md": secret } });
  const { owner } = app;
  await owner("updateSettings", { weeksToVault: true });
  await createTodo(owner, "[ ] Post [[it]] 📅 2027-03-08", { plannedOn: "2027-03-02" });
  await createTodo(owner, "Secret task", { plannedOn: "2027-03-02", sensitivity: "restricted" });
  await owner("addAppointment", { title: "Secret visit", on: "2027-03-02", sensitivity: "restricted" });
  await owner("markSeen");
  app.advanceClock(7 * DAY_SECONDS);
  await owner("markSeen");
  await app.waitForIndex();

  const note = await owner("getNote", { path: "Weeks/2027/2027-W09.md" });
  expect(note).toMatchObject({
    taskLines: [],
    links: [],
    body: expect.stringContaining("## Tue 2 Mar 2027"),
  });
  expect(readFileSync(path.join(app.vault, note.path), "utf8")).not.toContain("Secret");
  expect((await catchUpTitlesByGroup(owner)).today).toBeUndefined();
  expect(Object.values(titlesByWeekday(await owner("getWeek", FIRST))).flat()).toHaveLength(5);
});

test.each([{ weekPlans: false, weeksToVault: true }, { weekPlans: true }])(
  "with %j no note is written",
  async (settings) => {
    const app = await openTestApp({ notes: { "Note.md": "" } });
    const { owner } = app;
    await owner("planWeek", { week: "current", focus: "Post" });
    await owner("updateSettings", settings);
    await owner("markSeen");
    app.advanceClock(7 * DAY_SECONDS);
    await owner("markSeen");
    await app.waitForIndex();
    expect(readdirSync(app.vault)).toEqual(["Note.md"]);
    expect(await owner("getWeek", FIRST)).toMatchObject(
      settings.weekPlans ? { focus: "Post", frozenAt: app.now() } : { focus: "", frozenAt: null },
    );
    expect(await getRefusalCode(owner("planWeek", { ...FIRST, focus: "Other" }))).toBe("illegal_transition");
  },
);

test("capacity adds up the same under any filter, and turning it off keeps its data", async () => {
  const { owner } = await openTestApp();
  await owner("updateSettings", { capacity: true, freeHours: { mon: 10, tue: 10 } });
  const repeat = { unit: "week", weekdays: ["mon", "tue"] };
  await owner("addAppointment", { title: "Work", kind: "commitment", repeat, at: "09:00", endsAt: "13:00" });
  await owner("addAppointment", { title: "Lunch", on: "2027-03-01", at: "12:30", minutes: 60 });
  const { id: caseId } = await owner("createCase", { title: "Book" });
  await createTodo(owner, "Budgeted", { caseId, plannedOn: "2027-03-02", estimateMinutes: 500 });
  await createTodo(owner, "Counted once", {
    plannedOn: "2027-03-02",
    dueOn: "2027-03-05",
    estimateMinutes: 30,
  });
  await createTodo(owner, "Counted twice", { repeat, estimateMinutes: 10 });
  await createTodo(owner, "Next week", { plannedOn: "2027-03-08", estimateMinutes: 500 });
  await owner("planWeek", { week: "current", budgets: [{ caseId: "C-1", minutes: 120 }] });
  await owner("trackTime", { minutes: 25, caseId });
  await owner("trackTime", { minutes: 500, on: "2027-02-28" });
  await owner("removeTimeEntry", { id: (await owner("trackTime", { minutes: 500 })).id });

  await owner("updateSettings", { capacity: false });
  expect(await owner("getWeek", FIRST)).toMatchObject({ capacity: null, timeEntries: [] });
  await owner("updateSettings", { capacity: true });
  for (const domain of [undefined, "life"])
    expect((await owner("getWeek", { ...FIRST, domain })).capacity).toEqual({
      free: 690,
      planned: 170,
      tracked: 25,
    });
});
