import { describe, expect, test } from "vitest";
import { DAY_SECONDS } from "@/lib/domain/agenda/time";
import { catchUpTitlesByGroup, createTodo, titlesByWeekday, WEEKLY_LAPSING_REPEAT } from "../support/agenda";
import { getRefusalCode, openTestApp, type TestParticipant } from "../support/test-app";

// The clock starts on Monday 1 March 2027.

const weekOf = async (owner: TestParticipant, week: string) =>
  titlesByWeekday(await owner("getWeek", { week }));

describe("one occurrence", () => {
  test("is postponed without changing the series, which can be undone", async () => {
    const { owner } = await openTestApp();
    const rent = await createTodo(owner, "Rent", {
      dueOn: "2027-03-01",
      dueAt: "09:00",
      repeat: { unit: "month" },
    });
    const moved = { dueOn: "2027-03-04", dueAt: "17:00" };
    await owner("updateTask", { ...rent, ...moved });
    await owner("undoChange", { id: owner.change });
    expect(await owner("getTask", rent)).toMatchObject({ dueOn: "2027-03-01", series: null });
    expect(await owner("updateTask", { ...rent, ...moved })).toMatchObject({
      ...moved,
      series: { dueOn: "2027-03-01" },
    });
    expect(await owner("completeTask", { ...rent, occurrence: "2027-03-01" })).toMatchObject({
      dueOn: "2027-04-01",
      dueAt: "09:00",
      series: null,
    });
  });

  test("keeps its own fields while the series changes in others", async () => {
    const { owner } = await openTestApp();
    const bins = await createTodo(owner, "Bins", { repeat: { unit: "week" } });
    await owner("updateTask", { ...bins, scope: "this", title: "Bins and glass" });
    expect(await owner("updateTask", { ...bins, priority: "P1" })).toMatchObject({ title: "Bins and glass" });
    expect(await getRefusalCode(owner("updateTask", { ...bins, scope: "this", tags: ["x"] }))).toBe(
      "invalid_input",
    );
    expect(await owner("completeTask", bins)).toMatchObject({ title: "Bins", priority: "P1" });
    expect(await weekOf(owner, "2027-W09")).toEqual({ mon: ["Bins and glass"] });
  });

  test("that is still to come is moved, skipped, or changed with all later ones", async () => {
    const { owner } = await openTestApp();
    const swim = await createTodo(owner, "Swim", { repeat: { unit: "week", weekdays: ["mon"] } });
    await owner("updateTask", { ...swim, occurrence: "2027-03-08", dueOn: "2027-03-07" });
    await owner("skipOccurrence", { ...swim, occurrence: "2027-03-15" });
    await owner("updateTask", {
      ...swim,
      occurrence: "2027-03-22",
      scope: "later",
      dueOn: "2027-03-25",
      title: "Dive",
    });
    await owner("skipOccurrence", { ...swim, occurrence: "2027-04-08", scope: "later" });
    const ending = owner.change;
    const weeks = [];
    for (const week of ["09", "10", "11", "12", "13", "14"]) weeks.push(await weekOf(owner, `2027-W${week}`));
    expect(weeks).toEqual([
      { mon: ["Swim"], sun: ["Swim"] },
      {},
      {},
      { thu: ["Dive"] },
      { thu: ["Dive"] },
      {},
    ]);
    await owner("undoChange", { id: ending });
    expect(await weekOf(owner, "2027-W14")).toEqual({ thu: ["Dive"] });

    expect(await getRefusalCode(owner("skipOccurrence", { ...swim, occurrence: "2027-03-15" }))).toBe(
      "version_conflict",
    );
    expect(
      await getRefusalCode(owner("updateTask", { ...swim, occurrence: "2027-04-01", dueOn: "2027-03-20" })),
    ).toBe("invalid_input");
    for (const dueOn of ["2027-03-07", "2027-03-25", "2027-04-01"])
      expect((await owner("completeTask", swim)).dueOn).toBe(dueOn);
  });
});

describe("a repeat with an end", () => {
  const repeat = { unit: "month", weekdays: ["fri"], positions: [1], until: "2027-04-30" };

  test.each([
    ["completeTask", "closed"],
    ["skipOccurrence", "cancelled"],
  ] as const)("after %s of its last occurrence is %s", async (name, status) => {
    const { owner } = await openTestApp();
    const club = await createTodo(owner, "Club", { repeat });
    expect((await owner(name, club)).dueOn).toBe("2027-04-02");
    expect((await owner(name, club)).status).toBe(status);
  });

  test("ends when its last occurrence lapses, and cannot end before it starts", async () => {
    const app = await openTestApp();
    const club = await createTodo(app.owner, "Club", { repeat: { ...repeat, missed: "lapse" } });
    expect(
      await getRefusalCode(app.owner("updateTask", { ...club, repeat: { ...repeat, until: "2027-03-02" } })),
    ).toBe("invalid_input");
    app.advanceClock(33 * DAY_SECONDS);
    await app.key("markSeen");
    expect((await app.key("getTask", club)).status).toBe("cancelled");
  });
});

describe("missed occurrences", () => {
  test.each([
    [{ unit: "week", missedAsOne: true }, "completeTask", "2027-03-22"],
    [{ unit: "day", missedAsOne: true }, "completeTask", "2027-03-18"],
    [{ unit: "day", missedAsOne: true }, "skipOccurrence", "2027-03-17"],
    [{ unit: "week", missed: "carry" }, "completeTask", "2027-03-08"],
  ] as const)("of %j are one item, and %s moves it to %s", async (repeat, name, next) => {
    const app = await openTestApp();
    const task = await createTodo(app.owner, "Water", { repeat });
    app.advanceClock(16 * DAY_SECONDS);
    await app.owner("markSeen");
    expect(await catchUpTitlesByGroup(app.owner)).toEqual({ overdue: ["Water"] });
    expect((await app.owner(name, task)).dueOn).toBe(next);
  });

  test.each([true, false])(
    "are ticked or postponed late without using up the next (tidied: %s)",
    async (isTidied) => {
      const app = await openTestApp();
      const { owner } = app;
      const bins = await createTodo(owner, "Bins", { repeat: WEEKLY_LAPSING_REPEAT });
      const post = await createTodo(owner, "Post", { repeat: WEEKLY_LAPSING_REPEAT });
      app.advanceClock(DAY_SECONDS);
      if (isTidied) await owner("markSeen");
      expect(await owner("completeTask", { ...bins, occurrence: "2027-03-08" })).toMatchObject({
        dueOn: "2027-03-08",
        lastDoneOn: "2027-03-02",
      });
      await owner("updateTask", { ...post, dueOn: "2027-03-03" });
      expect((await owner("completeTask", post)).dueOn).toBe("2027-03-08");
    },
  );
});

test("every tick shows in the week and in the frozen week, unless it was undone", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const task = await createTodo(owner, "Run", { repeat: { unit: "day", from: "completion", every: 9 } });
  await owner("markSeen");
  for (let day = 0; day < 4; day++) {
    await owner("completeTask", task);
    if (day === 2) await owner("undoChange", { id: owner.change });
    app.advanceClock(DAY_SECONDS);
  }
  const ticks = { mon: ["Run"], tue: ["Run"], thu: ["Run"] };
  expect(await weekOf(owner, "2027-W09")).toEqual(ticks);
  app.advanceClock(4 * DAY_SECONDS);
  await owner("completeTask", task);
  await owner("markSeen");
  const frozen = await owner("getWeek", { week: "2027-W09" });
  expect([frozen.frozenAt, titlesByWeekday(frozen)]).toEqual([expect.any(String), ticks]);
});

test("a to-do that is put aside is not overdue until it comes back with its deadline", async () => {
  const { owner } = await openTestApp();
  const shed = await createTodo(owner, "Shed", { dueOn: "2027-02-01" });
  await owner("putAside");
  expect(await catchUpTitlesByGroup(owner)).toEqual({});
  expect((await owner("updateTask", { ...shed, someday: false })).dueOn).toBe("2027-02-01");
  expect(await catchUpTitlesByGroup(owner)).toEqual({ overdue: ["Shed"] });
});

describe("a time of day", () => {
  test("needs a day, and orders the day", async () => {
    const { owner } = await openTestApp();
    const dueOn = "2027-03-01";
    expect(await getRefusalCode(createTodo(owner, "Call", { dueAt: "10:00" }))).toBe("invalid_input");
    await createTodo(owner, "Any time", { dueOn, priority: "P0" });
    const late = await createTodo(owner, "Late", { dueOn, dueAt: "17:00" });
    await createTodo(owner, "Early", { dueOn, dueAt: "08:00" });
    await owner("addAppointment", { title: "Noon", on: dueOn, at: "12:00" });
    const order = ["Early", "Noon", "Late", "Any time"];
    expect([await catchUpTitlesByGroup(owner), await weekOf(owner, dueOn)]).toEqual([
      { today: order },
      { mon: order },
    ]);
    expect((await owner("updateTask", { ...late, dueOn: null })).dueAt).toBeNull();
  });

  test("nudges for each occurrence by the owner's clock, even in quiet hours, and again when it is moved", async () => {
    const app = await openTestApp({ now: "2027-03-27T06:00:00.000Z" });
    const { owner } = app;
    await owner("updateSettings", {
      timeZone: "Europe/London",
      nudgeKinds: ["time"],
      quietHours: { from: "22:00", to: "09:00" },
      adapters: { desktop: { live: false } },
    });
    const pills = await createTodo(owner, "Pills", {
      dueAt: "07:00",
      repeat: { unit: "day", missedAsOne: true },
    });
    const keysAfter = async (minutes: number) => {
      app.advanceClock(minutes * 60);
      const { items } = await owner("runNudges", { dryRun: true });
      for (const { reason } of items) expect(reason).toContain("would be sent");
      return items.map(({ key }: { key: string }) => key);
    };
    expect(await keysAfter(59)).toEqual([]);
    const first = await keysAfter(1);
    expect(await keysAfter(1)).toEqual(first);
    await owner("updateTask", { ...pills, scope: "this", dueAt: "07:30" });
    expect(await keysAfter(0)).toEqual([]);
    const moved = await keysAfter(29);
    // The clocks go forward overnight, so 07:00 comes after 22 and a half hours.
    expect(await keysAfter(22 * 60 + 29)).toEqual([]);
    expect(new Set([...first, ...moved, ...(await keysAfter(1))]).size).toBe(3);
  });
});
