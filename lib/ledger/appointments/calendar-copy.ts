import {
  changeOnDay,
  changeTimes,
  dropOrphanedExceptions,
  forgetChanges,
  OCCURRENCE_DETAIL_FIELDS,
  OCCURRENCE_TIME_FIELDS,
} from "@/lib/domain/agenda/appointment-exceptions";
import { scheduleOfSpan } from "@/lib/domain/agenda/schedule";
import { toLocalDay } from "@/lib/domain/agenda/time";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import type { CalendarEvent } from "@/lib/domain/intake/item";
import { parseMailAddresses } from "@/lib/domain/intake/planner/addresses";
import { distinct, isDeepEqual, keysOf, maxOnScale, pick, pickChangedFields } from "@/lib/domain/values";
import type { ReadContext } from "../context";
import type { Message } from "../intake/messages";
import { messageRows } from "../tables";
import type { Appointment } from "./change";
import { toSeries } from "./series";

// Settles a calendar's copy of an event with what was changed in Docket.

export type CalendarCopy = ReturnType<typeof readCalendarCopy>;

/** Returns an appointment's fields as a calendar's event gives them. */
export function readCalendarCopy(
  { settings: { ownAddresses } }: ReadContext,
  { title, item, sensitivity }: Pick<Message, "title" | "item" | "sensitivity">,
  event: CalendarEvent,
) {
  const everybody = [item.from, ...(item.to ?? [])].flatMap((address) => parseMailAddresses(address ?? ""));
  const others = everybody.filter(({ email = "" }) => !ownAddresses.includes(email));
  const copy: Pick<
    Appointment,
    "title" | "place" | "people" | "state" | "schedule" | "exceptions" | "sensitivity"
  > = {
    title,
    place: event.place ?? null,
    people: [...new Map(others.map(({ name, email }) => [email ?? name, name ?? email ?? ""])).values()],
    state: event.cancelled ? "cancelled" : "planned",
    schedule: null,
    exceptions: null,
    sensitivity,
  };
  return { ...copy, event };
}

function readLastCopy(ctx: ReadContext, { messageId, event, state }: Appointment) {
  const message = messageRows.find(ctx.db, messageId);
  return message && event && state !== "undone" ? readCalendarCopy(ctx, message, event) : undefined;
}

/**
 * Takes from a new copy only what the calendar changed since its last one, so that the owner's changes stay. Where both
 * changed the same thing the calendar is the later word, and `replaced` says what the owner loses.
 */
export function mergeCalendarCopy(ctx: ReadContext, known: Appointment, copy: CalendarCopy) {
  const last = readLastCopy(ctx, known);
  if (!last) return { fields: copy, replaced: [] };
  const differsIn = (...names: (keyof CalendarEvent)[]) =>
    names.some((name) => last.event[name] !== copy.event[name]);

  const news = pickChangedFields(last, pick(copy, OCCURRENCE_DETAIL_FIELDS));
  const isRescheduled = differsIn("start", "end", "recurrence");
  const schedule = isRescheduled ? null : known.schedule;
  const isOwnState =
    known.state === "cancelled"
      ? !differsIn("start", "cancelled")
      : !isRescheduled && !differsIn("cancelled");
  const onward = differsIn("start", "end") ? OCCURRENCE_TIME_FIELDS : [];
  const kept = known.exceptions && forgetChanges(known.exceptions, onward, ({ andLater }) => andLater);
  const exceptions =
    kept && dropOrphanedExceptions(toSeries(ctx, { schedule, event: copy.event, exceptions: kept }));

  const lost = (known.exceptions ?? []).filter(
    (one) => !exceptions?.some((other) => isDeepEqual(one, other)),
  );
  const replaced = [
    ...keysOf(news).filter(
      (field) => !isDeepEqual(known[field], last[field]) && !isDeepEqual(known[field], copy[field]),
    ),
    ...(known.schedule && !schedule ? ["times"] : []),
    ...lost.map(({ day, andLater }) => (andLater ? "times" : `occurrence of ${day}`)),
    ...(known.state === "cancelled" && !last.event.cancelled && !isOwnState && !copy.event.cancelled
      ? ["cancellation"]
      : []),
  ];
  const details = { ...pick(known, OCCURRENCE_DETAIL_FIELDS), ...news };
  const state = isOwnState ? known.state : copy.state;
  return { fields: { ...copy, ...details, state, schedule, exceptions }, replaced: distinct(replaced) };
}

/** When a calendar first sends one occurrence on its own, it takes over what the owner changed about that occurrence. */
export function inheritFromSeries(ctx: ReadContext, series: Appointment, copy: CalendarCopy) {
  const { timeZone } = ctx.settings;
  const { start, recurrenceId = start } = copy.event;
  const last = readLastCopy(ctx, series);
  const change = {
    ...(last &&
      pickChangedFields(pick(last, OCCURRENCE_DETAIL_FIELDS), pick(series, OCCURRENCE_DETAIL_FIELDS))),
    ...changeOnDay(series.exceptions ?? [], toLocalDay(timeZone, recurrenceId)),
  };
  if (keysOf(change).length === 0) return { fields: copy, replaced: [] };
  const hasOwnTimes = OCCURRENCE_TIME_FIELDS.some((field) => field in change);
  const isMovedByCalendar = start !== recurrenceId;
  const times = changeTimes({ schedule: null, timeZone }, copy.event, change);
  const fields: CalendarCopy = {
    ...copy,
    ...pick(change, OCCURRENCE_DETAIL_FIELDS),
    ...(change.cancelled && !isMovedByCalendar && { state: "cancelled" }),
    ...(hasOwnTimes && !isMovedByCalendar && { schedule: scheduleOfSpan(times, timeZone) }),
    sensitivity: maxOnScale(SENSITIVITIES, copy.sensitivity, series.sensitivity),
  };
  const isReplaced = isMovedByCalendar && !copy.event.cancelled;
  return {
    fields,
    replaced: isReplaced
      ? [...(hasOwnTimes ? ["times"] : []), ...(change.cancelled ? ["cancellation"] : [])]
      : [],
  };
}
