import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { parseCaptureLine } from "@/lib/domain/capture/parse-capture";
import { expectedCapture, type LabelledLine } from "./labels";

// The unseen lines were written without sight of the reader. To score another file, name it in DATE_LINES.
const FILES = process.env.DATE_LINES
  ? [process.env.DATE_LINES]
  : ["lines.json", "unseen-lines.json"].map((name) => `tests/dates/${name}`);
/** Every weekday, across a year's end, and a day in summer. */
const DAYS = [
  "2026-12-28",
  "2026-12-29",
  "2026-12-30",
  "2026-12-31",
  "2027-01-01",
  "2027-01-02",
  "2027-01-03",
  "2027-06-16",
];
const ZONES = { GB: "Europe/London", US: "America/New_York" };

function capture({ line, english }: LabelledLine, today: string) {
  const { title, fields } = parseCaptureLine(line, {
    today,
    timeZone: ZONES[english],
    domains: [],
    contexts: [],
  });
  const { dueOn, dueAt, repeat } = fields;
  if (!repeat) return { title, dueAt, dueOn };
  const {
    unit,
    every,
    weekdays = [],
    positions = [],
    monthDay,
    monthDays = monthDay ? [monthDay] : [],
    until,
    from,
  } = repeat;
  return {
    title,
    dueAt,
    dueOn,
    repeat: { unit, every, weekdays, positions: positions.toSorted((a, b) => a - b), monthDays, until, from },
  };
}

test.each(FILES)("the labelled lines of %s are read rightly on every weekday", (file) => {
  const faults = { wrongDay: [] as string[], noDay: [] as string[], other: [] as string[] };
  for (const label of JSON.parse(readFileSync(file, "utf8")) as LabelledLine[]) {
    const misses = DAYS.map((today) => ({
      today,
      got: capture(label, today),
      right: expectedCapture(label, today),
    })).filter(({ got, right }) => !isDeepStrictEqual(got, right));
    const wrongDay = misses.find(({ got, right }) => got.dueOn && got.dueOn !== right.dueOn);
    const noDay = misses.find(({ got, right }) => !got.dueOn && right.dueOn);
    const miss = wrongDay ?? noDay ?? misses[0];
    if (miss)
      faults[wrongDay ? "wrongDay" : noDay ? "noDay" : "other"].push(
        `${label.line}: ${JSON.stringify(miss).replaceAll('"', "")}`,
      );
  }
  const score = Object.entries(faults).map(([kind, lines]) => `${kind} ${lines.length}`);
  expect(faults, score.join(", ")).toEqual({ wrongDay: [], noDay: [], other: [] });
});
