import {
  addException,
  type AppointmentException,
  findSeriesOccurrence,
  forgetChanges,
  OCCURRENCE_DETAIL_FIELDS,
  type OccurrenceChange,
  scheduleOfOccurrence,
  type SeriesOccurrence,
} from "@/lib/domain/agenda/appointment-exceptions";
import { daysBetween } from "@/lib/domain/agenda/days";
import { moveSeries } from "@/lib/domain/agenda/move-series";
import { type AppointmentScope, decideSchedule, WHOLE_SERIES_FIELDS } from "@/lib/domain/agenda/schedule";
import { addDays, type Day, toLocalDay } from "@/lib/domain/agenda/time";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { maySeeCard } from "@/lib/domain/grants/visibility";
import { isSensitivityLowered } from "@/lib/domain/grants/sensitivity";
import { keysOf, pick } from "@/lib/domain/values";
import type { WriteContext } from "../context";
import { fail, failField } from "../fail";
import { appointmentRows } from "../tables";
import { type Appointment, changeAppointment, insertAppointment } from "./change";
import {
  type AppointmentEdit,
  editWholeAppointment,
  resolveScheduleFields,
  SCHEDULE_FIELDS,
} from "./edit-whole";
import { nextAppointmentDay, syncPreparationTask } from "./preparation";
import { getAppointmentSchedule } from "./read";
import { isRecurring, lastDayOfAppointment, requireOccurrence, toSeries } from "./series";

/** An exception from this day onward reaches every occurrence. */
const BEFORE_EVERY_OCCURRENCE = "1000-01-01";

/**
 * Edits a series from one of its occurrences. Returns the appointment that now holds the occurrence, and the
 * occurrence's name if it was changed alone.
 */
export function editOccurrence(
  tx: WriteContext,
  before: Appointment,
  day: Day,
  scope: AppointmentScope,
  asked: AppointmentEdit,
): [Appointment, Day?] {
  const found = requireOccurrence(tx, before, day);
  if (!isRecurring(before)) return [editWholeAppointment(tx, before, asked)];
  if (scope !== "all") checkFitsScope(before, scope, asked);
  if (found.change.cancelled && !asked.state)
    fail(
      "version_conflict",
      `The occurrence of ${day} was cancelled.`,
      'Send "state": "planned" to put it back.',
    );

  const change = toOccurrenceChange(tx, before, found, asked);
  const wasNext = nextAppointmentDay(tx, before);
  const after =
    scope === "this"
      ? saveExceptions(tx, before, addException(before.exceptions ?? [], { day, andLater: false, change }))
      : editOnward(tx, before, day, scope, asked, change);

  // The to-do is for the next occurrence, so a change to any other leaves it alone.
  for (const holder of new Set([before.id, after.id])) {
    const appointment = appointmentRows.get(tx.db, holder);
    if (nextAppointmentDay(tx, appointment) !== wasNext)
      syncPreparationTask(tx, appointment, asked.state === "cancelled");
  }
  return scope === "this" ? [after, day] : [after];
}

function checkFitsScope({ state }: Appointment, scope: "this" | "later", asked: AppointmentEdit) {
  const field = WHOLE_SERIES_FIELDS[scope].find((name) => asked[name] !== undefined);
  if (field) failField(field, `"${field}" belongs to the series, so it needs the scope "all".`);
  if (asked.state === "archived") failField("state", "Only a whole series can be archived.");
  if (state === "cancelled")
    fail(
      "illegal_transition",
      "The whole series was cancelled.",
      "Put the series back before you change part of it.",
    );
}

function toOccurrenceChange(
  tx: WriteContext,
  appointment: Appointment,
  found: SeriesOccurrence,
  { state, endsAt, ...asked }: AppointmentEdit,
): OccurrenceChange {
  const present = { ...scheduleOfOccurrence(toSeries(tx, appointment), found), lastOn: null };
  const times = { ...pick(asked, ["at", "minutes"]), endsAt };
  const { minutes } = unwrapOrThrow(decideSchedule("appointment", present, times, tx.today));
  return {
    ...pick(asked, [...OCCURRENCE_DETAIL_FIELDS, "at", "minutes"]),
    ...(endsAt && { minutes }),
    ...(asked.on && { shift: daysBetween(found.day, asked.on) }),
    ...(state && { cancelled: state === "cancelled" }),
  };
}

function saveExceptions(tx: WriteContext, before: Appointment, exceptions: AppointmentException[]) {
  const lastOn = lastDayOfAppointment(tx, { ...before, exceptions });
  const isOnAgain = ["archived", "unconfirmed"].includes(before.state) && (lastOn ?? tx.today) >= tx.today;
  return changeAppointment(tx, before, { exceptions, lastOn, ...(isOnAgain && { state: "planned" }) });
}

function editOnward(
  tx: WriteContext,
  before: Appointment,
  day: Day,
  scope: "later" | "all",
  asked: AppointmentEdit,
  change: OccurrenceChange,
) {
  // What was asked for must show on the occurrence that it was asked on, whatever that had of its own.
  const isNamed = (one: AppointmentException) => one.day === day && !one.andLater;
  const series = saveExceptions(tx, before, forgetChanges(before.exceptions ?? [], keysOf(change), isNamed));
  const isAll = scope === "all" || day <= getAppointmentSchedule(tx, series).on;
  const keepsCalendarRule = !series.schedule && asked.repeat === undefined && asked.lastOn === undefined;
  if (keepsCalendarRule) return editCalendarSeries(tx, series, isAll ? undefined : day, asked, change);
  if (!series.schedule && asked.repeat === undefined)
    failField(
      "lastOn",
      "A calendar gives this series its end.",
      'Cancel an occurrence with the scope "later".',
    );
  if (!isAll) return splitSeries(tx, series, day, asked);
  const after = editWholeAppointment(tx, series, { ...asked, ...movedSchedule(tx, series, day, asked) });
  return checkMoved(tx, after, asked);
}

/** Leaves the calendar's rule in place and lays the change over it, so that later copies of the event still apply. */
function editCalendarSeries(
  tx: WriteContext,
  before: Appointment,
  from: Day | undefined,
  asked: AppointmentEdit,
  change: OccurrenceChange,
) {
  editCalendarOccurrences(tx, before, from ?? BEFORE_EVERY_OCCURRENCE, asked);
  const exceptions = before.exceptions ?? [];
  if (from)
    return saveExceptions(tx, before, addException(exceptions, { day: from, andLater: true, change }));
  const times = pick(change, ["shift", "at", "minutes"]);
  const rest = pick(
    asked,
    keysOf(asked).filter((field) => !SCHEDULE_FIELDS.some((name) => name === field)),
  );
  const kept = forgetChanges(exceptions, keysOf(change), ({ andLater }) => andLater);
  const all = addException(kept, { day: BEFORE_EVERY_OCCURRENCE, andLater: true, change: times });
  return editWholeAppointment(tx, saveExceptions(tx, before, all), rest);
}

/** An occurrence that the calendar itself changed is an appointment of its own. It keeps its times, but not the rest. */
function editCalendarOccurrences(tx: WriteContext, series: Appointment, from: Day, asked: AppointmentEdit) {
  const edit = {
    ...pick(asked, OCCURRENCE_DETAIL_FIELDS),
    ...(asked.state === "cancelled" && { state: asked.state }),
  };
  for (const other of appointmentRows.allBy(tx.db, "uid", series.uid)) {
    const replaces = other.event?.recurrenceId;
    if (!replaces || other.state !== "planned" || toLocalDay(tx.settings.timeZone, replaces) < from) continue;
    // The grant that covers the series may not cover an occurrence that was put elsewhere.
    const isBeside = other.domain === series.domain && other.caseId === series.caseId;
    if (!isBeside || !maySeeCard(tx.actor, other)) continue;
    const raised =
      isSensitivityLowered(series.sensitivity, other.sensitivity) && pick(series, ["sensitivity"]);
    editWholeAppointment(tx, other, { ...edit, ...raised });
  }
}

/** Ends a series before one of its occurrences and, unless the rest is cancelled, starts a new one there. */
function splitSeries(tx: WriteContext, series: Appointment, day: Day, asked: AppointmentEdit) {
  const exceptions = series.exceptions ?? [];
  if (!series.schedule) editCalendarOccurrences(tx, series, day, { state: "cancelled" });
  const ended = series.schedule
    ? changeAppointment(
        tx,
        series,
        resolveScheduleFields(tx, series, series.schedule, { lastOn: addDays(day, -1) }),
      )
    : saveExceptions(
        tx,
        series,
        addException(exceptions, { day, andLater: true, change: { cancelled: true } }),
      );
  if (asked.state === "cancelled") return ended;

  const onward = { ...series, exceptions: exceptions.filter((one) => one.andLater || one.day >= day) };
  const shared = requireOccurrence(
    tx,
    { ...series, exceptions: exceptions.filter((one) => one.andLater) },
    day,
  );
  const schedule = series.schedule
    ? { ...series.schedule, on: day }
    : scheduleOfOccurrence(toSeries(tx, series), shared);
  const moved = movedSchedule(tx, { ...series, schedule }, day, asked);
  const rest = insertAppointment(tx, {
    ...pick(series, ["kind", "domain", "sensitivity", "caseId", "messageId", "exported"]),
    ...pick({ ...series, ...shared.change, ...asked }, OCCURRENCE_DETAIL_FIELDS),
    ...resolveScheduleFields(tx, onward, schedule, { ...asked, ...moved }),
    state: "planned",
  });
  checkMoved(tx, rest, asked);
  if (nextAppointmentDay(tx, ended)) return rest;
  changeAppointment(tx, ended, { preparationId: null });
  return changeAppointment(tx, rest, pick(series, ["preparationId"]));
}

/** The day in a request is that of the occurrence, so the series' first day and pattern are worked out from it. */
function movedSchedule(
  tx: WriteContext,
  series: Appointment,
  day: Day,
  asked: AppointmentEdit,
): AppointmentEdit {
  const present = getAppointmentSchedule(tx, series);
  const repeat = asked.repeat === undefined ? present.repeat : asked.repeat;
  if (!repeat) return { on: asked.on ?? day };
  if (!asked.on) return {};
  if (asked.on === day) return { on: undefined };
  const { lastOn, ...moved } = moveSeries({ ...present, repeat }, day, asked.on, asked.repeat ?? undefined);
  return asked.lastOn === undefined && !asked.repeat?.until ? { ...moved, lastOn } : moved;
}

function checkMoved(tx: WriteContext, after: Appointment, { on, repeat }: AppointmentEdit) {
  if (on && !repeat && !findSeriesOccurrence(toSeries(tx, after), on))
    failField(
      "on",
      `The series cannot be moved to fall on ${on}. Change its repeat or its last day as well.`,
    );
  return after;
}
