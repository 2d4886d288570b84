import { expect, test } from "vitest";
import { addDays, dayInTimeZone, startOfDay } from "@/lib/domain/agenda/time";

test.each([
  ["2027-02-28", 1, "2027-03-01"],
  ["2028-02-28", 1, "2028-02-29"],
  ["2027-01-03", -7, "2026-12-27"],
])("%s and %i days is %s", (day, days, expected) => expect(addDays(day, days)).toBe(expected));

test.each([
  ["Pacific/Kiritimati", "2027-03-01", "2027-02-28T10:00:00.000Z"],
  ["Asia/Kathmandu", "2027-03-01", "2027-02-28T18:15:00.000Z"],
  ["America/Chicago", "2027-03-15", "2027-03-15T05:00:00.000Z"],
  // Clocks there went from 23:59 to 01:00.
  ["America/Sao_Paulo", "2018-11-04", "2018-11-04T03:00:00.000Z"],
])("in %s, %s starts at %s", (zone, day, instant) => {
  expect(startOfDay(zone, day)).toBe(instant);
  expect(dayInTimeZone(zone, instant)).toBe(day);
});
