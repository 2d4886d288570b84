import { expect, test } from "vitest";
import { type DateLimits, fitReading, writeDateValue } from "@/components/dates/meaning";
import { readDateField } from "@/lib/domain/dates/read";

const said = { today: "2026-12-30", timeZone: "Europe/London" };
const read = (text: string, limits: DateLimits = {}) => fitReading(text, readDateField(text, said), limits);

test.each([
  { day: "2020-03-04", time: null },
  { day: "2026-12-01", time: "00:00" },
  { day: "2026-12-29", time: "15:00" },
  { day: "2026-12-30", time: "03:30" },
  { day: "2026-12-31", time: null },
  { day: "2027-01-08", time: "03:30" },
  { day: "2031-05-31", time: "15:00" },
  { day: null, time: null },
])("a date field reads back what it writes for $day $time", (value) => {
  expect(read(writeDateValue(value, said.today), { takesTime: true })).toEqual({ value });
});

test.each([
  ["fri 3pm", {}],
  ["every friday", {}],
  ["0027-03-04", {}],
  ["30 Feb", {}],
  ["yesterday", { min: said.today }],
  ["tomorrow", { max: said.today }],
])("a date field refuses “%s”, and quotes it", (text, limits) => {
  expect(read(text, limits)).toEqual({ problem: expect.stringContaining(`“${text}”`) });
});

test("a date field names the days beside today", () =>
  expect(
    ["2026-12-28", "2026-12-29", "2026-12-30", "2026-12-31"].map((day) =>
      writeDateValue({ day }, said.today),
    ),
  ).toEqual(["28 Dec 2026", "Yesterday", "Today", "Tomorrow"]));

test("a date field offers two readings, unless it can hold only one of them", () => {
  expect(read("3/4").choices?.map(({ day }) => day)).toEqual(["2027-04-03", "2027-03-04"]);
  expect(read("3/4").value).toBeUndefined();
  expect(read("3/4", { min: "2027-04-01" }).value?.day).toBe("2027-04-03");
});
