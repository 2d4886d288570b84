import { expect, onTestFinished, test, vi } from "vitest";
import { DAY_SECONDS } from "@/lib/domain/agenda/time";
import { read } from "../intake/samples";
import { titlesByWeekday, catchUpTitlesByGroup, itemTitles } from "../support/agenda";
import { openTestApp, type TestParticipant, getRefusalCode } from "../support/test-app";

const add = async (owner: TestParticipant, fields: object) => ({
  id: (await owner("addAppointment", { title: "Visit", ...fields })).id,
});
const times = async (owner: TestParticipant, input = {}) =>
  (await owner("listAppointments", input)).items.map(({ start, end }: any) => [start, end]);

test("an appointment is in the catch-up on its days alone, and a commitment only in the week", async () => {
  const { owner } = await openTestApp();
  await add(owner, { title: "Dentist", on: "2027-03-02", at: "09:30", minutes: 45, place: "Mill Lane" });
  await add(owner, { title: "Fair", on: "2027-03-02", lastOn: "2027-03-03" });
  await add(owner, {
    title: "Work",
    kind: "commitment",
    repeat: { unit: "week", weekdays: ["tue", "thu"] },
    lastOn: "2027-03-09",
  });

  expect((await owner("getCatchUp", { on: "2027-03-02" })).groups).toMatchObject([
    { key: "today", items: [{ detail: "All day" }, { detail: "09:30–10:15, Mill Lane" }] },
  ]);
  expect(
    await Promise.all(
      ["01", "03", "04"].map((date) => catchUpTitlesByGroup(owner, { on: `2027-03-${date}` })),
    ),
  ).toEqual([{}, { today: ["Fair"] }, {}]);
  expect(titlesByWeekday(await owner("getWeek", { week: "current" }))).toEqual({
    tue: ["Fair", "Work", "Dentist"],
    wed: ["Fair"],
    thu: ["Work"],
  });
  expect(titlesByWeekday(await owner("getWeek", { week: "2027-W10" }))).toEqual({ tue: ["Work"] });
});

test("a series keeps its hours when the clocks change, through the night too", async () => {
  const { owner } = await openTestApp();
  await owner("updateSettings", { timeZone: "America/Chicago" });
  await add(owner, { on: "2027-03-06", at: "22:00", endsAt: "06:00", repeat: { unit: "week" } });
  expect(await times(owner, { from: "2027-03-07", to: "2027-03-20" })).toEqual([
    ["2027-03-07T04:00:00.000Z", "2027-03-07T12:00:00.000Z"],
    ["2027-03-14T04:00:00.000Z", "2027-03-14T11:00:00.000Z"],
    ["2027-03-21T03:00:00.000Z", "2027-03-21T11:00:00.000Z"],
  ]);
});

test("a stay ends on its last day, and a long occurrence is found from its third", async () => {
  const { owner } = await openTestApp();
  await add(owner, { on: "2027-03-01", lastOn: "2027-03-03", at: "15:00", endsAt: "11:00" });
  expect(await times(owner)).toEqual([["2027-03-01T15:00:00.000Z", "2027-03-03T11:00:00.000Z"]]);
  await add(owner, {
    title: "On call",
    on: "2027-03-05",
    at: "17:00",
    minutes: 64 * 60,
    repeat: { unit: "week" },
  });
  expect(await catchUpTitlesByGroup(owner, { on: "2027-03-08" })).toEqual({ today: ["On call"] });
});

test("a series that stops repeating does not become one long appointment", async () => {
  const { owner } = await openTestApp();
  const visit = await add(owner, { on: "2027-03-02", lastOn: "2027-06-01", repeat: { unit: "week" } });
  await owner("updateAppointment", { ...visit, repeat: null });
  expect(await times(owner)).toEqual([["2027-03-02", "2027-03-03"]]);
});

test("its preparation is made once, and follows it when it is moved, cancelled or undone", async () => {
  const { owner } = await openTestApp();
  const visit = await add(owner, { on: "2027-03-04" });
  const { id } = await owner("addPreparation", visit);
  expect(await owner("addPreparation", visit)).toMatchObject({ id, dueOn: "2027-03-04" });
  await owner("updateAppointment", { ...visit, on: "2027-03-09" });
  await owner("updateAppointment", { ...visit, state: "cancelled" });
  const cancelling = { id: owner.change };
  expect([await times(owner), (await owner("getTask", { id })).status]).toEqual([[], "cancelled"]);
  expect(await getRefusalCode(owner("addPreparation", visit))).toBe("illegal_transition");
  await owner("undoChange", cancelling);
  expect(await owner("getTask", { id })).toMatchObject({ status: "ready", dueOn: "2027-03-09" });
  expect(await times(owner)).toEqual([["2027-03-09", "2027-03-10"]]);
});

test("a rare series can be prepared for, and so can one without end in sight", async () => {
  const { owner } = await openTestApp();
  const rare = await add(owner, { on: "2026-06-01", repeat: { every: 5, unit: "year" } });
  const long = await add(owner, { at: "09:00", lastOn: "2999-12-31", repeat: { unit: "day" } });
  expect([await owner("addPreparation", rare), await owner("addPreparation", long)]).toMatchObject([
    { dueOn: "2031-06-01" },
    { dueOn: "2027-03-01" },
  ]);
});

test("adding one can be undone", async () => {
  const { owner } = await openTestApp();
  const visit = await add(owner, { on: "2027-03-04" });
  await owner("undoChange", { id: owner.change });
  expect([await times(owner), await getRefusalCode(owner("getAppointment", visit))]).toEqual([
    [],
    "not_found",
  ]);
});

test("only what has passed is archived, and it is on again once it has days to come", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const course = await add(owner, { title: "Course", lastOn: "2027-03-02", repeat: { unit: "day" } });
  await add(owner, { on: "2027-03-03" });
  expect(await getRefusalCode(owner("updateAppointment", { ...course, state: "archived" }))).toBe(
    "invalid_input",
  );
  app.advanceClock(2 * DAY_SECONDS);
  expect(itemTitles(await owner("listAgenda", { view: "passed" }))).toEqual(["Course"]);
  expect((await owner("archivePassed")).count).toBe(1);
  expect(await owner("archivePassed")).toEqual({ count: 0, batchId: null });
  expect((await owner("updateAppointment", { ...course, lastOn: "2027-03-20" })).state).toBe("planned");
});

test.each(["America/Adak", "Pacific/Chatham"])(
  "under TZ=%s the marked ones are exported, and read back as they were",
  async (zone) => {
    vi.stubEnv("TZ", zone);
    onTestFinished(() => void vi.unstubAllEnvs());
    const app = await openTestApp();
    const { owner } = app;
    await owner("updateSettings", { timeZone: "Europe/London" });
    const title = `Tea, cake; 桂林 \\ ${"and more ".repeat(12)}END:VEVENT`;
    await add(owner, {
      title,
      on: "2027-03-22",
      lastOn: "2027-03-29",
      at: "09:00",
      minutes: 30,
      repeat: { unit: "week" },
      place: "Shop, upstairs",
      people: ["Ada"],
      exported: true,
    });
    await add(owner, { title: "Wedding", on: "2028-09-02", lastOn: "2028-09-03", exported: true });
    await add(owner, { title: "Unmarked", on: "2027-03-02" });
    const file = await (await owner("exportCalendar")).text();

    const items = await read("docket.ics", file);
    expect(items).toMatchObject([
      { title: "Wedding", event: { start: "2028-09-02", end: "2028-09-04" } },
      {
        title,
        text: "With Ada",
        event: {
          start: "2027-03-22T09:00:00.000Z",
          end: "2027-03-22T09:30:00.000Z",
          place: "Shop, upstairs",
        },
      },
      { title, event: { start: "2027-03-29T08:00:00.000Z" } },
    ]);

    // They come back through the owner's calendar.
    await owner("fileItems", { items });
    expect((await owner("listAppointments", { from: "2027-03-20" })).total).toBe(2);
    app.advanceClock(29 * DAY_SECONDS);
    expect(itemTitles(await owner("listAgenda", { view: "passed" }))).toEqual([title, "Unmarked"]);
  },
);
