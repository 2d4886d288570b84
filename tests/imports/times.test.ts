import { expect, test } from "vitest";
import { parseImportedTimeOfDay } from "@/lib/domain/dates/timestamps";

test.each([
  ["2027-07-01 09:30", "09:30"],
  ["every day at 5:15pm", "17:15"],
  ["2027-07-01T09:30:00Z", "10:30"],
  ["2027-07-01T00:00:00Z", null],
  ["2027-07-01 00:00", null],
  ["2027-07-01 25:00", null],
  ["2027-07-01", null],
])("the time of %s in London is %s", (written, time) =>
  expect(parseImportedTimeOfDay(written, "Europe/London")).toBe(time),
);
