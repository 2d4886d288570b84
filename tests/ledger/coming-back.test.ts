import { expect, test } from "vitest";
import { DAY_SECONDS } from "@/lib/domain/agenda/time";
import { catchUpTitlesByGroup, WEEKLY_LAPSING_REPEAT, itemTitles, createTodo } from "../support/agenda";
import { openTestApp, getRefusalCode } from "../support/test-app";
import { expectLedgerInvariants } from "../support/invariants";
import { createReadyTask } from "../support/work";

/** One of each thing that a break leaves behind. */
async function afterDays(days: number) {
  const app = await openTestApp();
  const { owner } = app;
  const dueOn = "2027-03-02";
  const made = {
    bins: await createTodo(owner, "Bins", { dueOn, repeat: WEEKLY_LAPSING_REPEAT }),
    letter: await createTodo(owner, "Letter", { dueOn, plannedOn: dueOn }),
    rent: await createTodo(owner, "Rent", { dueOn, repeat: { unit: "month" } }),
    tax: await createTodo(owner, "Tax", { dueOn, dueKind: "hard" }),
    book: await createTodo(owner, "Book", { dueOn, owedTo: "Ada" }),
    leak: await createTodo(owner, "Leak", { dueOn, priority: "P1" }),
    visit: { id: (await owner("addAppointment", { title: "Visit", on: dueOn })).id },
  };
  await owner("markSeen");
  app.advanceClock(days * DAY_SECONDS);
  const state = async () => [
    (await owner("getAppointment", made.visit)).state,
    (await owner("getTask", made.bins)).dueOn,
    (await owner("getTask", made.letter)).plannedOn,
  ];
  return { app, owner, state, ...made };
}
const UNTIDIED = ["planned", "2027-03-02", "2027-03-02"];

test("after three weeks the owner gets two numbers, and one batch tidies without touching a deadline", async () => {
  const { app, owner, state } = await afterDays(21);
  const before = await owner("getCatchUp");
  expect(before).toMatchObject({ mode: "return", needs: { now: 4, later: 2 } });
  expect(before.groups[0].items.filter(({ urgent }: any) => !urgent)).toMatchObject([{ title: "Letter" }]);
  expect(await state()).toEqual(UNTIDIED);

  const { tidied } = await owner("markSeen");
  expect(await state()).toEqual(["unconfirmed", "2027-03-23", null]);
  // Tidying edits a to-do, so its version moves on.
  const groups = JSON.parse(
    JSON.stringify(before.groups, (key, value) => (key === "version" ? undefined : value)),
  );
  expect(await owner("getCatchUp")).toMatchObject({ mode: "normal", groups });
  expect((await owner("listBatches")).items).toMatchObject([
    { id: tidied.batchId, kind: "tidy", steps: { length: 3 } },
  ]);
  expect((await owner("markSeen")).tidied).toBeNull();
  expectLedgerInvariants(app.sqlite());
});

test("on an ordinary day appointments are left alone, and nobody else's look tidies", async () => {
  const { app, owner, state } = await afterDays(6);
  for (const other of [await app.agent("Op", "operator"), await app.person("Pat", "operator")])
    expect((await other("markSeen")).tidied).toBeNull();
  expect([(await owner("getCatchUp")).mode, await state()]).toEqual(["normal", UNTIDIED]);
  await owner("markSeen");
  expect(await state()).toEqual(["planned", "2027-03-09", null]);
});

test("one undo takes it all back, and it is not tidied again", async () => {
  const { app, owner, state } = await afterDays(21);
  const batch = { id: (await owner("markSeen")).tidied.batchId };
  await owner("undoBatch", batch);
  app.advanceClock(8 * DAY_SECONDS);
  expect([(await owner("markSeen")).tidied, await state()]).toEqual([null, UNTIDIED]);
  expect((await catchUpTitlesByGroup(owner)).today).toEqual(["Bins"]);
  expect(await getRefusalCode(owner("undoBatch", batch))).toBe("illegal_transition");
});

test("an undo leaves what has moved on since, and takes back the rest", async () => {
  const { owner, state, bins } = await afterDays(21);
  const { tidied } = await owner("markSeen");
  await owner("completeTask", bins);
  await owner("undoBatch", { id: tidied.batchId });
  // The late tick was for the missed week, so the coming one is still due.
  expect(await state()).toEqual(["planned", "2027-03-23", "2027-03-02"]);
});

test("an eleventh overdue item is a return too, and so is the seventh day", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const mode = async () => (await owner("getCatchUp", { limit: 1 })).mode;
  await owner("markSeen");
  app.advanceClock(7 * DAY_SECONDS - 1);
  expect(await mode()).toBe("normal");
  app.advanceClock(1);
  expect(await mode()).toBe("return");
  await owner("markSeen");
  for (let n = 1; n <= 11; n++) {
    await createTodo(owner, `Late ${n}`, { dueOn: "2027-03-01" });
    expect(await mode()).toBe(n > 10 ? "return" : "normal");
  }
});

test("putting aside takes only to-dos that can wait, and can be undone, ended by a day, or cancelled", async () => {
  const { owner, letter } = await afterDays(21);
  const dueOn = "2027-03-02";
  const shed = await createTodo(owner, "Shed", { dueOn });
  await createTodo(owner, "Planned", { dueOn, plannedOn: "2027-03-25" });
  await createReadyTask(owner, { dueOn });
  const aside = async () => itemTitles(await owner("listAgenda", { view: "aside" }));

  const first = await owner("putAside");
  expect([first.count, await aside()]).toEqual([2, ["Letter", "Shed"]]);
  expect(await owner("getTask", letter)).toMatchObject({ someday: true, dueOn });
  await owner("undoBatch", { id: first.batchId });
  expect([await aside(), await owner("getTask", letter)]).toMatchObject([[], { someday: false, dueOn }]);

  await owner("putAside");
  await owner("updateTask", { ...shed, plannedOn: "2027-03-24" });
  const { count, batchId } = await owner("cancelAsideTasks");
  expect([count, (await owner("getTask", letter)).status, await aside()]).toEqual([1, "cancelled", []]);
  await owner("undoBatch", { id: batchId });
  expect(await aside()).toEqual(["Letter"]);
});
