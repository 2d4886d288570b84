import { RRuleTemporal } from "rrule-temporal";
import {
  addDays,
  addSeconds,
  type Day,
  DAY,
  dayOfTime,
  type Instant,
  secondsBetween,
} from "@/lib/domain/agenda/time";
import type { CalendarEvent } from "@/lib/domain/routing/item";
import { distinct } from "@/lib/domain/values";
import { withPlainLineEnds } from "@/lib/text/encoding";
import { dayOfValue, isoOf, parseLines, timeOfValue } from "./ical";

type Times = Pick<CalendarEvent, "start" | "end">;

/** Enough for a daily series since 1970. */
const MOST_STEPS = 25_000;

/** Those that touch the days from `from` to `to`. A series that cannot be worked out has only its first. */
export function occurrencesOf(event: CalendarEvent, from: Day, to: Day, timeZone: string): Times[] {
  const { start, end, recurrence } = event;
  const seconds = end ? secondsBetween(start, end) : 0;
  const later = (time: string, by: number) =>
    addSeconds(new Date(time).toISOString(), by).slice(0, time.length);
  let starts = [start];
  try {
    if (recurrence) starts = startsOf(recurrence, timeZone, later(from, -seconds - 2 * DAY), addDays(to, 2));
  } catch {
    // It was reported when it was filed.
  }
  return starts
    .filter(
      (first) =>
        dayOfTime(timeZone, first) <= to &&
        dayOfTime(timeZone, later(first, Math.max(0, seconds - 1))) >= from,
    )
    .map((first) => ({ start: first, end: end && later(first, seconds) }));
}

export function recurrenceProblem({ recurrence, start }: CalendarEvent): string | undefined {
  try {
    if (recurrence) startsOf(recurrence, "UTC", start.slice(0, 10), addDays(start.slice(0, 10), 400));
    return undefined;
  } catch (error) {
    return `The event's repeat could not be read: ${(error as Error).message.replace(/\.$/, "")}.`;
  }
}

function startsOf(recurrence: string, ownZone: string, from: Day, to: Day): string[] {
  const lines = parseLines(withPlainLineEnds(recurrence));
  const first = lines.find(({ name }) => name === "DTSTART");
  if (!first) throw new Error("it has no DTSTART");
  const { day, time, utc } = isoOf(first.value);
  const zone = time && !utc ? (first.parameters.TZID ?? ownZone) : "UTC";
  const listed = (wanted: string) =>
    lines
      .filter(({ name }) => name === wanted)
      .flatMap(({ value, parameters }) =>
        value.split(",").map((one) => timeOfValue(one.replace(/\/.*/, ""), parameters.TZID ?? zone)),
      );

  const rule = lines
    .find(({ name }) => name === "RRULE")
    ?.value.toUpperCase()
    .replace(/(?<=UNTIL=)[^;]+/, (until) => (time ? until : dayOfValue(until).replaceAll("-", "")));
  const compact = (iso: string) => iso.replace(/[-:]|\.\d+/g, "");
  const ruled = rule
    ? expand(`DTSTART;TZID=${zone}:${compact(`${day}T${time ?? "00:00:00"}`)}`, rule, zone, from, to)
    : [];
  const starts = [timeOfValue(first.value, zone), ...ruled, ...listed("RDATE")].map((start) =>
    time ? start : start.slice(0, 10),
  );

  // By the day, since programs write exceptions with all sorts of times.
  const left = listed("EXDATE").map((exception) => dayOfTime(zone, exception));
  return distinct(starts)
    .filter((start) => !left.includes(dayOfTime(zone, start)))
    .sort();
}

function expand(start: string, rule: string, zone: string, from: Day, to: Day): Instant[] {
  if (!/FREQ=(DAILY|WEEKLY|MONTHLY|YEARLY)\b/.test(rule) || /BY(HOUR|MINUTE|SECOND)=\d+,/.test(rule))
    throw new Error("Docket follows only rules that are daily, weekly, monthly or yearly");
  const inUtc = rule.replace(/UNTIL=([^;]+)/, (_, until: string) => {
    const last = timeOfValue(isoOf(until).time ? until : `${until}T235959`, zone);
    return `UNTIL=${last.replace(/[-:]|\.\d+/g, "")}`;
  });
  return new RRuleTemporal({ rruleString: `${start}\nRRULE:${inUtc}`, maxIterations: MOST_STEPS })
    .between(new Date(from), new Date(to), true)
    .map(({ epochMilliseconds }) => new Date(epochMilliseconds).toISOString());
}
