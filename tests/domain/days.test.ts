import fc from "fast-check";
import { expect, test } from "vitest";
import { nextBirthday } from "@/lib/domain/agenda/birthday";
import { parseBirthDate } from "@/lib/domain/dates/written";
import {
  addMonths,
  weekdayOnOrAfter,
  daysBetween,
  isIsoWeek,
  weekDateRange,
  formatFullDate,
  weekdayOf,
  toIsoWeek,
} from "@/lib/domain/agenda/days";
import { addDays, isDay } from "@/lib/domain/agenda/time";
import { isWeeklyReviewDue } from "@/lib/domain/agenda/weekly-review";
import {
  anyCalendarDay,
  firstOccurrenceFrom,
  getCalendarDay,
  CALENDAR_DAYS,
  plusDays,
  FAST_CHECK_OPTIONS,
} from "../support/calendar";
import { describeInExtremeZones } from "../support/zones";

describeInExtremeZones(() => {
  test("the process is really not in UTC", () =>
    expect(new Date("2027-01-01").getTimezoneOffset()).not.toBe(0));

  test("days add up as on a calendar", () =>
    fc.assert(
      fc.property(anyCalendarDay, anyCalendarDay, (a, b) => {
        expect(daysBetween(a.day, b.day)).toBe(b.index - a.index);
        expect(addDays(a.day, b.index - a.index)).toBe(b.day);
        expect(weekdayOf(a.day)).toBe(a.weekday);
        expect(weekdayOnOrAfter(a.day, b.weekday)).toBe(
          CALENDAR_DAYS.slice(a.index, a.index + 7).find(({ weekday }) => weekday === b.weekday)!.day,
        );
        expect(isDay(`${a.day.slice(0, 8)}${b.day.slice(8)}`)).toBe(b.date <= a.monthLength);
      }),
      FAST_CHECK_OPTIONS,
    ));

  test("months end where they end", () =>
    fc.assert(
      fc.property(anyCalendarDay, fc.integer({ min: 1, max: 30 }), ({ day }, every) => {
        expect(addMonths(day, every)).toBe(
          firstOccurrenceFrom({ every, unit: "month" }, day, plusDays(day, 1)),
        );
      }),
      FAST_CHECK_OPTIONS,
    ));

  test("a day is in its ISO week, which runs from Monday to Sunday", () =>
    fc.assert(
      fc.property(anyCalendarDay, ({ day, isoWeek, weeks, year }) => {
        expect(toIsoWeek(day)).toBe(isoWeek);
        expect(weekDateRange(isoWeek)).toEqual({
          from: CALENDAR_DAYS[weeks * 7]!.day,
          to: CALENDAR_DAYS[weeks * 7 + 6]!.day,
        });
        expect(isIsoWeek(`${year}-W53`)).toBe(getCalendarDay(`${year}-12-28`).isoWeek.endsWith("53"));
      }),
      FAST_CHECK_OPTIONS,
    ));

  test("the next birthday is the first from today on, and 29 February is the 28th in other years", () =>
    fc.assert(
      fc.property(anyCalendarDay, anyCalendarDay, (born, today) => {
        fc.pre(born.index < today.index);
        const on = firstOccurrenceFrom({ every: 1, unit: "year" }, born.day, today.day);
        expect(nextBirthday(born.day, today.day)).toEqual({ on, turns: getCalendarDay(on).year - born.year });
        expect(nextBirthday(born.day.slice(5), today.day)).toEqual({ on, turns: undefined });
      }),
      FAST_CHECK_OPTIONS,
    ));

  test("a review is due once its day has come round since the last", () =>
    fc.assert(
      fc.property(anyCalendarDay, anyCalendarDay, fc.nat(10), (last, { weekday }, days) => {
        const since = CALENDAR_DAYS.slice(last.index + 1, last.index + days + 1);
        expect(isWeeklyReviewDue(weekday, last.day, plusDays(last.day, days))).toBe(
          since.some((page) => page.weekday === weekday),
        );
      }),
      FAST_CHECK_OPTIONS,
    ));

  test("a day is spelt with its weekday", () => expect(formatFullDate("2027-03-05")).toBe("Fri 5 Mar 2027"));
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
])("%s as a birthday is %s", (written, born) => expect(parseBirthDate(written)).toBe(born));
