import { accept, type Decision, refuseField } from "../decision";
import { type Clock, clockAfter, instantAt, minutesUntil } from "./clock";
import { LAST_DAY } from "./days";
import { anchored, checkRhythm, firstFitting, occurrencesBetween, type Rhythm } from "./repeat";
import {
  addDays,
  addSeconds,
  type Day,
  dayIn,
  dayOfTime,
  earliest,
  isDay,
  latest,
  MINUTE,
  type Time,
} from "./time";

export const APPOINTMENT_KINDS = ["appointment", "commitment"] as const;
export type AppointmentKind = (typeof APPOINTMENT_KINDS)[number];

export const APPOINTMENT_STATES = [
  "planned",
  "cancelled",
  /** It has passed, and the owner has put it away. */
  "archived",
  /** It passed while the owner was away, so nobody knows whether it took place. */
  "unconfirmed",
  /** The batch that made it was undone. */
  "undone",
] as const;
type AppointmentState = (typeof APPOINTMENT_STATES)[number];

/** When something takes place, by the owner's own clock. */
export interface Schedule {
  on: Day;
  /** With a repeat, where that ends. Without, the last of several days. */
  lastOn: Day | null;
  at: Clock | null;
  minutes: number | null;
  repeat: Rhythm | null;
}

/** Days if it has no time, and then the end is not part of it. */
export interface Times {
  start: Time;
  end?: Time | undefined;
}

export type ScheduleRequest = Partial<Schedule> & { endsAt?: Clock | undefined };

export function decideSchedule(
  kind: AppointmentKind,
  present: Schedule | null,
  { endsAt, ...asked }: ScheduleRequest,
  today: Day,
): Decision<Schedule> {
  const { on: given, at = null, minutes = null, repeat: wanted } = { ...present, ...asked };
  // The end of a series is not the last day of one long appointment, nor the other way round.
  const { lastOn = Boolean(wanted) === Boolean(present?.repeat) ? (present?.lastOn ?? null) : null } = asked;
  if (!wanted && kind === "commitment")
    return refuseField(
      "repeat",
      "A commitment needs its weekdays.",
      'Send "repeat": {"unit": "week", "weekdays": ["mon"]}.',
    );
  if (!wanted && !given) return refuseField("on", "An appointment needs a date or a repeat.");
  if (endsAt && !at) return refuseField("at", "An end needs a start.");
  if (endsAt && asked.minutes) return refuseField("endsAt", "Give either an end or a length.");

  // A new day of the month replaces the anchor of the old one.
  const rhythm =
    wanted && checkRhythm(asked.on && !asked.repeat ? { ...wanted, monthDay: undefined } : wanted);
  if (rhythm && !rhythm.ok) return rhythm;
  const on = rhythm ? firstFitting(rhythm.value, given ?? today) : (given ?? today);
  if (lastOn !== null && lastOn < on)
    return refuseField("lastOn", `It would never occur: its first day is ${on}, and its last ${lastOn}.`);
  return accept({
    on,
    lastOn,
    at,
    minutes: at && endsAt ? minutesUntil(at, endsAt) : minutes,
    repeat: rhythm ? anchored(rhythm.value, on) : null,
  });
}

/** Those that touch the days from `from` to `to`. */
export function timesOf(
  { on, lastOn, at, minutes, repeat }: Schedule,
  from: Day,
  to: Day,
  timeZone: string,
): Times[] {
  // Most of a calendar lies ahead, and time zones are slow to work out.
  if (on > to) return [];
  // The end is by the clock too, so that a night shift ends at six when the clocks have changed.
  const until = clockAfter(at ?? "00:00", minutes ?? 0);
  // One that started earlier can run into the first day.
  const days = repeat
    ? occurrencesBetween(repeat, on, addDays(from, -until.days), earliest(lastOn ?? to, to))
    : [on];
  return days
    .map((day): Times => {
      const last = repeat ? day : (lastOn ?? day);
      if (!at) return { start: day, end: addDays(last, 1) };
      const start = instantAt(timeZone, day, at);
      if (last === day && !minutes) return { start };
      const end = instantAt(timeZone, latest(last, addDays(day, until.days)), until.clock);
      return { start, end: end > start ? end : addSeconds(start, (minutes ?? 0) * MINUTE) };
    })
    .filter((times) => dayOfTime(timeZone, times.start) <= to && lastDayOf(times, timeZone) >= from);
}

export function lastDayOf({ start, end }: Times, timeZone: string): Day {
  if (end === undefined || end <= start) return dayOfTime(timeZone, start);
  return isDay(end) ? addDays(end, -1) : dayIn(timeZone, addSeconds(end, -1));
}

/** The state after an edit. `lastOn` is as the edit leaves it. */
export function decideState(
  present: { state: AppointmentState; lastOn: Day | null },
  asked: { state: AppointmentState | undefined; isMoved: boolean; on: Day | undefined },
  today: Day,
): Decision<AppointmentState> {
  const lastOn = present.lastOn ?? LAST_DAY;
  // One that has days to come once more is on again. A cancelled one must be given its day.
  const isOnAgain =
    asked.isMoved && lastOn >= today && (present.state !== "cancelled" || asked.on !== undefined);
  const state = asked.state ?? (isOnAgain ? "planned" : present.state);
  return state === "archived" && lastOn > today
    ? refuseField("state", "It has not passed yet.", "Cancel it, or give its repeat a last day.")
    : accept(state);
}
