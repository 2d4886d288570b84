import { describe, expect, test } from "vitest";
import { findDeadlineInText } from "@/lib/domain/dates/deadline";
import { NOW } from "./world";

const dayOf = (text: string, saidAt = NOW, timeZone = "Europe/London") =>
  findDeadlineInText(text, saidAt, timeZone)?.on;

describe("said on Wednesday 3 March 2027", () => {
  test.each([
    ["today", "2027-03-03"],
    ["tonight", "2027-03-03"],
    ["this afternoon", "2027-03-03"],
    ["by end of day", "2027-03-03"],
    ["by end of day tomorrow", "2027-03-04"],
    ["by EOD Friday", "2027-03-05"],
    ["first thing tomorrow", "2027-03-04"],
    ["the day after tomorrow", "2027-03-05"],
    ["on Friday", "2027-03-05"],
    ["by fri", "2027-03-05"],
    ["on Friday at three", "2027-03-05"],
    ["on Monday", "2027-03-08"],
    ["next Tuesday", "2027-03-09"],
    ["next Wednesday", "2027-03-10"],
    ["next week", "2027-03-08"],
    ["Thursday next week", "2027-03-11"],
    ["a week on Friday", "2027-03-12"],
    ["a week from tomorrow", "2027-03-11"],
    ["this weekend", "2027-03-06"],
    ["over the weekend", "2027-03-06"],
    ["this week", "2027-03-05"],
    ["by the end of the week", "2027-03-05"],
    ["by the end of next week", "2027-03-12"],
    ["by the end of the month", "2027-03-31"],
    ["by the end of next month", "2027-04-30"],
    ["by the end of April", "2027-04-30"],
    ["by the end of February", "2028-02-29"],
    ["by the end of the year", "2027-12-31"],
    ["in three days", "2027-03-06"],
    ["in a couple of days", "2027-03-05"],
    ["within 14 days", "2027-03-17"],
    ["in two weeks", "2027-03-17"],
    ["in a fortnight", "2027-03-17"],
    ["in twenty one days", "2027-03-24"],
    ["within thirty days", "2027-04-02"],
    ["by the fifteenth", "2027-03-15"],
    ["by the 2nd", "2027-04-02"],
    ["by the twenty-first, please", "2027-03-21"],
    ["before the twentieth otherwise it lapses", "2027-03-20"],
    ["on Friday the twelfth", "2027-03-12"],
    ["on Friday the 19th", "2027-03-19"],
    ["by the twenty second of April", "2027-04-22"],
    ["by the second of May", "2027-05-02"],
    ["march thirty first", "2027-03-31"],
    ["by april the fifth", "2027-04-05"],
    ["by 1 May", "2027-05-01"],
    ["by 10 January", "2027-01-10"],
    ["as it was due on 20 February", "2027-02-20"],
    ["as it was due on Monday", "2027-03-01"],
    ["by Wednesday 10th March", "2027-03-10"],
    ["by 2027-06-01", "2027-06-01"],
    ["the notes from Monday by Friday", "2027-03-05"],
    ["the agenda for the end of the month by tomorrow", "2027-03-04"],
  ])("%s is %s", (text, day) => {
    expect(dayOf(`do it ${text}`)).toBe(day);
  });

  test.each([
    "order twenty five envelopes",
    "wait a second",
    "agree a day",
    "work on the second draft",
    "read Monday's minutes",
    "send the notes from Tuesday",
    "reply to what she said last Friday",
    "buy sun cream",
    "fix the sat nav",
    "ask whether we may march",
    "pay invoice 1042",
    "upgrade to 2.4",
    "read pages 10-12",
    "buy 1/2 a kilo",
    "invoice for February",
    "say that we met on 20 February",
    "ring at 3pm",
    "book the room for two weeks",
    "water them every Monday",
    "buy the Sunday Times",
    "do it by 31 February",
    "file the return of 5 April 2026",
  ])("%s names no day", (text) => {
    expect(dayOf(text)).toBeUndefined();
  });
});

test.each([
  ["tomorrow", "2026-12-31", "2027-01-01"],
  ["on Friday", "2027-02-22", "2027-02-26"],
  ["by the thirtieth", "2027-01-31", "2027-03-30"],
  ["by the end of the month", "2028-02-01", "2028-02-29"],
  ["by the end of the week", "2027-03-06", "2027-03-12"],
  ["by the end of next week", "2027-03-07", "2027-03-12"],
])("%s, said on %s, is %s", (text, saidOn, day) => {
  expect(dayOf(text, `${saidOn}T12:00:00Z`)).toBe(day);
});

test.each([
  ["today", "2027-03-04T05:30:00Z", "America/Chicago", "2027-03-03"],
  ["today", "2027-03-03T11:30:00Z", "Pacific/Auckland", "2027-03-04"],
  ["tomorrow", "2027-03-14T05:30:00Z", "America/Chicago", "2027-03-14"],
  ["tomorrow", "2027-06-01T23:30:00Z", "Europe/London", "2027-06-03"],
  ["by 4/5", NOW, "Europe/London", "2027-05-04"],
  ["by 4/5", NOW, "America/New_York", "2027-04-05"],
])("%s, said at %s in %s, is %s", (text, saidAt, timeZone, day) => {
  expect(dayOf(text, saidAt, timeZone)).toBe(day);
});

test("says which words named the day, so that a title can do without them", () => {
  const text = "send it by the twenty first and relax";
  expect(findDeadlineInText(text, NOW, "UTC")).toEqual({
    on: "2027-03-21",
    text: "the twenty first",
    at: 11,
  });
});
