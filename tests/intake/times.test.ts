import { expect, test } from "vitest";
import { guessRecordingTime, titleFromFileName } from "@/lib/intake/source";
import { parseTimestamp } from "@/lib/domain/dates/timestamps";
import { SAVED_AT, ZONE } from "./samples";

test.each([
  ["2027-03-01T09:30:00Z", "2027-03-01T09:30:00.000Z"],
  ["2027-03-01T09:30:05.123456+05:30", "2027-03-01T04:00:05.123Z"],
  ["2027-03-01 09:30:00+01", "2027-03-01T08:30:00.000Z"],
  ["2027-03-01 09:30", "2027-03-01T15:30:00.000Z"],
  ["2027-07-01 9:30", "2027-07-01T14:30:00.000Z"],
  ["2027/3/1 09:30 UTC", "2027-03-01T09:30:00.000Z"],
  ["2027-03-01", "2027-03-01T18:00:00.000Z"],
  ["Mon, 1 Mar 2027 09:30:00 +0100 (CET)", "2027-03-01T08:30:00.000Z"],
  ["Mon, 01 Mar 27 09:30:00 CET", "2027-03-01T08:30:00.000Z"],
  ["1 Mar 99 09:30 EST", "1999-03-01T14:30:00.000Z"],
  ["Monday, March 1, 2027 at 12:30 AM", "2027-03-01T06:30:00.000Z"],
  ["Mar 1, 2027, 9:30\u202fPM", "2027-03-02T03:30:00.000Z"],
  ["Mon Mar 01 2027 09:30:00 GMT+0100 (Central European Time)", "2027-03-01T08:30:00.000Z"],
  [1_800_000_000, "2027-01-15T08:00:00.000Z"],
  ["1800000000500", "2027-01-15T08:00:00.500Z"],
])("%j is %s", (written, time) => expect(parseTimestamp(written, ZONE)).toBe(time));

test.each([
  "",
  "5",
  "soon",
  "02/03/2027",
  "2027-02-30",
  "2027-03-01 25:00",
  "1 Foo 2027",
  "9999-12-31 23:00",
  null,
])("%j is no time", (written) => expect(parseTimestamp(written, ZONE)).toBeUndefined());

test.each([
  ["2027-03-01 Print_shop.vtt", "2027-03-01T18:00:00.000Z", "Print shop"],
  ["Call-20270301_093000.srt", "2027-03-01T15:30:00.000Z", "Call"],
  ["Call 2027-03-01 at 9.30.00 PM.txt", "2027-03-02T03:30:00.000Z", "Call"],
  ["GMT20270301-093000_Recording.transcript.vtt", "2027-03-01T09:30:00.000Z", undefined],
  ["Order 20279999.txt", SAVED_AT, "Order 20279999"],
  ["2027-03-01.txt", "2027-03-01T18:00:00.000Z", undefined],
])("the name %j gives a time and a title", (name, time, title) => {
  const source = { name, modifiedAt: SAVED_AT, timeZone: ZONE };
  expect([guessRecordingTime(source), titleFromFileName(source)]).toEqual([time, title]);
});
