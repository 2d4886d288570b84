import fc from "fast-check";
import { expect, test } from "vitest";
import { freeMinutesOnDay, sumPlannedMinutes } from "@/lib/domain/agenda/capacity";
import { toTimeOfDay, localTimeToInstant, minutesBetweenTimes } from "@/lib/domain/agenda/time-of-day";
import { expandSchedule } from "@/lib/domain/agenda/schedule";
import { dayInTimeZone, startOfDay } from "@/lib/domain/agenda/time";
import { seriesFallsOn, getCalendarDay, plusDays, FAST_CHECK_OPTIONS } from "../support/calendar";
import {
  anyTimeOfDay,
  anyZonedDay,
  describeInExtremeZones,
  quarterHoursAround,
  wallClockTimeIn,
} from "../support/zones";

const firstAt = (zone: string, day: string, clock: string) =>
  quarterHoursAround(day).find((instant) => wallClockTimeIn(zone, instant) === `${day}T${clock}`);

describeInExtremeZones(() => {
  test("an instant has the day and the time on the owner's wall, and a day starts at its first", () =>
    fc.assert(
      fc.property(anyZonedDay, fc.nat(215), ({ zone, day }, quarter) => {
        const quarters = quarterHoursAround(day);
        const instant = quarters[quarter]!;
        expect(`${dayInTimeZone(zone, instant)}T${toTimeOfDay(zone, instant)}`).toBe(
          wallClockTimeIn(zone, instant),
        );
        expect(startOfDay(zone, day)).toBe(
          quarters.find((one) => wallClockTimeIn(zone, one).startsWith(day)),
        );
      }),
      FAST_CHECK_OPTIONS,
    ));

  test("a time is the first instant that shows it, and a skipped one keeps the offset from before", () =>
    fc.assert(
      fc.property(anyZonedDay, anyTimeOfDay, ({ zone, day }, clock) => {
        const dayAfterYesterdays = () =>
          new Date(Date.parse(firstAt(zone, plusDays(day, -1), clock)!) + 86_400_000).toISOString();
        expect(localTimeToInstant(zone, day, clock)).toBe(firstAt(zone, day, clock) ?? dayAfterYesterdays());
      }),
      { ...FAST_CHECK_OPTIONS, examples: [[{ zone: "America/Chicago", day: "2027-03-14" }, "02:30"]] },
    ));

  test("standing hours start and end by the clock, and are found from every day that they touch", () =>
    fc.assert(
      fc.property(
        anyZonedDay,
        anyTimeOfDay,
        anyTimeOfDay,
        fc.integer({ min: 1, max: 3 }),
        ({ zone, day }, at, endsAt, every) => {
          const [on, repeat] = [plusDays(day, -60), { every, unit: "day" as const }];
          const expected = [plusDays(day, -1), day]
            .filter(
              (one) =>
                seriesFallsOn(repeat, on, one) && (one === day || (endsAt <= at && endsAt !== "00:00")),
            )
            .map((one) => ({
              start: firstAt(zone, one, at),
              end: firstAt(zone, endsAt > at ? one : plusDays(one, 1), endsAt),
            }));
          fc.pre(
            expected.every(({ start, end }) => start && end) &&
              [at, endsAt].every((clock) => firstAt(zone, day, clock)),
          );
          expect(
            expandSchedule(
              { on, lastOn: null, at, minutes: minutesBetweenTimes(at, endsAt), repeat },
              day,
              day,
              zone,
            ),
          ).toEqual(expected);
        },
      ),
      FAST_CHECK_OPTIONS,
    ));

  test("free time is the hours given, less each quarter of the day in which anything takes place", () =>
    fc.assert(
      fc.property(
        anyZonedDay,
        fc.nat(24),
        fc.array(fc.tuple(fc.nat(170), fc.nat(40)), { maxLength: 6 }),
        ({ zone, day }, hours, spans) => {
          const quarters = quarterHoursAround(day);
          const busy = spans.map(([from, length]) => ({
            start: quarters[from]!,
            end: quarters[from + length]!,
            minutes: null,
          }));
          const taken = quarters.filter(
            (at) =>
              wallClockTimeIn(zone, at).startsWith(day) &&
              busy.some(({ start, end }) => start <= at && at < end),
          );
          expect(freeMinutesOnDay(day, { [getCalendarDay(day).weekday]: hours }, busy, zone)).toBe(
            Math.max(0, hours * 60 - taken.length * 15),
          );
        },
      ),
      FAST_CHECK_OPTIONS,
    ));
});

test("something that starts in the skipped hour still ends after it starts", () => {
  const schedule = { on: "2027-03-14", lastOn: null, at: "02:30", minutes: 30, repeat: null };
  expect(expandSchedule(schedule, schedule.on, schedule.on, "America/Chicago")).toEqual([
    { start: "2027-03-14T08:30:00.000Z", end: "2027-03-14T09:00:00.000Z" },
  ]);
});

test("a length without a time takes that much, and a whole day without one takes nothing", () => {
  const days = { start: "2027-03-01", end: "2027-03-02" };
  expect(
    freeMinutesOnDay(
      "2027-03-01",
      { mon: 2 },
      [
        { ...days, minutes: 45 },
        { ...days, minutes: null },
      ],
      "UTC",
    ),
  ).toBe(75);
});

test("a budget stands for its case's estimates", () => {
  const tasks = [
    { caseId: "a", estimateMinutes: 500 },
    { caseId: "b", estimateMinutes: 20 },
    { estimateMinutes: 5 },
    {},
  ];
  expect(sumPlannedMinutes([{ caseId: "a", minutes: 60 }], tasks)).toBe(85);
});
