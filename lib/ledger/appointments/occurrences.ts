import { and, desc, eq, gte, isNull, lt, notLike, or, sql, type SQL } from "drizzle-orm";
import { appointments } from "@/db/schema";
import { isOneOf } from "@/db/schema/columns";
import { type AppointmentKind, type Times, timesOf } from "@/lib/domain/agenda/schedule";
import {
  addDays,
  addSeconds,
  type Day,
  dayIn,
  dayOfTime,
  HOUR,
  isDay,
  MINUTE,
} from "@/lib/domain/agenda/time";
import type { Item } from "@/lib/domain/routing/item";
import { topicsOf } from "@/lib/domain/routing/planner/topics";
import { occurrencesOf } from "@/lib/intake/recurrence";
import type { Reading } from "../context";
import { appointmentRows } from "../tables";
import { type Focus, focusOf, visible } from "../visibility";
import type { Appointment } from "./change";

export type Occurrence = Times & { appointment: Appointment };

export const LOOK_AHEAD_DAYS = 400;
/** Ends the UID of an exported event, so that one which comes back through a calendar is not shown twice. */
export const OWN_UID = "@docket.invalid";
const IS_NO_ECHO = notLike(appointments.uid, `%${OWN_UID}`);

/** In order. One that has been moved or cancelled by itself takes the place of its series' own. */
export function occurrencesIn(
  ctx: Reading,
  focus: Focus,
  from: Day,
  to: Day,
  kinds: readonly AppointmentKind[] = ["appointment"],
  only?: SQL,
): Occurrence[] {
  const {
    db,
    settings: { timeZone },
  } = ctx;
  const current = and(
    // A day's grace, since the owner's zone can have changed.
    or(isNull(appointments.lastOn), gte(appointments.lastOn, addDays(from, -1))),
    isOneOf(sql`+${appointments.state}`, ["planned", "archived", "unconfirmed"]),
    isOneOf(appointments.kind, kinds),
    IS_NO_ECHO,
    only,
    visible(appointments, focus),
  );
  return db
    .select()
    .from(appointments)
    .where(current)
    .all()
    .flatMap((appointment) =>
      timesOfAppointment(ctx, appointment, from, to).map((times) => ({ appointment, ...times })),
    )
    .sort(
      (a, b) =>
        dayOfTime(timeZone, a.start).localeCompare(dayOfTime(timeZone, b.start)) ||
        a.start.length - b.start.length ||
        a.start.localeCompare(b.start),
    );
}

export function timesOfAppointment(
  { db, settings: { timeZone } }: Reading,
  { schedule, event, uid }: Appointment,
  from: Day,
  to: Day,
): Times[] {
  if (schedule) return timesOf(schedule, from, to, timeZone);
  const found = event ? occurrencesOf(event, from, to, timeZone) : [];
  const family =
    found.length > 0 && (event?.recurrence ?? event?.recurrenceId)
      ? appointmentRows.allBy(db, "uid", uid)
      : [];
  if (family.some((other) => other.state === "cancelled" && other.event?.recurrenceId === undefined))
    return [];
  const replaced = event?.recurrence
    ? family.filter(({ state }) => state !== "undone").map((other) => other.event?.recurrenceId)
    : [];
  return found.filter(({ start }) => !replaced.includes(start));
}

/** Those that are over and have not been put away, the latest first. */
export function passedIn({ db }: Reading, focus: Focus, today: Day): Appointment[] {
  const over = and(
    eq(appointments.state, "planned"),
    lt(appointments.lastOn, today),
    eq(appointments.kind, "appointment"),
    IS_NO_ECHO,
    visible(appointments, focus),
  );
  return db.select().from(appointments).where(over).orderBy(desc(appointments.lastOn)).all();
}

/** A recording can start a little early, and its file is saved some time after the end. */
const SLACK = { before: 15 * MINUTE, after: HOUR };

/** The event of that day that shares its title's words, or else the only one that was under way. */
export function appointmentOfMeeting(
  ctx: Reading,
  { channel, occurredAt, title, origin }: Omit<Item, "text">,
): Appointment | undefined {
  if (channel !== "meeting") return undefined;
  const day = dayIn(ctx.settings.timeZone, occurredAt);
  const topics = topicsOf(title ?? origin?.replace(/\.\w+$/, "") ?? "");
  const ofDay = occurrencesIn(ctx, focusOf(ctx.actor), day, day);
  const named = ofDay.filter(({ appointment }) =>
    topicsOf(appointment.title).some((topic) => topics.includes(topic)),
  );
  const during = (named.length > 0 ? named : ofDay).filter(
    ({ start, end = start }) =>
      !isDay(start) &&
      addSeconds(start, -SLACK.before) <= occurredAt &&
      occurredAt <= addSeconds(end, SLACK.after),
  );
  return [named, during].find((found) => found.length === 1)?.[0]?.appointment;
}
