import { expect, test } from "vitest";
import type { OperationName } from "@/lib/contracts/operations";
import { getRefusalFromError } from "@/lib/domain/decision";
import { createTodo } from "../support/agenda";
import { openTestApp, expectRefusal } from "../support/test-app";
import { serialiseLedger } from "../support/invariants";
import { READY_TASK_INPUT } from "../support/work";

const title = "Thing";
const repeating = (repeat: object) => ({ title, repeat });
const budget = { caseId: "C-1", minutes: 5 };

const REFUSED: [OperationName, object, string][] = [
  ["createTask", { title, dueOn: "2027-02-29" }, "dueOn"],
  ["createTask", { title, leadDays: -1 }, "leadDays"],
  ["createTask", { title, estimateMinutes: 0 }, "estimateMinutes"],
  ["createTask", { title, context: "moon" }, 'no context "moon"'],
  ["createTask", repeating({ every: 0, unit: "day" }), "never occurs"],
  ["createTask", repeating({ unit: "week", weekdays: [] }), "never occurs"],
  ["createTask", repeating({ unit: "week", weekdays: ["someday"] }), "weekdays"],
  ["createTask", repeating({ unit: "week", weekdays: [{ toString: 1 }] }), "weekdays"],
  ["createTask", repeating({ unit: "month", weekdays: ["mon"] }), "set weekdays"],
  ["createTask", repeating({ unit: "month", monthDay: 32 }), "no month has"],
  ["createTask", repeating({ unit: "day", monthDay: 3 }), "no day of the month"],
  ["createTask", { title: "Pay", dueOn: "0027-01-15" }, "has a year before 1000"],
  ["readCapture", { text: "Pay 31 April" }, "There is no 31 April"],
  ["updateSettings", { timeZone: "Mars/Olympus" }, "timeZone"],
  ["updateSettings", { freeHours: { mon: 25 } }, "freeHours"],
  ["addAppointment", { title }, "needs a date"],
  ["addAppointment", { title, kind: "commitment", on: "2027-03-02" }, "needs its weekdays"],
  ["addAppointment", { title, on: "2027-03-02", at: "24:00" }, "time of day"],
  ["addAppointment", { title, on: "2027-03-02", endsAt: "10:00" }, "needs a start"],
  ["addAppointment", { title, on: "2027-03-02", at: "09:00", endsAt: "10:00", minutes: 5 }, "either"],
  [
    "addAppointment",
    { ...repeating({ unit: "week", weekdays: ["fri"] }), lastOn: "2027-03-04" },
    "never occur",
  ],
  ["listAppointments", { from: "2027-03-02", to: "2027-03-01" }, "on or after"],
  ["getCatchUp", { on: "9999-12-31" }, "outside the years"],
  ["getWeek", { week: "2027-W53" }, "not a week"],
  ["getWeek", { week: "2027-W00" }, "not a week"],
  ["planWeek", { week: "current", budgets: [budget, budget] }, "one budget"],
  ["listAgenda", { view: "today", cursor: "nonsense" }, "cursor"],
];

test("bad input is refused with its reason, and changes nothing", async () => {
  const app = await openTestApp();
  await app.owner("createCase", { title });
  const before = serialiseLedger(app.sqlite());
  for (const [name, input, reason] of REFUSED)
    expect(await expectRefusal(app.owner(name, input)), JSON.stringify(input)).toMatchObject({
      code: "invalid_input",
      detail: expect.stringContaining(reason),
    });
  expect(serialiseLedger(app.sqlite())).toBe(before);
});

test.each(["0000-01-01", "0099-12-31", "9999-12-25", "9999-12-31"])(
  "repeats at %s break no request",
  async (day) => {
    const app = await openTestApp();
    const { owner } = app;
    // The earliest of these days are refused as input, but a ledger may hold them.
    const storeTodo = async (fields: object) => {
      const todo = await createTodo(owner, title, { ...fields, dueOn: "2027-03-01" });
      app.sqlite().prepare("UPDATE tasks SET due_on = ? WHERE id = ?").run(day, todo.id);
      return todo;
    };
    const faults: string[] = [];
    const attempt = (name: OperationName, input: object) =>
      owner(name, input).catch((error: unknown) => {
        if (!getRefusalFromError(error)) faults.push(`${name} ${JSON.stringify(input)}: ${String(error)}`);
      });
    const rhythms = [
      { unit: "day" },
      { unit: "week", weekdays: ["mon"] },
      { unit: "month", monthDay: 15 },
      { every: 999, unit: "year" },
    ];
    for (const rhythm of rhythms)
      for (const manner of [{}, { missed: "lapse" }, { from: "completion", missed: "lapse" }]) {
        const repeat = { ...rhythm, ...manner };
        const [moved, kept] = [await storeTodo({ repeat }), await storeTodo({})];
        await attempt("updateTask", { ...kept, repeat });
        await attempt("skipOccurrence", await storeTodo({ ...READY_TASK_INPUT, repeat }));
        await attempt("completeTask", moved);
        await attempt("completeTask", { ...(await createTodo(owner, title, { repeat })), on: day });
      }
    for (const on of ["1000-01-01", "2027-03-01", "2999-12-31"]) {
      for (const name of ["getCatchUp", "getBriefing"] as const) await attempt(name, { on });
      await attempt("getWeek", { week: on });
    }
    await attempt("markSeen", {});
    expect(faults).toEqual([]);
    const { items } = await owner("listTasks", { limit: 200 });
    expect(items.filter(({ dueOn }: any) => !/^\d{4}-\d\d-\d\d$/.test(dueOn))).toEqual([]);
  },
);
