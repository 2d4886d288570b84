import fc from "fast-check";
import { expect, test } from "vitest";
import {
  anchorToMonthDay,
  occurrenceOnOrAfter,
  occurrencesBetween,
  occurrenceOnOrBefore,
  type TaskRepeat,
} from "@/lib/domain/agenda/repeat";
import { MIN_DATE } from "@/lib/domain/agenda/days";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { NEW_TASK_DEFAULTS } from "@/lib/domain/work/new-task";
import { currentDueDate, decideNextOccurrence } from "@/lib/domain/work/occurrence";
import { TODO_POLICY } from "@/lib/domain/work/policy";
import type { Task } from "@/lib/domain/work/task";
import {
  anyRepeatSeries,
  seriesFallsOn,
  firstOccurrenceFrom,
  getCalendarDay,
  CALENDAR_DAYS,
  plusDays,
  FAST_CHECK_OPTIONS,
} from "../support/calendar";
import { describeInExtremeZones } from "../support/zones";

const USUAL = { every: 1, from: "schedule", missed: "carry" } as const;

const todo = (fields: Partial<Task>) =>
  ({ ...NEW_TASK_DEFAULTS, ...TODO_POLICY, status: "ready", ...fields }) as Task;

function nextRepeatDueDate(repeat: TaskRepeat, dueOn: string, doneOn: string) {
  return unwrapOrThrow(decideNextOccurrence(todo({ repeat, dueOn }), { doneOn }, MIN_DATE, "UTC")).patch
    .dueOn!;
}

describeInExtremeZones(() => {
  test.each<[Partial<TaskRepeat> & Pick<TaskRepeat, "unit">, string, string[]]>([
    [{ unit: "month" }, "2027-01-31", ["2027-02-28", "2027-03-31", "2027-04-30"]],
    [{ unit: "year" }, "2028-02-29", ["2029-02-28", "2030-02-28", "2031-02-28", "2032-02-29"]],
    [{ unit: "month", every: 3 }, "2025-11-29", ["2026-02-28", "2026-05-29"]],
    [{ unit: "week", every: 2, weekdays: ["mon", "sun"] }, "2027-03-01", ["2027-03-07", "2027-03-15"]],
    [{ unit: "week", weekdays: ["tue"] }, "2027-03-04", ["2027-03-09", "2027-03-16"]],
  ])("%j from %s goes on to %j", (asked, first, later) => {
    const repeat = anchorToMonthDay({ ...USUAL, ...asked }, first);
    expect([first, ...later.slice(0, -1)].map((dueOn) => nextRepeatDueDate(repeat, dueOn, dueOn))).toEqual(
      later,
    );
  });

  test("ten days from completion count from the day it was done", () =>
    expect(
      nextRepeatDueDate({ ...USUAL, every: 10, unit: "day", from: "completion" }, "2027-05-05", "2027-05-08"),
    ).toBe("2027-05-18"));

  test("rent stays owed, and then moves one month only", () => {
    const repeat: TaskRepeat = { ...USUAL, unit: "month" };
    expect(currentDueDate(todo({ repeat, dueOn: "2027-05-01" }), "2027-06-20")).toBe("2027-05-01");
    expect(nextRepeatDueDate(repeat, "2027-05-01", "2027-06-20")).toBe("2027-06-01");
  });

  test("recycling lapses, unless somebody has taken it up", () => {
    const task = { repeat: { ...USUAL, unit: "week", missed: "lapse" }, dueOn: "2027-05-04" } as const;
    expect(currentDueDate(todo(task), "2027-05-13")).toBe("2027-05-18");
    expect(currentDueDate(todo({ ...task, status: "active" }), "2027-05-13")).toBe("2027-05-04");
  });

  test("a series has just the days that fit its rule, however far on one looks", () =>
    fc.assert(
      fc.property(anyRepeatSeries, fc.integer({ min: -20, max: 5000 }), ({ rule, first }, days) => {
        const [from, to] = [plusDays(first, days), plusDays(first, days + 70)];
        const window = CALENDAR_DAYS.slice(getCalendarDay(from).index, getCalendarDay(to).index + 1).map(
          ({ day }) => day,
        );
        expect(occurrencesBetween(rule, first, from, to)).toEqual(
          window.filter((day) => seriesFallsOn(rule, first, day)),
        );
        expect(occurrenceOnOrAfter(rule, first, from)).toBe(firstOccurrenceFrom(rule, first, from));

        const last = occurrenceOnOrBefore(rule, first, from);
        expect(seriesFallsOn(rule, first, last) && (last <= from || last === first)).toBe(true);
        expect(firstOccurrenceFrom(rule, first, plusDays(last, 1)) > from).toBe(true);
      }),
      FAST_CHECK_OPTIONS,
    ));

  test("done early or late, a carrying repeat misses no occurrence and a lapsing one is never left behind", () =>
    fc.assert(
      fc.property(
        anyRepeatSeries,
        fc.constantFrom("carry", "lapse"),
        fc.boolean(),
        fc.array(fc.integer({ min: -5, max: 90 }), { minLength: 1, maxLength: 5 }),
        ({ rule, first }, missed, missedAsOne, delays) => {
          const repeat = anchorToMonthDay({ ...USUAL, ...rule, missed, missedAsOne }, first);
          let dueOn = first;
          for (const delay of delays) {
            const next = nextRepeatDueDate(repeat, dueOn, plusDays(dueOn, delay));
            expect(next).toBe(
              firstOccurrenceFrom(
                rule,
                first,
                plusDays(dueOn, 1 + (missed === "carry" && !missedAsOne ? 0 : Math.max(0, delay))),
              ),
            );
            dueOn = next;
          }
        },
      ),
      FAST_CHECK_OPTIONS,
    ));

  test("a repeat from completion starts afresh from each day that it is done", () =>
    fc.assert(
      fc.property(
        anyRepeatSeries,
        fc.integer({ min: -20, max: 90 }),
        ({ rule: { every, unit }, first }, delay) => {
          const doneOn = plusDays(first, delay);
          expect(nextRepeatDueDate({ ...USUAL, every, unit, from: "completion" }, first, doneOn)).toBe(
            firstOccurrenceFrom({ every, unit }, doneOn, plusDays(doneOn, 1)),
          );
        },
      ),
      FAST_CHECK_OPTIONS,
    ));
});
