import { and, desc, eq, gte, inArray, isNull, lt, notLike, notInArray, or, type SQL } from "drizzle-orm";
import { selectAll } from "@/db/queries";
import { appointments } from "@/db/schema";
import { type AppointmentKind, type TimeSpan, expandSchedule } from "@/lib/domain/agenda/schedule";
import {
  addDays,
  addSeconds,
  type Day,
  dayInTimeZone,
  toLocalDay,
  HOUR_SECONDS,
  isDay,
  MINUTE_SECONDS,
} from "@/lib/domain/agenda/time";
import { CHANNELS } from "@/lib/domain/intake/channels";
import type { IntakeItem } from "@/lib/domain/intake/item";
import { extractTopicWords } from "@/lib/domain/intake/planner/topics";
import { listEventOccurrences } from "@/lib/intake/recurrence";
import type { ReadContext } from "../context";
import { appointmentRows } from "../tables";
import { type VisibilityFilter, whereVisible } from "../visibility";
import type { Appointment } from "./change";

export const APPOINTMENT_LOOKAHEAD_DAYS = 400;
/**
 * The suffix on the UIDs of exported events. It identifies an event that comes back through a calendar, so that the
 * event is not shown twice.
 */
export const EXPORTED_UID_SUFFIX = "@docket.invalid";
const WHERE_NOT_OWN_EXPORT = notLike(appointments.uid, `%${EXPORTED_UID_SUFFIX}`);

/**
 * Returns the occurrences of appointments in the date range, in time order. An occurrence that was moved or cancelled
 * individually replaces the one that its series would give.
 */
export function listAppointmentOccurrences(
  ctx: ReadContext,
  focus: VisibilityFilter,
  from: Day,
  to: Day,
  kinds: readonly AppointmentKind[] = ["appointment"],
  only?: SQL,
) {
  const { timeZone } = ctx.settings;
  const current = and(
    // Allow one extra day, because the owner's time zone may have changed since `lastOn` was stored.
    or(isNull(appointments.lastOn), gte(appointments.lastOn, addDays(from, -1))),
    notInArray(appointments.state, ["cancelled", "undone"]),
    inArray(appointments.kind, kinds),
    WHERE_NOT_OWN_EXPORT,
    only,
    whereVisible(appointments, focus),
  );
  return selectAll(ctx.db, appointments, current)
    .flatMap((appointment) =>
      appointmentTimesBetween(ctx, appointment, from, to).map((times) => ({ appointment, ...times })),
    )
    .sort(
      (a, b) =>
        toLocalDay(timeZone, a.start).localeCompare(toLocalDay(timeZone, b.start)) ||
        a.start.length - b.start.length ||
        a.start.localeCompare(b.start),
    );
}

export function appointmentTimesBetween(
  { db, settings: { timeZone } }: ReadContext,
  { schedule, event, uid }: Appointment,
  from: Day,
  to: Day,
): TimeSpan[] {
  if (schedule) return expandSchedule(schedule, from, to, timeZone);
  const found = event ? listEventOccurrences(event, from, to, timeZone) : [];
  const series =
    found.length > 0 && (event?.recurrence ?? event?.recurrenceId)
      ? appointmentRows.allBy(db, "uid", uid)
      : [];
  if (series.some((other) => other.state === "cancelled" && other.event?.recurrenceId === undefined))
    return [];
  const replaced = event?.recurrence
    ? series.filter(({ state }) => state !== "undone").map((other) => other.event?.recurrenceId)
    : [];
  return found.filter(({ start }) => !replaced.includes(start));
}

/** Returns the appointments that are over and not yet archived, latest first. */
export function listPastAppointments({ db }: ReadContext, focus: VisibilityFilter, today: Day) {
  const over = and(
    eq(appointments.state, "planned"),
    lt(appointments.lastOn, today),
    eq(appointments.kind, "appointment"),
    WHERE_NOT_OWN_EXPORT,
    whereVisible(appointments, focus),
  );
  return selectAll(db, appointments, over, desc(appointments.lastOn));
}

/** A recording can start before its appointment does, and is saved after the end. */
const RECORDING_MARGIN = { before: 15 * MINUTE_SECONDS, after: HOUR_SECONDS };

/**
 * Finds the appointment that a meeting recording belongs to: the only one that day whose title shares a topic with the
 * recording's, or else the only one in progress at the time.
 */
export function findAppointmentForMeeting(
  ctx: ReadContext,
  { channel, occurredAt, title, origin }: Omit<IntakeItem, "text">,
): Appointment | undefined {
  if (!CHANNELS[channel].isConversation) return undefined;
  const day = dayInTimeZone(ctx.settings.timeZone, occurredAt);
  const topics = extractTopicWords(title ?? origin?.replace(/\.\w+$/, "") ?? "");
  const ofDay = listAppointmentOccurrences(ctx, ctx.actor, day, day);
  const named = ofDay.filter(({ appointment }) =>
    extractTopicWords(appointment.title).some((topic) => topics.includes(topic)),
  );
  const during = (named.length > 0 ? named : ofDay).filter(
    ({ start, end = start }) =>
      !isDay(start) &&
      addSeconds(start, -RECORDING_MARGIN.before) <= occurredAt &&
      occurredAt <= addSeconds(end, RECORDING_MARGIN.after),
  );
  return [named, during].find((found) => found.length === 1)?.[0]?.appointment;
}
