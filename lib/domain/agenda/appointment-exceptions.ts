import { keysOf, pick } from "../values";
import { MAX_DATE } from "./days";
import {
  type AppointmentSchedule,
  expandSchedule,
  lastDayOfSpan,
  scheduleOfSpan,
  type TimeSpan,
} from "./schedule";
import { addDays, type Day, earlierTime, toLocalDay } from "./time";
import { addMinutesToTime, type TimeOfDay } from "./time-of-day";

/** How an occurrence differs from what its series gives. */
export interface OccurrenceChange {
  cancelled?: boolean;
  /** By how many days it is moved. */
  shift?: number;
  at?: TimeOfDay | null;
  minutes?: number | null;
  title?: string;
  place?: string | null;
  people?: string[];
}

export interface AppointmentException {
  /** The day that the series gives the occurrence. It stays the occurrence's name wherever that is moved to. */
  day: Day;
  /** Whether later occurrences change too. Only a calendar's series needs this, since Docket's own are split in two. */
  andLater: boolean;
  change: OccurrenceChange;
}

/** A repeating appointment, whether its rule is Docket's or a calendar's. */
export interface Series {
  /** Lists what the rule alone gives in a range of days. */
  timesBetween: (from: Day, to: Day) => TimeSpan[];
  schedule: AppointmentSchedule | null;
  exceptions: AppointmentException[];
  timeZone: string;
}

export interface SeriesOccurrence {
  day: Day;
  /** Its times by the rule alone. */
  given: TimeSpan;
  times: TimeSpan;
  change: OccurrenceChange;
}

export const OCCURRENCE_TIME_FIELDS = ["shift", "at", "minutes"] as const;
export const OCCURRENCE_DETAIL_FIELDS = ["title", "place", "people"] as const;

/** Lists the occurrences that touch a range of days once their exceptions are applied, earliest first. */
export function listSeriesOccurrences(series: Series, from: Day, to: Day): SeriesOccurrence[] {
  const { exceptions, timeZone } = series;
  // An occurrence can be moved or stretched into the range from outside it.
  const onward = exceptions.filter(({ andLater }) => andLater).map(({ change }) => change);
  const shifts = onward.map(({ shift = 0 }) => shift);
  const first = addDays(from, -Math.max(0, ...shifts) - Math.max(0, ...onward.map(daysOfLength)));
  const last = earlierTime(
    addDays(to, -Math.min(0, ...shifts)),
    lastDayBeforeCancelled(exceptions) ?? MAX_DATE,
  );
  const near =
    first <= last ? series.timesBetween(first, last).map((times) => applyExceptions(series, times)) : [];
  const brought = exceptions.flatMap(({ day, andLater, change }) => {
    const standsApart = change.cancelled === false || OCCURRENCE_TIME_FIELDS.some((field) => field in change);
    const mayTouch = !andLater && standsApart && addDays(day, changeOnDay(exceptions, day).shift ?? 0) <= to;
    return mayTouch && !near.some((one) => one.day === day) ? (findSeriesOccurrence(series, day) ?? []) : [];
  });
  return [...near, ...brought]
    .filter(
      ({ times, change }) =>
        !change.cancelled &&
        toLocalDay(timeZone, times.start) <= to &&
        lastDayOfSpan(times, timeZone) >= from,
    )
    .sort((a, b) => a.times.start.localeCompare(b.times.start));
}

/** Finds the occurrence that the series gives a day, even if it was moved or cancelled. */
export function findSeriesOccurrence(series: Series, day: Day): SeriesOccurrence | undefined {
  const given = series.timesBetween(day, day).find(({ start }) => toLocalDay(series.timeZone, start) === day);
  return given && applyExceptions(series, given);
}

/** Describes an occurrence as an appointment of its own. */
export function scheduleOfOccurrence(
  { schedule, timeZone }: Pick<Series, "schedule" | "timeZone">,
  { times, change }: Pick<SeriesOccurrence, "times" | "change">,
): AppointmentSchedule {
  return {
    ...scheduleOfSpan(times, timeZone),
    ...pick(schedule ?? change, ["at", "minutes"]),
    ...pick(change, ["at", "minutes"]),
  };
}

/** Returns an occurrence's times after a change. */
export function changeTimes(
  series: Pick<Series, "schedule" | "timeZone">,
  given: TimeSpan,
  change: OccurrenceChange,
): TimeSpan {
  if (!OCCURRENCE_TIME_FIELDS.some((field) => field in change)) return given;
  const { shift = 0 } = change;
  const own = scheduleOfOccurrence(series, { times: given, change });
  const [on, lastOn] = [addDays(own.on, shift), own.lastOn && addDays(own.lastOn, shift)];
  return expandSchedule({ ...own, on, lastOn }, on, on, series.timeZone)[0] ?? given;
}

/** Adds up the exceptions that reach a day. The occurrence's own has the last word. */
export function changeOnDay(exceptions: AppointmentException[], day: Day): OccurrenceChange {
  return exceptions
    .filter((one) => (one.andLater ? one.day <= day : one.day === day))
    .sort((a, b) => Number(b.andLater) - Number(a.andLater) || a.day.localeCompare(b.day))
    .reduce<OccurrenceChange>((all, { change }) => ({ ...all, ...change }), {});
}

export function addException(exceptions: AppointmentException[], added: AppointmentException) {
  const isSame = ({ day, andLater }: AppointmentException) =>
    day === added.day && andLater === added.andLater;
  const change = { ...exceptions.find(isSame)?.change, ...added.change };
  const others = exceptions.filter((one) => !isSame(one));
  const isOverruled = ({ day, andLater }: AppointmentException) =>
    added.andLater && (andLater || change.cancelled === true) && day > added.day;
  return [...forgetChanges(others, keysOf(added.change), isOverruled), { ...added, change }].filter(
    hasChange,
  );
}

/** Takes fields out of some exceptions, so that those occurrences follow their series in them again. */
export function forgetChanges(
  exceptions: AppointmentException[],
  fields: readonly string[],
  isMeant: (exception: AppointmentException) => boolean,
) {
  return exceptions
    .map((one) => {
      const kept = keysOf(one.change).filter((field) => !isMeant(one) || !fields.includes(field));
      return { ...one, change: pick(one.change, kept) };
    })
    .filter(hasChange);
}

/** Drops the exceptions of days on which the series no longer occurs. */
export function dropOrphanedExceptions(series: Series) {
  return series.exceptions.filter(({ day, andLater }) => andLater || findSeriesOccurrence(series, day));
}

/** Returns the day on which a series ends because everything after it was cancelled. */
export function lastDayBeforeCancelled(exceptions: AppointmentException[]): Day | undefined {
  const onward = exceptions.filter(({ andLater }) => andLater).sort((a, b) => a.day.localeCompare(b.day));
  const resumed = onward.findLastIndex(({ change }) => change.cancelled === false);
  const cut = onward.slice(resumed + 1).find(({ change }) => change.cancelled);
  return cut && addDays(cut.day, -1);
}

function applyExceptions(series: Series, given: TimeSpan): SeriesOccurrence {
  const day = toLocalDay(series.timeZone, given.start);
  const change = changeOnDay(series.exceptions, day);
  return { day, given, change, times: changeTimes(series, given, change) };
}

function daysOfLength({ minutes }: OccurrenceChange): number {
  return addMinutesToTime("23:59", minutes ?? 0).days + 1;
}

function hasChange({ change }: AppointmentException): boolean {
  return keysOf(change).length > 0;
}
