import { RRuleTemporal } from "rrule-temporal";
import {
  addDays,
  addSeconds,
  type Day,
  DAY_SECONDS,
  toLocalDay,
  type Instant,
  isDay,
  secondsBetween,
} from "@/lib/domain/agenda/time";
import type { CalendarEvent } from "@/lib/domain/intake/item";
import { distinct } from "@/lib/domain/values";
import { normaliseLineEndings } from "@/lib/text/encoding";
import { parseIcalAllDayDate, splitIcalDateTime, parseIcal, parseIcalDayOrInstant } from "./ical";
import { type CalendarZone, createZoneFinder } from "./zones";

type Times = Pick<CalendarEvent, "start" | "end">;

/** The most iterations for expanding a recurrence rule. It is enough for a daily series that began in 1970. */
const MAX_ITERATIONS = 25_000;

/**
 * Lists an event's occurrences that overlap the days from `from` to `to`. If its recurrence rule cannot be expanded,
 * only the first occurrence is considered.
 */
export function listEventOccurrences(event: CalendarEvent, from: Day, to: Day, timeZone: string): Times[] {
  const { start, end, recurrence } = event;
  const seconds = end ? secondsBetween(start, end) : 0;
  const later = (time: string, by: number) =>
    addSeconds(new Date(time).toISOString(), by).slice(0, time.length);
  let starts = [start];
  try {
    if (recurrence)
      starts = listStartTimes(recurrence, timeZone, later(from, -seconds - 2 * DAY_SECONDS), addDays(to, 2));
  } catch {
    // An invalid recurrence rule was already reported when the event was filed, so the error is ignored here.
  }
  return starts
    .filter(
      (first) =>
        toLocalDay(timeZone, first) <= to &&
        toLocalDay(timeZone, later(first, Math.max(0, seconds - 1))) >= from,
    )
    .map((first) => ({ start: first, end: end && later(first, seconds) }));
}

export function findRecurrenceProblem({ recurrence, start }: CalendarEvent): string | undefined {
  try {
    if (recurrence) listStartTimes(recurrence, "UTC", start.slice(0, 10), addDays(start.slice(0, 10), 400));
    return undefined;
  } catch (error) {
    return `The event's repeat could not be read: ${(error as Error).message.replace(/\.$/, "")}.`;
  }
}

function listStartTimes(recurrence: string, ownZone: string, from: Day, to: Day): string[] {
  const series = parseIcal(normaliseLineEndings(recurrence));
  const lines = series.properties;
  const first = lines.find(({ name }) => name === "dtstart");
  if (!first) throw new Error("it has no DTSTART");
  const { day, time, utc } = splitIcalDateTime(first.value);
  const isZoned = time && !utc;
  const zoneOf = createZoneFinder(series, isZoned ? ownZone : "UTC");
  const zone = zoneOf(isZoned ? first : undefined);
  const listed = (wanted: string) =>
    lines
      .filter(({ name }) => name === wanted)
      .flatMap((line) => {
        const { toInstant } = line.parameters.tzid ? zoneOf(line) : zone;
        return line.value.split(",").map((one) => parseIcalDayOrInstant(one.replace(/\/.*/, ""), toInstant));
      });

  const rule = lines
    .find(({ name }) => name === "rrule")
    ?.value.toUpperCase()
    .replace(/(?<=UNTIL=)[^;]+/, (until) => (time ? until : parseIcalAllDayDate(until).replaceAll("-", "")));
  const ruled = rule ? expandRule(`${day}T${time ?? "00:00:00"}`, rule, zone, from, to) : [];
  const starts = [parseIcalDayOrInstant(first.value, zone.toInstant), ...ruled, ...listed("rdate")].map(
    (start) => (time ? start : start.slice(0, 10)),
  );

  // Excluded dates are compared by day only, because calendar programs write them with inconsistent times.
  const dayOf = (start: string) => (isDay(start) ? start : zone.toLocal(start).slice(0, 10));
  const left = listed("exdate").map(dayOf);
  return distinct(starts)
    .filter((start) => left.length === 0 || !left.includes(dayOf(start)))
    .sort();
}

/** Expands a rule on the local clock, which rrule-temporal is told is UTC, because it knows only IANA zones. */
function expandRule(start: string, rule: string, zone: CalendarZone, from: Day, to: Day): Instant[] {
  if (!/FREQ=(DAILY|WEEKLY|MONTHLY|YEARLY)\b/.test(rule) || /BY(HOUR|MINUTE|SECOND)=\d+,/.test(rule))
    throw new Error("Docket follows only rules that are daily, weekly, monthly or yearly");
  const asUtc = (local: string) => `${local.replace(/[-:]/g, "")}Z`;
  const localRule = rule.replace(/(?<=UNTIL=)[^;]+/, (until) => {
    const { day, time = "23:59:59", utc } = splitIcalDateTime(until);
    return asUtc(utc ? zone.toLocal(`${day}T${time}Z`) : `${day}T${time}`);
  });
  const rruleString = `DTSTART:${asUtc(start)}\nRRULE:${localRule}`;
  return new RRuleTemporal({ rruleString, maxIterations: MAX_ITERATIONS })
    .between(new Date(from), new Date(to), true)
    .map(({ epochMilliseconds }) => zone.toInstant(new Date(epochMilliseconds).toISOString().slice(0, 19)));
}
