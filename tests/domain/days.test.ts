import fc from "fast-check";
import { expect, test } from "vitest";
import { bornIn, nextBirthday } from "@/lib/domain/agenda/birthday";
import {
  addMonths,
  comingWeekday,
  daysBetween,
  isWeek,
  spanOfWeek,
  spellDay,
  weekdayOf,
  weekOf,
} from "@/lib/domain/agenda/days";
import { addDays, isDay } from "@/lib/domain/agenda/time";
import { isReviewDue } from "@/lib/domain/agenda/weekly-review";
import { anyPage, firstFrom, pageOf, PAGES, plus, SEEDED } from "../support/calendar";
import { inAnyProcessZone } from "../support/zones";

inAnyProcessZone(() => {
  test("the process is really not in UTC", () =>
    expect(new Date("2027-01-01").getTimezoneOffset()).not.toBe(0));

  test("days add up as on a calendar", () =>
    fc.assert(
      fc.property(anyPage, anyPage, (a, b) => {
        expect(daysBetween(a.day, b.day)).toBe(b.index - a.index);
        expect(addDays(a.day, b.index - a.index)).toBe(b.day);
        expect(weekdayOf(a.day)).toBe(a.weekday);
        expect(comingWeekday(a.day, b.weekday)).toBe(
          PAGES.slice(a.index, a.index + 7).find(({ weekday }) => weekday === b.weekday)!.day,
        );
        expect(isDay(`${a.day.slice(0, 8)}${b.day.slice(8)}`)).toBe(b.date <= a.monthLength);
      }),
      SEEDED,
    ));

  test("months end where they end", () =>
    fc.assert(
      fc.property(anyPage, fc.integer({ min: 1, max: 30 }), ({ day }, every) => {
        expect(addMonths(day, every)).toBe(firstFrom({ every, unit: "month" }, day, plus(day, 1)));
      }),
      SEEDED,
    ));

  test("a day is in its ISO week, which runs from Monday to Sunday", () =>
    fc.assert(
      fc.property(anyPage, ({ day, isoWeek, weeks, year }) => {
        expect(weekOf(day)).toBe(isoWeek);
        expect(spanOfWeek(isoWeek)).toEqual({ from: PAGES[weeks * 7]!.day, to: PAGES[weeks * 7 + 6]!.day });
        expect(isWeek(`${year}-W53`)).toBe(pageOf(`${year}-12-28`).isoWeek.endsWith("53"));
      }),
      SEEDED,
    ));

  test("the next birthday is the first from today on, and 29 February is the 28th in other years", () =>
    fc.assert(
      fc.property(anyPage, anyPage, (born, today) => {
        fc.pre(born.index < today.index);
        const on = firstFrom({ every: 1, unit: "year" }, born.day, today.day);
        expect(nextBirthday(born.day, today.day)).toEqual({ on, turns: pageOf(on).year - born.year });
        expect(nextBirthday(born.day.slice(5), today.day)).toEqual({ on, turns: undefined });
      }),
      SEEDED,
    ));

  test("a review is due once its day has come round since the last", () =>
    fc.assert(
      fc.property(anyPage, anyPage, fc.nat(10), (last, { weekday }, days) => {
        const since = PAGES.slice(last.index + 1, last.index + days + 1);
        expect(isReviewDue(weekday, last.day, plus(last.day, days))).toBe(
          since.some((page) => page.weekday === weekday),
        );
      }),
      SEEDED,
    ));

  test("a day is spelt with its weekday", () => expect(spellDay("2027-03-05")).toBe("Fri 5 Mar 2027"));
});

test.each([
  ["1992-02-29", "1992-02-29"],
  ["02-29", "02-29"],
  ["--07-04", "07-04"],
  ["1604-07-04", "07-04"],
  ["1992-07-04T00:00:00Z", "1992-07-04"],
  ["1993-02-29", undefined],
  ["13-01", undefined],
  ["555-01-0199", undefined],
])("%s as a birthday is %s", (written, born) => expect(bornIn(written)).toBe(born));
