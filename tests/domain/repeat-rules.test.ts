import fc from "fast-check";
import { RRuleTemporal } from "rrule-temporal";
import { expect, test } from "vitest";
import { WEEKDAYS } from "@/lib/domain/agenda/days";
import {
  checkRepeatPattern,
  firstDayMatchingRepeat,
  formatRepeat,
  occurrenceOnOrBefore,
  occurrencesBetween,
  type RepeatPattern,
} from "@/lib/domain/agenda/repeat";
import { anyCalendarDay, FAST_CHECK_OPTIONS, plusDays } from "../support/calendar";

const MONTHLY = { every: 1, unit: "month" } as const;
const WORKING_DAYS = WEEKDAYS.slice(0, 5);

const anyDaysOfMonth = fc.oneof(
  fc.record({
    weekdays: fc.subarray([...WEEKDAYS], { minLength: 1 }),
    positions: fc.subarray([1, 2, 4, 5, -1, -2], { minLength: 1, maxLength: 2 }),
  }),
  fc.record({ monthDays: fc.subarray([1, 2, 15, 28, 31], { minLength: 1 }) }),
);

function expandAsCalendarRule(
  { every, unit, weekdays, positions, monthDays, until = "" }: RepeatPattern,
  first: string,
) {
  const compact = (day: string) => `${day.replaceAll("-", "")}T120000Z`;
  const rule = [
    `FREQ=MONTHLY;INTERVAL=${unit === "year" ? 12 * every : every};UNTIL=${compact(until)}`,
    positions
      ? `BYDAY=${weekdays!.map((day) => day.slice(0, 2).toUpperCase())};BYSETPOS=${positions}`
      : `BYMONTHDAY=${monthDays!.map((date) => (date === 31 ? -1 : date))}`,
  ].join(";");
  const days = new RRuleTemporal({ rruleString: `DTSTART:${compact(first)}\nRRULE:${rule}` }).all();
  return [...new Set(days.map((day) => day.toPlainDate().toString()))];
}

test("repeats by position and on several days fall where an iCalendar expander puts them", () =>
  fc.assert(
    fc.property(
      anyDaysOfMonth,
      fc.integer({ min: 1, max: 3 }),
      fc.constantFrom("month", "year"),
      anyCalendarDay,
      fc.nat(800),
      (days, every, unit, start, ahead) => {
        const first = firstDayMatchingRepeat({ ...days, every, unit }, start.day);
        const pattern = { ...days, every, unit, until: plusDays(first, 800) };
        const [expected, from] = [expandAsCalendarRule(pattern, first), plusDays(first, ahead)];
        expect(occurrencesBetween(pattern, first, from, "2200-01-01")).toEqual(
          expected.filter((day) => day >= from),
        );
        expect(occurrenceOnOrBefore(pattern, first, from)).toBe(expected.findLast((day) => day <= from));
      },
    ),
    FAST_CHECK_OPTIONS,
  ));

test.each<[Partial<RepeatPattern>, string]>([
  [{ weekdays: ["fri"], positions: [1] }, "Every month on the first Friday"],
  [{ weekdays: WORKING_DAYS, positions: [-1] }, "Every month on the last working day"],
  [{ monthDays: [1, 15, 31] }, "Every month on the 1st, 15th and last day"],
  [{ unit: "week", until: "2027-03-05" }, "Every week until Fri 5 Mar 2027"],
])("%j is worded as %s", (pattern, words) => expect(formatRepeat({ ...MONTHLY, ...pattern })).toBe(words));

test.each<Partial<RepeatPattern>>([
  { positions: [1] },
  { weekdays: ["fri"], positions: [0] },
  { weekdays: ["fri"], positions: [6] },
  { unit: "week", monthDays: [1] },
  { monthDays: [] },
  { monthDays: [1], monthDay: 2 },
])("%j is refused", (pattern) => expect(checkRepeatPattern({ ...MONTHLY, ...pattern }).ok).toBe(false));
