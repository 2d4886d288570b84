import { and, eq, not, sql, type SQL } from "drizzle-orm";
import { appointments } from "@/db/schema";
import {
  type AgendaItem,
  type AppointmentView,
  appointmentView,
  occurrenceView,
} from "@/lib/contracts/views/agenda";
import { clockIn, spellMinutes } from "@/lib/domain/agenda/clock";
import { daysFrom } from "@/lib/domain/agenda/days";
import {
  APPOINTMENT_KINDS,
  type AppointmentKind,
  lastDayOf,
  type Schedule,
  type Times,
} from "@/lib/domain/agenda/schedule";
import {
  addDays,
  type Day,
  dayOfTime,
  earliest,
  isDay,
  MINUTE,
  secondsBetween,
} from "@/lib/domain/agenda/time";
import { fail, refuseField } from "@/lib/domain/decision";
import { pick } from "@/lib/domain/values";
import { writeCalendar } from "@/lib/integrations/write-calendar";
import { type Scope, type Section, sectionOf } from "../agenda/section";
import { nameOfCard } from "../cards/find";
import type { Query, Reading } from "../context";
import { pageOfAll } from "../paging";
import { messageRows } from "../tables";
import { project } from "../views";
import { focusOf } from "../visibility";
import { type Appointment, findAppointment } from "./change";
import { LOOK_AHEAD_DAYS, occurrencesIn, OWN_UID, passedIn } from "./occurrences";

const USUAL_DAYS = 14;
const EXPORTED_PAST_DAYS = 90;
const LAST_DAY_IN_VIEW = "2999-12-31";
const IS_SERIES = sql`(coalesce(${appointments.schedule} ->> 'repeat', ${appointments.event} ->> 'recurrence') is not null)`;

export const listAppointments: Query<"listAppointments"> = (
  ctx,
  { from = ctx.today, to = addDays(from, USUAL_DAYS - 1), kind, domain, ...paging },
) => {
  if (to < from || to > addDays(from, LOOK_AHEAD_DAYS))
    fail(refuseField("to", `It must be on or after "from", and within ${LOOK_AHEAD_DAYS} days of it.`));
  const page = pageOfAll(occurrencesIn(ctx, focusOf(ctx.actor, domain), from, to, kind), paging);
  const items = page.items.map(({ appointment, start, end = null }) =>
    project(occurrenceView, {
      ...appointment,
      ...inCommon(ctx, appointment),
      on: dayOfTime(ctx.settings.timeZone, start),
      start,
      end,
    }),
  );
  return { ...page, items };
};

export const getAppointment: Query<"getAppointment"> = (ctx, { id }) =>
  viewAppointment(ctx, findAppointment(ctx, id));

export const exportCalendar: Query<"exportCalendar"> = (ctx, { domain }) => {
  const { timeZone } = ctx.settings;
  const marked = (to: Day, which: SQL) =>
    occurrencesIn(
      ctx,
      focusOf(ctx.actor, domain),
      addDays(ctx.today, -EXPORTED_PAST_DAYS),
      to,
      APPOINTMENT_KINDS,
      and(eq(appointments.exported, true), which),
    );
  // Only a series has to be cut off somewhere.
  const events = [
    ...marked(LAST_DAY_IN_VIEW, not(IS_SERIES)),
    ...marked(addDays(ctx.today, LOOK_AHEAD_DAYS), IS_SERIES),
  ].map(({ appointment, ...times }) => ({
    ...pick(appointment, ["title", "place", "people"]),
    ...times,
    uid: `${appointment.id}${repeats(appointment) ? `-${dayOfTime(timeZone, times.start)}` : ""}${OWN_UID}`,
  }));
  return new File([writeCalendar(events, ctx.now)], "docket.ics");
};

export function viewAppointment(ctx: Reading, appointment: Appointment): AppointmentView {
  const named = (id: string | null) => (id && nameOfCard(ctx, id)) || null;
  return project(appointmentView, {
    ...appointment,
    ...inCommon(ctx, appointment),
    ...scheduleOf(ctx, appointment),
    fromCalendar: appointment.schedule === null,
    case: named(appointment.caseId),
    preparation: named(appointment.preparationId),
  });
}

/** A calendar's event gives its first occurrence. */
export function scheduleOf(
  { settings: { timeZone }, today }: Reading,
  { schedule, event }: Appointment,
): Schedule {
  if (schedule) return schedule;
  const { start, end } = event ?? { start: today };
  const [on, lastOn] = [dayOfTime(timeZone, start), lastDayOf({ start, end }, timeZone)];
  if (isDay(start)) return { on, lastOn: lastOn > on ? lastOn : null, at: null, minutes: null, repeat: null };
  return {
    on,
    lastOn: null,
    at: clockIn(timeZone, start),
    minutes: Math.round(secondsBetween(start, end ?? start) / MINUTE) || null,
    repeat: null,
  };
}

/** One item for each day that an occurrence touches. */
export function appointmentsBetween(
  { ctx, focus, only }: Scope,
  from: Day,
  to: Day,
  kinds?: readonly AppointmentKind[],
): Section {
  const { timeZone } = ctx.settings;
  const items = (only ? [] : occurrencesIn(ctx, focus, from, to, kinds)).flatMap(
    ({ appointment, ...times }) => {
      const first = dayOfTime(timeZone, times.start);
      return daysFrom(first > from ? first : from, earliest(lastDayOf(times, timeZone), to)).map((on) => {
        const when = on === first ? spellTimes(times, appointment.schedule?.minutes, timeZone) : "Goes on";
        return itemOfAppointment(ctx, appointment, on, when);
      });
    },
  );
  return sectionOf(items);
}

export function passedAppointments({ ctx, focus, limit, only }: Scope, today: Day): Section {
  const all = only ? [] : passedIn(ctx, focus, today);
  return {
    total: all.length,
    items: all.slice(0, limit).map((one) => itemOfAppointment(ctx, one, scheduleOf(ctx, one).on, "Passed")),
  };
}

function itemOfAppointment(ctx: Reading, appointment: Appointment, on: Day, when: string): AgendaItem {
  const { kind, id, title, place, state, preparationId } = appointment;
  const preparation = preparationId && nameOfCard(ctx, preparationId);
  return {
    kind,
    id,
    title,
    detail: [when, place, state === "unconfirmed" && state].filter(Boolean).join(", "),
    on,
    ...(preparation && { ref: preparation.ref, taskId: preparation.id }),
    ...(repeats(appointment) && { repeats: true }),
  };
}

function spellTimes({ start, end }: Times, minutes: number | null | undefined, timeZone: string): string {
  if (isDay(start)) return minutes ? spellMinutes(minutes) : "All day";
  return end && end > start
    ? `${clockIn(timeZone, start)}–${clockIn(timeZone, end)}`
    : `At ${clockIn(timeZone, start)}`;
}

function repeats({ schedule, event }: Appointment): boolean {
  return Boolean(schedule ? schedule.repeat : event?.recurrence);
}

function inCommon({ db }: Reading, appointment: Appointment) {
  const { messageId } = appointment;
  return {
    repeats: repeats(appointment),
    sourceNote: messageId === null ? null : messageRows.get(db, messageId).sourceNote,
  };
}
