import fc from "fast-check";
import { expect, test } from "vitest";
import {
  anchored,
  dueAfter,
  occurrenceFrom,
  occurrencesBetween,
  occurrenceUpTo,
  type Repeat,
} from "@/lib/domain/agenda/repeat";
import { currentDue } from "@/lib/domain/work/occurrence";
import { anySeries, fallsOn, firstFrom, pageOf, PAGES, plus, SEEDED } from "../support/calendar";
import { inAnyProcessZone } from "../support/zones";

const USUAL = { every: 1, from: "schedule", missed: "carry" } as const;

inAnyProcessZone(() => {
  test.each<[Partial<Repeat> & Pick<Repeat, "unit">, string, string[]]>([
    [{ unit: "month" }, "2027-01-31", ["2027-02-28", "2027-03-31", "2027-04-30"]],
    [{ unit: "year" }, "2028-02-29", ["2029-02-28", "2030-02-28", "2031-02-28", "2032-02-29"]],
    [{ unit: "month", every: 3 }, "2025-11-29", ["2026-02-28", "2026-05-29"]],
    [{ unit: "week", every: 2, weekdays: ["mon", "sun"] }, "2027-03-01", ["2027-03-07", "2027-03-15"]],
    [{ unit: "week", weekdays: ["tue"] }, "2027-03-04", ["2027-03-09", "2027-03-16"]],
  ])("%j from %s goes on to %j", (asked, first, later) => {
    const repeat = anchored({ ...USUAL, ...asked }, first);
    expect([first, ...later.slice(0, -1)].map((dueOn) => dueAfter(repeat, dueOn, dueOn))).toEqual(later);
  });

  test("ten days from completion count from the day it was done", () =>
    expect(
      dueAfter({ ...USUAL, every: 10, unit: "day", from: "completion" }, "2027-05-05", "2027-05-08"),
    ).toBe("2027-05-18"));

  test("rent stays owed, and then moves one month only", () => {
    const repeat: Repeat = { ...USUAL, unit: "month" };
    expect(currentDue({ repeat, dueOn: "2027-05-01", status: "ready" }, "2027-06-20")).toBe("2027-05-01");
    expect(dueAfter(repeat, "2027-05-01", "2027-06-20")).toBe("2027-06-01");
  });

  test("recycling lapses, unless somebody has taken it up", () => {
    const task = { repeat: { ...USUAL, unit: "week", missed: "lapse" }, dueOn: "2027-05-04" } as const;
    expect(currentDue({ ...task, status: "ready" }, "2027-05-13")).toBe("2027-05-18");
    expect(currentDue({ ...task, status: "active" }, "2027-05-13")).toBe("2027-05-04");
  });

  test("a series has just the days that fit its rule, however far on one looks", () =>
    fc.assert(
      fc.property(anySeries, fc.integer({ min: -20, max: 5000 }), ({ rule, first }, days) => {
        const [from, to] = [plus(first, days), plus(first, days + 70)];
        const window = PAGES.slice(pageOf(from).index, pageOf(to).index + 1).map(({ day }) => day);
        expect(occurrencesBetween(rule, first, from, to)).toEqual(
          window.filter((day) => fallsOn(rule, first, day)),
        );
        expect(occurrenceFrom(rule, first, from)).toBe(firstFrom(rule, first, from));

        const last = occurrenceUpTo(rule, first, from);
        expect(fallsOn(rule, first, last) && (last <= from || last === first)).toBe(true);
        expect(firstFrom(rule, first, plus(last, 1)) > from).toBe(true);
      }),
      SEEDED,
    ));

  test("done early or late, a carrying repeat misses no occurrence and a lapsing one is never left behind", () =>
    fc.assert(
      fc.property(
        anySeries,
        fc.constantFrom("carry", "lapse"),
        fc.array(fc.integer({ min: -5, max: 90 }), { minLength: 1, maxLength: 5 }),
        ({ rule, first }, missed, delays) => {
          const repeat = anchored({ ...USUAL, ...rule, missed }, first);
          let dueOn = first;
          for (const delay of delays) {
            const next = dueAfter(repeat, dueOn, plus(dueOn, delay));
            expect(next).toBe(
              firstFrom(rule, first, plus(dueOn, 1 + (missed === "lapse" ? Math.max(0, delay) : 0))),
            );
            dueOn = next;
          }
        },
      ),
      SEEDED,
    ));

  test("a repeat from completion starts afresh from each day that it is done", () =>
    fc.assert(
      fc.property(anySeries, fc.integer({ min: -20, max: 90 }), ({ rule: { every, unit }, first }, delay) => {
        const doneOn = plus(first, delay);
        expect(dueAfter({ ...USUAL, every, unit, from: "completion" }, first, doneOn)).toBe(
          firstFrom({ every, unit }, doneOn, plus(doneOn, 1)),
        );
      }),
      SEEDED,
    ));
});
