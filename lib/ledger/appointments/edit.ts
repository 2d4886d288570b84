import * as z from "zod";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import type { ParsedOperationInput } from "@/lib/contracts/operations";
import { appointmentInput } from "@/lib/contracts/time-inputs";
import { MAX_DATE } from "@/lib/domain/agenda/days";
import { occurrenceOnOrAfter } from "@/lib/domain/agenda/repeat";
import {
  type AppointmentKind,
  decideSchedule,
  decideAppointmentState,
  lastDayOfSpan,
  type AppointmentSchedule,
  expandSchedule,
} from "@/lib/domain/agenda/schedule";
import { addDays, laterTime, toLocalDay } from "@/lib/domain/agenda/time";
import { isSensitivityLowered, SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { truncateToBytes } from "@/lib/domain/text";
import { isAtLeastOnScale, keysOf, keysWithValue, minOnScale, pick } from "@/lib/domain/values";
import { decideDomainAndSensitivity } from "@/lib/domain/work/edit-task";
import { isTodo } from "@/lib/domain/work/policy";
import { enterStatusPatch } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import { findCase } from "../cards/find";
import type { CommandHandler, ReadContext, WriteContext } from "../context";
import { fail } from "../fail";
import { raiseMessagesOfAppointment } from "../intake/raise-sensitivity";
import { revokeClaimIfTaskHidden } from "../leases/end-run";
import { requirePasskey } from "../passkeys/require";
import { caseRows, taskRows } from "../tables";
import { addTask } from "../tasks/create-task";
import { viewTask } from "../tasks/task-view";
import { getCaseIfVisible } from "../visibility";
import {
  type Appointment,
  changeAppointment,
  findAppointment,
  findOpenPreparationTask,
  insertAppointment,
} from "./change";
import { APPOINTMENT_LOOKAHEAD_DAYS, appointmentTimesBetween } from "./occurrences";
import { getAppointmentSchedule, viewAppointment } from "./read";

// Handlers for appointments and commitments that are created in Docket rather than imported from a calendar.

type AppointmentInput = z.output<typeof appointmentInput>;

/** The part of an appointment that each field of a request changes. Placement is its case, domain and sensitivity. */
const PART_BY_FIELD = {
  on: "schedule",
  lastOn: "schedule",
  at: "schedule",
  endsAt: "schedule",
  minutes: "schedule",
  repeat: "schedule",
  title: "detail",
  place: "detail",
  people: "detail",
  exported: "detail",
  caseId: "placement",
  domain: "placement",
  sensitivity: "placement",
} as const satisfies Record<Exclude<keyof ParsedOperationInput<"updateAppointment">, "id" | "state">, string>;
const SCHEDULE_FIELDS = keysWithValue(PART_BY_FIELD, "schedule");
const DETAIL_FIELDS = keysWithValue(PART_BY_FIELD, "detail");

export const addAppointment: CommandHandler<"addAppointment"> = {
  run(tx, { kind, title, people = [], exported = false, ...asked }) {
    const sensitivity = asked.sensitivity ?? minOnScale(SENSITIVITIES, "private", tx.actor.maxSensitivity);
    const fields = {
      kind,
      title,
      people,
      exported,
      place: asked.place ?? null,
      ...resolvePlacementFields(tx, { ...asked, sensitivity }),
      ...resolveScheduleFields(tx, kind, null, asked),
    };
    return viewAppointment(tx, insertAppointment(tx, { ...fields, state: "planned" }));
  },
};

export const updateAppointment: CommandHandler<"updateAppointment"> = {
  run(tx, { id, state, ...asked }) {
    const before = findAppointment(tx, id);
    const isMoved = keysOf(pick(asked, SCHEDULE_FIELDS)).length > 0;
    const times = isMoved
      ? resolveScheduleFields(tx, before.kind, getAppointmentSchedule(tx, before), asked)
      : undefined;
    const patch = {
      ...pick(asked, DETAIL_FIELDS),
      ...resolvePlacementFields(tx, asked, before),
      ...times,
      state: unwrapOrThrow(
        decideAppointmentState({ ...before, ...times }, { state, isMoved, on: asked.on }, tx.today),
      ),
    };
    if (isSensitivityLowered(before.sensitivity, patch.sensitivity)) requirePasskey(tx);
    const after = changeAppointment(tx, before, patch);
    if (isMoved || state === "cancelled") syncPreparationTask(tx, after);
    raisePreparationSensitivity(tx, after);
    if (isSensitivityLowered(after.sensitivity, before.sensitivity)) raiseMessagesOfAppointment(tx, after);
    return viewAppointment(tx, after);
  },
  awaitsOutbox: ({ sensitivity, caseId }) => Boolean(sensitivity ?? caseId),
};

export const addPreparation: CommandHandler<"addPreparation"> = {
  run(tx, { id, title }) {
    const appointment = findAppointment(tx, id);
    const known = findOpenPreparationTask(tx, appointment);
    if (known) return viewTask(tx, known);
    const task = addTask(tx, {
      ...pick(appointment, ["domain", "sensitivity"]),
      caseId: getCaseIfVisible(tx, appointment.caseId)?.id,
      title: title ?? truncateToBytes(`Prepare for ${appointment.title}`, INPUT_LIMITS.title),
      dueOn:
        nextAppointmentDay(tx, appointment) ??
        fail("illegal_transition", "That appointment is not to come.", "Add an ordinary to-do instead."),
    });
    changeAppointment(tx, appointment, { preparationId: task.id });
    return viewTask(tx, task);
  },
};

function syncPreparationTask(tx: WriteContext, appointment: Appointment) {
  const [task, dueOn] = [findOpenPreparationTask(tx, appointment), nextAppointmentDay(tx, appointment)];
  if (!task || !isTodo(task)) return;
  if (appointment.state === "cancelled")
    changeTask(tx, task, enterStatusPatch("cancelled"), {
      type: "task.moved",
      reason: "Its appointment was cancelled",
    });
  else if (dueOn) changeTask(tx, task, { dueOn }, { type: "task.edited", reason: "Its appointment moved" });
}

/** The preparation task must be as sensitive as its appointment, because its title names it. */
export function raisePreparationSensitivity(
  tx: WriteContext,
  { preparationId, sensitivity }: Pick<Appointment, "preparationId" | "sensitivity">,
) {
  const task = taskRows.find(tx.db, preparationId);
  if (!task || isAtLeastOnScale(SENSITIVITIES, task.sensitivity, sensitivity)) return;
  const reason = "It follows its appointment";
  revokeClaimIfTaskHidden(tx, changeTask(tx, task, { sensitivity }, { type: "task.edited", reason }));
}

function nextAppointmentDay(ctx: ReadContext, appointment: Appointment) {
  const { state, schedule, lastOn } = appointment;
  if (state !== "planned") return undefined;
  if (schedule?.repeat) {
    const day = occurrenceOnOrAfter(schedule.repeat, schedule.on, ctx.today);
    return day <= (schedule.lastOn ?? MAX_DATE) ? day : undefined;
  }
  const until = lastOn ?? addDays(ctx.today, APPOINTMENT_LOOKAHEAD_DAYS);
  const [next] = appointmentTimesBetween(ctx, appointment, ctx.today, until);
  return next && laterTime(toLocalDay(ctx.settings.timeZone, next.start), ctx.today);
}

function resolveScheduleFields(
  { today, settings: { timeZone } }: ReadContext,
  kind: AppointmentKind,
  present: AppointmentSchedule | null,
  asked: AppointmentInput,
) {
  const schedule = unwrapOrThrow(decideSchedule(kind, present, pick(asked, SCHEDULE_FIELDS), today));
  const on = schedule.repeat ? schedule.lastOn : schedule.on;
  const [times] = on ? expandSchedule({ ...schedule, on, repeat: null }, on, on, timeZone) : [];
  return { schedule, lastOn: times ? lastDayOfSpan(times, timeZone) : null };
}

function resolvePlacementFields(tx: WriteContext, asked: AppointmentInput, present?: Appointment) {
  const { caseId = present?.caseId ?? null } = asked;
  const parent = asked.caseId ? findCase(tx, asked.caseId) : caseRows.find(tx.db, caseId);
  const place = decideDomainAndSensitivity(present, asked, {
    parent,
    domains: tx.settings.domains,
    actor: tx.actor,
  });
  return { ...unwrapOrThrow(place), caseId: parent?.id ?? null };
}
