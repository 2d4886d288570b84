import { expect, test } from "vitest";
import { parseCaptureLine } from "@/lib/domain/capture/parse-capture";
import { readDateField } from "@/lib/domain/dates/read";

/** A Wednesday. */
const SAID = { today: "2026-12-30", now: "2026-12-30T10:00:00.000Z", timeZone: "Europe/London" };
const capture = (line: string) => parseCaptureLine(line, { ...SAID, domains: [], contexts: [] });

test.each(
  Object.entries({
    "2026-12-28": ["28 Dec", "Monday this week", "due last Monday", "due date: 28 December"],
    "2026-12-30": ["EOD", "by COB", "this afternoon", "close of play today", "later today"],
    "2026-12-30 12:00": ["in 2 hours", "at noon"],
    "2026-12-30 21:30": ["half nine tonight", "tonight at 9.30"],
    "2026-12-31 00:30": ["tonight at 12.30", "tonight at 12.30am"],
    "2027-01-02 01:00": ["Friday night at 1"],
    "2026-12-31": [
      "first thing tomorrow",
      "tomorrow am",
      "end of the quarter",
      "by New Year's Eve",
      "EOM",
      "(due tomorrow)",
      "- tomorrow",
    ],
    "2026-12-31 09:30": ["at half nine", "tomorrow at 9:30", "tomorrow morning at 9.30", "9.30am"],
    "2027-01-01": [
      "before Friday",
      "later this week",
      "next year",
      "COB Friday",
      "Friday by EOD",
      "no later than Fri",
      "Friday 1/1",
    ],
    "2027-01-01 14:45": ["Friday at quarter to three", "Fri 2:45", "on Friday at 1445"],
    "2027-01-01 23:59": ["by midnight on Friday"],
    "2027-01-04": ["this coming Monday", "early next week", "first Monday in January", "sometime next week"],
    "2027-01-05 12:00": ["tue at noon"],
    "2027-01-05 15:00": [
      "on the 5th at 3pm",
      "Tuesday at 3",
      "Tuesday at three",
      "by 3 on Tuesday",
      "Tue 3 o'clock",
      "Tues 3-4pm",
      "Jan 5 3pm",
      "5 Jan 15:00",
    ],
    "2027-01-07": ["next week Thursday", "next week on Thursday", "Thursday of next week", "tomorrow week"],
    "2027-01-08": [
      "Friday next week",
      "a week on Friday",
      "Friday week",
      "a week from Friday",
      "in a week and 2 days",
    ],
    "2027-01-11": ["the week after next"],
    "2027-01-13": ["in a fortnight", "in a couple of weeks", "a fortnight today"],
    "2027-01-15": [
      "Friday the 15th",
      "Friday 15th",
      "in 2 weeks on Friday",
      "two weeks on Friday",
      "15th of next month",
      "the Friday after next",
      "15Jan",
      "Jan. 15th",
      "15-Jan-27",
      "the fifteenth of January",
    ],
    "2027-06-09": ["6 weeks before 21 Jul"],
    "2027-09-03": ["Sept. 3", "3 Sept 2027", "the day before 4 September"],
    "2027-01-08 or 2027-01-01": ["next Friday", "Friday next"],
    "2027-01-09 or 2027-01-02": ["next weekend"],
    "2026-12-30 or 2027-01-06": ["Weds"],
    "2027-01-14 or 2027-01-15": ["Friday 14 Jan", "Friday the 14th"],
    "2027-04-03 or 2027-03-04": ["3/4"],
    "": ["no date"],
  }).flatMap(([meaning, phrases]) => phrases.map((words) => [words, meaning])),
)("“%s” is %s", (words, meaning) => {
  const { title, fields, guesses } = capture(`Book the vet ${words}`);
  const other = guesses[0]?.otherDay;
  expect(`${title}: ${[fields.dueOn, fields.dueAt, other && `or ${other}`].filter(Boolean).join(" ")}`).toBe(
    `Book the vet: ${meaning}`,
  );
});

test.each([
  ["every mon wed fri", "2026-12-30", { unit: "week", weekdays: ["mon", "wed", "fri"] }],
  ["every tue-thu", "2026-12-30", { weekdays: ["tue", "wed", "thu"] }],
  ["every thursday starting next week", "2027-01-07", { weekdays: ["thu"] }],
  ["every 2 weeks on Friday", "2027-01-01", { every: 2, weekdays: ["fri"] }],
  ["Mondays and Thursdays at 7pm", "2026-12-31", { weekdays: ["mon", "thu"] }],
  ["every 1st and 15th", "2027-01-01", { monthDays: [1, 15] }],
  ["first Friday of every month", "2027-01-01", { weekdays: ["fri"], positions: [1] }],
  ["monthly on the last Friday", "2027-01-29", { weekdays: ["fri"], positions: [-1] }],
  ["every week until March", "2026-12-30", { unit: "week", until: "2027-02-28" }],
  ["every day starting Friday for 3 weeks", "2027-01-01", { until: "2027-01-21" }],
  ["daily until Friday", "2026-12-30", { unit: "day", until: "2027-01-01" }],
  ["every year on 5 December", "2027-12-05", { unit: "year" }],
  ["every! 3 days", "2026-12-30", { every: 3, from: "completion" }],
  ["after 10 days", "2026-12-30", { every: 10, from: "completion" }],
  ["once a month", "2026-12-30", { unit: "month" }],
])("a chore %s starts on %s", (words, dueOn, repeat) =>
  expect(capture(`Chore ${words}`)).toMatchObject({ title: "Chore", fields: { dueOn, repeat } }),
);

test.each([
  "Pay on the 5th of never",
  "Vet Thursday or Friday",
  "Vet on Thursday or on Friday",
  "Away Monday to Friday",
  "Away 3-5 May",
  "Away 3 to 5 May",
  "Vet last Thursday",
  "Vet a Thursday in March",
  "Vet Monday after Easter",
  "Vet the Friday before Christmas",
  "Vet late next week",
  "Call tomorrow at 3pm EST",
  "Walk every day except Sunday",
  "Walk every day until it heals",
  "Pills every 12 hours starting at 9pm",
  "Pills twice daily",
  "Book a table for Friday at 7",
  "Swim 400m",
  "call tom",
  "Plan Sam's 21st",
  "put on sun cream",
  "prepare Monday meeting agenda",
  "watch The Day After Tomorrow",
  "watch Tomorrow Never Dies",
  "look up John 3:16",
  "Fix the P1 bug",
  "upgrade to 3.10.12",
  "Ask Jan 3 questions",
  "Call Jan first",
  "cancel 9am meeting",
  "Saturday job fair at 10am",
  "raise it by 5",
  "Sunday lunch ideas",
  "read Around the World in 80 Days",
  "renew USA Today",
  "charge EV Monday",
  "Reply in a day or two",
  "watch episode 3/4",
])("all of “%s” stays in the title", (line) =>
  expect(capture(line)).toEqual({ title: line, fields: {}, guesses: [] }),
);

test.each([
  ["Call Sam fri about the quote", "Call Sam about the quote", { dueOn: "2027-01-01" }],
  ["Tonight call Sam at 8", "call Sam", { dueOn: "2026-12-30", dueAt: "20:00" }],
  ["call tom tomorrow", "call tom", { dueOn: "2026-12-31" }],
  ["do this tomorrow", "do this", { dueOn: "2026-12-31" }],
  ["movie night on Friday", "movie night", { dueOn: "2027-01-01" }],
  ["plan the week tomorrow", "plan the week", { dueOn: "2026-12-31" }],
  ["tomorrow 2nd coat of paint", "2nd coat of paint", { dueOn: "2026-12-31" }],
  ["Cake for Saturday by Thursday", "Cake for Saturday", { dueOn: "2026-12-31" }],
  ["get up early tomorrow", "get up early", { dueOn: "2026-12-31" }],
  ["dentist Tuesday bring the form", "dentist bring the form", { dueOn: "2027-01-05" }],
  ["Pay Bill Tomorrow", "Pay Bill", { dueOn: "2026-12-31" }],
  ["Friday: bins", "bins", { dueOn: "2027-01-01" }],
  ["Pay rent p1", "Pay rent", { priority: "P0" }],
  ["Pay rent p4 15m", "Pay rent", { priority: "P3", estimateMinutes: 15 }],
])("%s", (line, title, fields) => {
  const read = capture(line);
  expect([read.title, read.fields]).toEqual([title, fields]);
});

test("a time could be an appointment, unless it is a deadline", () =>
  expect(
    ["Dentist Tuesday at 3", "Report by 3pm Tuesday", "Dentist Tuesday"].map(
      (line) => capture(line).couldBeAppointment,
    ),
  ).toEqual([true, undefined, undefined]));

test.each(["#teeth", "!1", "!hard", "every! 6 months"])(
  "an appointment is not offered if it would lose %s",
  (words) => expect(capture(`Dentist Tuesday at 3 ${words}`).couldBeAppointment).toBeUndefined(),
);

test.each([
  ["fri", { day: "2026-12-25" }],
  ["Monday", { day: "2026-12-28" }],
  ["wed", { day: "2026-12-30", otherDay: "2026-12-23" }],
  ["last wed", { day: "2026-12-23" }],
  ["the 31st", { day: "2026-10-31" }],
  ["3 March", { day: "2026-03-03" }],
  ["30 Dec", { day: "2026-12-30" }],
])("a field that looks back and holds “%s”", (text, reading) =>
  expect(readDateField(text, { ...SAID, looksBack: true })).toEqual(reading),
);

test.each([
  [" Next  Fri ", { day: "2027-01-08", otherDay: "2027-01-01" }],
  ["2027-01-15", { day: "2027-01-15" }],
  ["the fifth", { day: "2027-01-05" }],
  ["SAT 3pm", { day: "2027-01-02", time: "15:00" }],
  ["", {}],
  ["0027-01-15", { problem: "The year 0027 is too long ago." }],
  ["15/1/0027", { problem: "The year 0027 is too long ago." }],
  ["31 April", { problem: "There is no 31 April." }],
  ["in 9999 years", { problem: "That is too far from today." }],
  ["fri or so", { problem: "“fri or so” is not a date." }],
])("a field that holds “%s”", (text, reading) => expect(readDateField(text, SAID)).toEqual(reading));
