import { describe, expect, test } from "vitest";
import { DAY_SECONDS } from "@/lib/domain/agenda/time";
import { catchUpTitlesByGroup, itemTitles, titlesByWeekday } from "../support/agenda";
import { openAppWithPeople, undoLastBatch } from "../support/intake";
import { getRefusalCode, openTestApp, type TestParticipant } from "../support/test-app";

// Today is Monday 1 March 2027. Both kinds of series are on its Tuesdays, from 10:00 to 11:00.

const WEEKLY = "DTSTART:20270302T100000Z\nRRULE:FREQ=WEEKLY";
const CHOIR = { title: "Choir", on: "2027-03-02", at: "10:00", minutes: 60, repeat: { unit: "week" } };
const UNCHANGED = ["03-02 10:00", "03-09 10:00", "03-16 10:00", "03-23 10:00"];

const copy = (event = {}, item = {}) => ({
  item: {
    channel: "calendar",
    externalId: "choir",
    title: "Choir",
    ...item,
    event: {
      uid: "choir",
      start: "2027-03-02T10:00:00Z",
      end: "2027-03-02T11:00:00Z",
      recurrence: WEEKLY,
      ...event,
    },
  },
});
const ownCopy = (day: string, event = {}) =>
  copy(
    {
      recurrence: undefined,
      recurrenceId: `${day}T10:00:00Z`,
      start: `${day}T10:00:00Z`,
      end: undefined,
      ...event,
    },
    { externalId: `choir ${day}` },
  );
const list = async (owner: TestParticipant, to = "2027-03-28") =>
  (await owner("listAppointments", { to })).items;
const shown = async (owner: TestParticipant) =>
  (await list(owner)).map(({ start, title }: any) =>
    `${start.slice(5, 10)} ${start.slice(11, 16)} ${title === "Choir" ? "" : title}`.trim(),
  );

async function openSeries(source: string, fields = {}) {
  const app = await openAppWithPeople();
  const { owner } = app;
  if (source === "Docket") await owner("addAppointment", { ...CHOIR, ...fields });
  else await owner("fileItem", copy());
  const [{ id }] = await list(owner);
  const edit = (day: string, change: object) =>
    owner("updateAppointment", { id, occurrence: `2027-${day}`, ...change });
  return { app, owner, id, edit };
}

describe.each(["Docket", "a calendar"])("a series from %s", (source) => {
  test.each([
    [{ state: "cancelled" }, ["03-02 10:00", "03-16 10:00", "03-23 10:00"]],
    [{ on: "2027-03-25", at: "18:00" }, ["03-02 10:00", "03-16 10:00", "03-23 10:00", "03-25 18:00"]],
    [{ title: "Concert" }, UNCHANGED.with(1, "03-09 10:00 Concert")],
    [{ at: null }, UNCHANGED.with(1, "03-09")],
    [{ scope: "later", state: "cancelled" }, ["03-02 10:00"]],
    [
      { scope: "later", on: "2027-03-08", title: "Band" },
      ["03-02 10:00", "03-08 10:00 Band", "03-15 10:00 Band", "03-22 10:00 Band"],
    ],
    [{ scope: "later", repeat: { every: 2, unit: "week" } }, UNCHANGED.toSpliced(2, 1)],
    [
      { scope: "all", on: "2027-03-11", at: "09:00" },
      ["03-04 09:00", "03-11 09:00", "03-18 09:00", "03-25 09:00"],
    ],
    [{ scope: "all", state: "cancelled" }, []],
  ])("takes %j on its second occurrence, and undoes it", async (change, expected) => {
    const { owner, edit } = await openSeries(source);
    await edit("03-09", change);
    const made = { id: owner.change };
    expect(await shown(owner)).toEqual(expected);
    await owner("undoChange", made);
    expect(await shown(owner)).toEqual(UNCHANGED);
  });

  test("shows a moved occurrence alike everywhere, under its first name", async () => {
    const { owner, id, edit } = await openSeries(source);
    await owner("updateSettings", { capacity: true, freeHours: { wed: 8 } });
    await owner("updateAppointment", { id, exported: true });
    const change = { on: "2027-03-03", minutes: 120, title: "Concert", place: "Abbey", people: ["Ada"] };
    expect(await edit("03-23", change)).toMatchObject({ ...change, at: "10:00", occurrence: "2027-03-23" });

    const week = await owner("getWeek", { week: "current" });
    expect([titlesByWeekday(week), week.capacity.free]).toEqual([{ tue: ["Choir"], wed: ["Concert"] }, 360]);
    expect((await owner("getBriefing")).days[2].items).toMatchObject([
      { occurrence: "2027-03-23", detail: "10:00–12:00, Abbey" },
    ]);
    expect((await catchUpTitlesByGroup(owner, { on: "2027-03-03" })).today).toEqual(["Concert"]);
    const events = (await (await owner("exportCalendar")).text()).split("BEGIN:VEVENT");
    expect(events.filter((one: string) => one.includes("-2027-03-23@"))).toEqual([
      expect.stringMatching(/^(?=.*DTSTART:20270303T100000Z)(?=.*SUMMARY:Concert)/s),
    ]);
  });

  test("has its preparation follow the next occurrence, and no other", async () => {
    const { owner, id, edit } = await openSeries(source);
    const task = { id: (await owner("addPreparation", { id })).id };
    await owner("updateTask", { ...task, dueOn: "2027-03-01" });
    const seen = [];
    for (const [day, change] of [
      ["03-23", { state: "cancelled" }],
      ["03-02", { state: "cancelled" }],
      ["03-09", { scope: "later", on: "2027-03-10" }],
    ] as const) {
      await edit(day, change);
      seen.push((await owner("getTask", task)).dueOn);
    }
    expect(seen).toEqual(["2027-03-01", "2027-03-09", "2027-03-10"]);
    const [{ id: holder, occurrence }] = await list(owner);
    await owner("updateAppointment", { id: holder, occurrence, scope: "later", state: "cancelled" });
    expect((await owner("getTask", task)).status).toBe("cancelled");
  });

  test("is archived only once its last occurrence has passed, wherever that went", async () => {
    const { app, owner, edit } = await openSeries(source);
    await edit("03-09", { scope: "later", state: "cancelled" });
    await edit("03-02", { on: "2027-03-12" });
    app.advanceClock(10 * DAY_SECONDS);
    expect([await shown(owner), (await owner("archivePassed")).count]).toEqual([["03-12 10:00"], 0]);
    app.advanceClock(2 * DAY_SECONDS);
    expect(itemTitles(await owner("listAgenda", { view: "passed" }))).toEqual(["Choir"]);
  });

  test("puts a skipped occurrence back, and refuses what does not fit one occurrence", async () => {
    const { owner, id, edit } = await openSeries(source);
    expect((await edit("03-09", { state: "cancelled" })).skipped).toEqual(["2027-03-09"]);
    const refused = [
      await getRefusalCode(edit("03-09", { at: "12:00" })),
      await getRefusalCode(edit("03-10", { at: "12:00" })),
      await getRefusalCode(edit("03-16", { sensitivity: "normal" })),
      await getRefusalCode(edit("03-16", { repeat: null })),
      await getRefusalCode(owner("updateAppointment", { id, scope: "this", state: "cancelled" })),
    ];
    expect(refused).toEqual([
      "version_conflict",
      "version_conflict",
      "invalid_input",
      "invalid_input",
      "invalid_input",
    ]);
    await edit("03-09", { state: "planned" });
    expect(await shown(owner)).toEqual(UNCHANGED);
  });
});

test("erasing a text reaches what an occurrence has of its own", async () => {
  const { owner, edit } = await openSeries("Docket");
  await edit("03-09", { title: "Code zebra99", place: "zebra99", people: ["zebra99"] });
  expect((await owner("eraseText", { text: "zebra99" })).remaining).toEqual([]);
  expect((await list(owner))[1]).toMatchObject({
    title: "Code [erased]",
    place: "[erased]",
    people: ["[erased]"],
  });
});

test("a meeting is matched to the occurrence that was moved to its day", async () => {
  const { owner, id, edit } = await openSeries("Docket");
  const { id: caseId } = await owner("createCase", { title: "Singing" });
  await owner("updateAppointment", { id, caseId });
  await edit("03-09", { on: "2027-03-01", at: "06:00", title: "Audition" });
  const item = {
    channel: "meeting",
    title: "Audition",
    occurredAt: "2027-03-01T01:00:00Z",
    text: "Ada: Well sung.",
  };
  expect((await owner("fileItem", { item })).caseId).toBe(caseId);
});

test("the later part of a split series is as sensitive as the first, and keeps its exceptions", async () => {
  const { owner, edit } = await openSeries("Docket", { sensitivity: "restricted" });
  await edit("03-16", { state: "cancelled" });
  expect(await edit("03-09", { scope: "later", at: "12:00" })).toMatchObject({ sensitivity: "restricted" });
  expect(await shown(owner)).toEqual(["03-02 10:00", "03-09 12:00", "03-23 12:00"]);
});

test.each([
  [{ unit: "week", weekdays: ["mon", "thu"] }, "03-11", "03-12", ["03-01", "03-05", "03-08", "03-12"]],
  [{ unit: "week", weekdays: ["mon", "thu"] }, "03-01", "03-05", ["03-04", "03-05", "03-11", "03-12"]],
  [{ every: 2, unit: "week" }, "03-15", "03-22", ["03-08", "03-22", "04-05", "04-19"]],
  [{ unit: "month", monthDay: 31 }, "04-30", "04-28", ["03-28", "04-28", "05-28", "06-28"]],
  [{ unit: "month", monthDays: [1, 15] }, "04-15", "04-20", ["03-01", "03-20", "04-01", "04-20"]],
  [
    { unit: "month", weekdays: ["fri"], positions: [1] },
    "04-02",
    "04-13",
    ["03-09", "04-13", "05-11", "06-08"],
  ],
  [
    { unit: "month", weekdays: ["fri"], positions: [-1] },
    "04-30",
    "04-29",
    ["03-25", "04-29", "05-27", "06-24"],
  ],
])("moving all of %j from %s to %s keeps its rhythm", async (repeat, from, to, expected) => {
  const { owner } = await openTestApp();
  const { id } = await owner("addAppointment", { title: "Club", repeat });
  await owner("updateAppointment", { id, occurrence: `2027-${from}`, scope: "all", on: `2027-${to}` });
  expect((await list(owner, "2027-06-30")).slice(0, 4).map(({ on }: any) => on.slice(5))).toEqual(expected);
});

test("a repeat's until is the appointment's last day", async () => {
  const { owner } = await openTestApp();
  const repeat = { unit: "week", until: "2027-03-09" };
  const added = await owner("addAppointment", { ...CHOIR, repeat });
  expect([added.lastOn, added.repeat]).toEqual(["2027-03-09", { every: 1, unit: "week" }]);
  await owner("updateAppointment", { id: added.id, lastOn: "2027-03-16" });
  expect(await shown(owner)).toEqual(UNCHANGED.slice(0, 3));
  expect(await getRefusalCode(owner("addAppointment", { ...CHOIR, repeat, lastOn: "2027-04-01" }))).toBe(
    "invalid_input",
  );
});

describe("a later copy of a calendar's series", () => {
  const steps = async (owner: TestParticipant, item: object) => {
    await owner("fileItem", item);
    return JSON.stringify((await owner("listBatches")).items[0].steps);
  };

  test("keeps the owner's changes, and brings its own", async () => {
    const { owner, edit } = await openSeries("a calendar");
    await edit("03-09", { on: "2027-03-10" });
    await edit("03-02", { scope: "all", title: "Singing", at: "09:00" });
    const recurrence = `${WEEKLY}\nEXDATE:20270316T100000Z`;
    expect(await steps(owner, copy({ sequence: 1, place: "Abbey", recurrence }))).not.toContain("Replaced");
    expect(await shown(owner)).toEqual(["03-02 09:00 Singing", "03-10 09:00 Singing", "03-23 09:00 Singing"]);
    expect((await list(owner))[0].place).toBe("Abbey");
  });

  test("does not bring back a series that the owner cancelled", async () => {
    const { owner, edit } = await openSeries("a calendar");
    await edit("03-02", { scope: "all", state: "cancelled" });
    await owner("fileItem", copy({ sequence: 1, place: "Abbey" }));
    expect(await shown(owner)).toEqual([]);
  });

  test("says which change it replaces, and undoing it brings that back", async () => {
    const { app, owner, edit } = await openSeries("a calendar");
    await edit("03-09", { at: "18:00" });
    const wednesdays = {
      start: "2027-03-03T10:00:00Z",
      end: undefined,
      recurrence: WEEKLY.replace("0302", "0303"),
    };
    expect(await steps(owner, copy({ sequence: 1, ...wednesdays }))).toContain(
      "its occurrence of 2027-03-09",
    );
    await undoLastBatch(app);
    expect(await shown(owner)).toEqual(UNCHANGED.with(1, "03-09 18:00"));
  });

  test("that sends an occurrence on its own leaves it as the owner had it", async () => {
    const { owner, edit } = await openSeries("a calendar");
    await edit("03-09", { at: "18:00", title: "Concert" });
    await edit("03-16", { state: "cancelled" });
    for (const day of ["09", "16", "23"])
      await owner("fileItem", ownCopy(`2027-03-${day}`, { place: "Abbey" }));
    expect(await shown(owner)).toEqual(["03-02 10:00", "03-09 18:00 Concert", "03-23 10:00"]);
    await edit("03-02", { scope: "later", title: "Band" });
    expect(await shown(owner)).toEqual(["03-02 10:00 Band", "03-09 18:00 Band", "03-23 10:00 Band"]);
    await owner("fileItem", ownCopy("2027-03-02"));
    expect((await shown(owner))[0]).toBe("03-02 10:00 Band");
  });
});
