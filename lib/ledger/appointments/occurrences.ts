import { and, gte, isNull, or, sql } from "drizzle-orm";
import { appointments } from "@/db/schema";
import { appointmentView } from "@/lib/contracts/views/intake";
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
import { fail, refuseField } from "@/lib/domain/decision";
import type { Item } from "@/lib/domain/routing/item";
import { topicsOf } from "@/lib/domain/routing/planner/topics";
import { occurrencesOf } from "@/lib/intake/recurrence";
import type { Query, Reading } from "../context";
import { pageOfAll } from "../paging";
import { appointmentRows, messageRows } from "../tables";
import { project } from "../views";
import { type Focus, focusOf, visible } from "../visibility";

export type Appointment = typeof appointments.$inferSelect;

export interface Occurrence {
  appointment: Appointment;
  start: string;
  end?: string | undefined;
}

const USUAL_DAYS = 14;
const MOST_DAYS = 400;

/** In order. One that has been moved or cancelled by itself takes the place of its series' own. */
export function occurrencesIn(
  { db, settings: { timeZone } }: Reading,
  focus: Focus,
  from: Day,
  to: Day,
): Occurrence[] {
  const current = and(
    or(isNull(appointments.lastOn), gte(appointments.lastOn, from)),
    sql`+${appointments.state} = 'planned'`,
    visible(appointments, focus),
  );
  return db
    .select()
    .from(appointments)
    .where(current)
    .all()
    .flatMap((appointment) => {
      const { event, uid } = appointment;
      const found = occurrencesOf(event, from, to, timeZone);
      const family =
        found.length > 0 && (event.recurrence ?? event.recurrenceId)
          ? appointmentRows.allBy(db, "uid", uid)
          : [];
      if (family.some((other) => other.state === "cancelled" && other.event.recurrenceId === undefined))
        return [];
      const replaced = event.recurrence
        ? family.filter(({ state }) => state !== "archived").map((other) => other.event.recurrenceId)
        : [];
      return found
        .filter(({ start }) => !replaced.includes(start))
        .map((times) => ({ appointment, ...times }));
    })
    .sort(
      (a, b) =>
        dayOfTime(timeZone, a.start).localeCompare(dayOfTime(timeZone, b.start)) ||
        a.start.length - b.start.length ||
        a.start.localeCompare(b.start),
    );
}

export const listAppointments: Query<"listAppointments"> = (
  ctx,
  { from = ctx.today, to = addDays(from, USUAL_DAYS - 1), domain, ...paging },
) => {
  if (to < from || to > addDays(from, MOST_DAYS))
    fail(refuseField("to", `It must be on or after "from", and within ${MOST_DAYS} days of it.`));
  const page = pageOfAll(occurrencesIn(ctx, focusOf(ctx.actor, domain), from, to), paging);
  const items = page.items.map(({ appointment, start, end = null }) =>
    project(appointmentView, {
      ...appointment,
      on: dayOfTime(ctx.settings.timeZone, start),
      start,
      end,
      repeats: appointment.event.recurrence !== undefined,
      place: appointment.event.place ?? null,
      sourceNote: messageRows.get(ctx.db, appointment.messageId).sourceNote,
    }),
  );
  return { ...page, items };
};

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
