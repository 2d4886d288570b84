import fc from "fast-check";
import { expect, test } from "vitest";
import { addMonths } from "@/lib/domain/agenda/days";
import { isDay } from "@/lib/domain/agenda/time";
import { parseCaptureLine, checkCapture } from "@/lib/domain/capture/parse-capture";
import { anyCalendarDay, FAST_CHECK_OPTIONS } from "../support/calendar";

/** A Wednesday. */
const AROUND = {
  today: "2027-03-03",
  timeZone: "Europe/London",
  domains: ["work", "life"],
  contexts: ["home", "phone"],
};
const read = (line: string, more = {}) => parseCaptureLine(line, { ...AROUND, ...more });

test.each([
  ["Call Sam fri", "2027-03-05"],
  ["Call Sam on Monday", "2027-03-08"],
  ["Call Sam by FRI", "2027-03-05"],
  ["Call Sam this wed", "2027-03-03"],
  ["Call Sam next mon", "2027-03-08"],
  ["Call Sam tonight", "2027-03-03"],
  ["tomorrow Call Sam", "2027-03-04"],
  ["Call Sam the day after tomorrow", "2027-03-05"],
  ["Call Sam in 3 days time", "2027-03-06"],
  ["Call Sam in two weeks", "2027-03-17"],
  ["Call Sam next week", "2027-03-08"],
  ["Call Sam this weekend", "2027-03-06"],
  ["Call Sam by the end of the month", "2027-03-31"],
  ["Call Sam by the end of next week", "2027-03-12"],
  ["Call Sam end of next month", "2027-04-30"],
  ["Call Sam by end of February", "2028-02-29"],
  ["Call Sam on the 2nd", "2027-04-02"],
  ["Call Sam 1 March", "2027-03-01"],
  ["Call Sam 2 Jan", "2028-01-02"],
  ["Call Sam 29 Feb", "2028-02-29"],
  ["Call Sam due May 5th, 2028", "2028-05-05"],
  ["Call Sam next Tuesday 16 March", "2027-03-16"],
  ["Call Sam 2027-12-24", "2027-12-24"],
  ["Call Sam 24.12.2027", "2027-12-24"],
  ["Call Sam 13/5", "2027-05-13"],
  ["Call Sam 5/13", "2027-05-13"],
])("%s is due %s, beyond doubt", (line, dueOn) =>
  expect(read(line)).toEqual({
    title: "Call Sam",
    fields: { dueOn },
    guesses: [{ text: expect.any(String), says: expect.stringMatching(/^Due /), fields: { dueOn } }],
  }),
);

test.each([
  [
    "Call Sam about the quote fri #work !1 @phone 15m",
    "Call Sam about the quote",
    { dueOn: "2027-03-05", domain: "work", priority: "P1", context: "phone", estimateMinutes: 15 },
  ],
  ["Call Sam by fri 3pm", "Call Sam", { dueOn: "2027-03-05", dueAt: "15:00" }],
  ["Call Sam, tomorrow.", "Call Sam.", { dueOn: "2027-03-04" }],
  [
    "Tax return 31 Jan !hard #money #paper",
    "Tax return",
    { dueOn: "2027-01-31", dueKind: "hard", tags: ["money", "paper"] },
  ],
  ["Write 1.5h tomorrow", "Write", { dueOn: "2027-03-04", estimateMinutes: 90 }],
  ["Write 1h30", "Write", { estimateMinutes: 90 }],
  ["Write for 2 hours", "Write", { estimateMinutes: 120 }],
  ["Learn C# someday #life", "Learn C#", { someday: true, domain: "life" }],
  ['Read "Friday" tomorrow', 'Read "Friday"', { dueOn: "2027-03-04" }],
  ["给妈妈打电话 🎂 tomorrow", "给妈妈打电话 🎂", { dueOn: "2027-03-04" }],
])("%s", (line, title, fields) => expect(read(line)).toEqual({ title, fields, guesses: expect.any(Array) }));

test.each([
  ["every month on the 31st", { unit: "month", monthDay: 31 }],
  ["on the last day of every month", { unit: "month", monthDay: 31 }],
  ["last day of every month", { unit: "month", monthDay: 31 }],
  ["at the end of each month", { unit: "month", monthDay: 31 }],
  ["on the first of every month", { unit: "month", monthDay: 1 }],
  ["every 15th", { unit: "month", monthDay: 15 }],
  ["quarterly", { every: 3, unit: "month" }],
  ["on Tuesdays", { unit: "week", weekdays: ["tue"], missedAsOne: true }],
  ["every fri, mon and wed", { unit: "week", weekdays: ["mon", "wed", "fri"], missedAsOne: true }],
  ["every weekday", { unit: "week", weekdays: ["mon", "tue", "wed", "thu", "fri"], missedAsOne: true }],
  ["every other thursday", { every: 2, unit: "week", weekdays: ["thu"], missedAsOne: true }],
  ["every other day", { every: 2, unit: "day", missedAsOne: true }],
  ["six months after the last visit", { every: 6, unit: "month", from: "completion" }],
  ["every tue from 16 March", { unit: "week", weekdays: ["tue"], missedAsOne: true }, "2027-03-16"],
  ["every year on 5 June", { unit: "year" }, "2027-06-05"],
  ["every March 5", { unit: "year" }, "2027-03-05"],
])("a chore %s", (words, repeat, dueOn?: string) =>
  expect(read(`Chore ${words}`)).toEqual({
    title: "Chore",
    fields: {
      repeat: { every: 1, from: "schedule", missed: "carry", ...repeat },
      dueOn: dueOn ?? expect.any(String),
    },
    guesses: expect.any(Array),
  }),
);

test.each([
  "Buy sun cream",
  "Buy the Sunday Times",
  "Watch Friday Night Lights",
  "Feed the cat that sat",
  "Book SAT",
  "Ask May about it",
  "Buy 2 mar bars",
  "Add 1/2 cup of sugar",
  "Support 24/7",
  "Score was 45/60",
  "Pay invoice 1234-56-78",
  "Pay the invoice from 5 March",
  "Notes on Monday's meeting",
  "Rename 2027-03-05.md",
  "Open [[Plan for tomorrow fri]]",
  "Move to the 3rd floor",
  "Send the weekly report",
  "Cancel the daily",
  "Mondays are awful",
  "Gym mon wed fri",
  "Pills every 8 hours",
  "Buy 5m of cable",
  "Email bob@home.example @nowhere",
  "Fix bug #123",
  "tomorrow",
])("nothing is read into: %s", (line) =>
  expect(read(line)).toEqual({ title: line, fields: {}, guesses: [] }),
);

test.each([
  ["by 4/5", "Europe/London", "2027-05-04", "Mon 5 Apr 2027"],
  ["by 4/5", "America/Chicago", "2027-04-05", "Tue 4 May 2027"],
  ["next fri", "UTC", "2027-03-12", "Fri 5 Mar 2027"],
  ["wed", "UTC", "2027-03-03", "Wed 10 Mar 2027"],
  ["Fri 8 March", "UTC", "2027-03-08", "Fri 5 Mar 2027"],
])("%s in %s is %s, and says what else it could be", (words, timeZone, dueOn, doubt) =>
  expect(read(`Pay ${words}`, { timeZone }).guesses).toMatchObject([
    { fields: { dueOn }, doubt: expect.stringContaining(doubt) },
  ]),
);

test.each([
  ["31 April", "There is no 31 April."],
  ["29 Feb 2027", "There is no 29 February 2027."],
  ["2027-13-01", "There is no month 13."],
  ["by 31/2", "There is no 31 February."],
  ["on the 32nd", "No month has a 32nd."],
  ["every 30 February", "There is no 30 February."],
  ["monthly on the 32nd", "never occurs"],
  ["every 0 days", "never occurs"],
  ["every 1000 days", "at most 999 days"],
  ["every month on friday", "does not fall on set weekdays"],
])("%s is refused with the reason", (words, reason) =>
  expect(checkCapture(read(`Pay ${words}`))).toMatchObject({
    ok: false,
    refusal: { detail: expect.stringContaining(reason) },
  }),
);

test("a guess that is taken back returns to the title, and the others stay", () =>
  expect(parseCaptureLine("Run 100m sat !1", AROUND, ["100m"])).toMatchObject({
    title: "Run 100m",
    fields: { dueOn: "2027-03-06", priority: "P1" },
    guesses: { length: 2 },
  }));

test("whatever is typed has a title, and a day only if that exists and is at most two months back", () => {
  const word = fc.constantFrom(
    ...'Call every other on the by in next of 0 2 31 31st 29 feb may fri Mondays week month 2/3 5m #a !1 " , 桂'.split(
      " ",
    ),
  );
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 8 }), anyCalendarDay, (words, { day: today }) => {
      const {
        title,
        fields: { dueOn = today },
      } = read(words.join(" "), { today });
      expect([title !== "", isDay(dueOn), dueOn >= addMonths(today, -2)]).toEqual([true, true, true]);
    }),
    { ...FAST_CHECK_OPTIONS, numRuns: FAST_CHECK_OPTIONS.numRuns * 5 },
  );
});
