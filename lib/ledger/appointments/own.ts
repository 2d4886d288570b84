import { z } from "zod";
import { LIMITS } from "@/lib/contracts/limits";
import { appointmentInput } from "@/lib/contracts/time-inputs";
import { LAST_DAY } from "@/lib/domain/agenda/days";
import { occurrenceFrom } from "@/lib/domain/agenda/repeat";
import {
  type AppointmentKind,
  decideSchedule,
  decideState,
  lastDayOf,
  type Schedule,
  timesOf,
} from "@/lib/domain/agenda/schedule";
import { addDays, type Day, dayOfTime, latest } from "@/lib/domain/agenda/time";
import { isLowered, SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { maySee } from "@/lib/domain/authority/sight";
import { fail, must, refuse } from "@/lib/domain/decision";
import { clip } from "@/lib/domain/text";
import { atLeast, keysOf, pick } from "@/lib/domain/values";
import { decidePlacement } from "@/lib/domain/work/edit-task";
import { isTodo } from "@/lib/domain/work/policy";
import { enter, isOpen, type Task } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import { findCase } from "../cards/find";
import type { Command, Reading, Writing } from "../context";
import { revokeIfHidden } from "../leases/end-run";
import { requirePasskey } from "../passkeys/require";
import { caseRows, taskRows } from "../tables";
import { addTask } from "../tasks/create-task";
import { viewTask } from "../tasks/task-view";
import { visibleCase } from "../visibility";
import { type Appointment, changeAppointment, findAppointment, insertAppointment } from "./change";
import { LOOK_AHEAD_DAYS, timesOfAppointment } from "./occurrences";
import { scheduleOf, viewAppointment } from "./read";

// Appointments and commitments that are set in Docket itself.

const TIMES = ["on", "lastOn", "at", "endsAt", "minutes", "repeat"] as const;
const WORDS = ["title", "place", "people", "exported"] as const;

export const addAppointment: Command<"addAppointment"> = {
  run(tx, { kind, title, people = [], exported = false, ...asked }) {
    const fields = {
      kind,
      title,
      people,
      exported,
      place: asked.place ?? null,
      ...placed(tx, asked),
      ...timed(tx, kind, null, asked),
    };
    return viewAppointment(tx, insertAppointment(tx, { ...fields, state: "planned" }));
  },
};

export const updateAppointment: Command<"updateAppointment"> = {
  run(tx, { id, state, ...asked }) {
    const before = findAppointment(tx, id);
    const isMoved = keysOf(pick(asked, TIMES)).length > 0;
    const times = isMoved ? timed(tx, before.kind, scheduleOf(tx, before), asked) : undefined;
    const patch = {
      ...pick(asked, WORDS),
      ...placed(tx, asked, before),
      ...times,
      state: must(decideState({ ...before, ...times }, { state, isMoved, on: asked.on }, tx.today)),
    };
    if (isLowered(before.sensitivity, patch.sensitivity)) requirePasskey(tx);
    const after = changeAppointment(tx, before, patch);
    if (isMoved || state === "cancelled") followWithPreparation(tx, after);
    hidePreparation(tx, after);
    return viewAppointment(tx, after);
  },
};

export const addPreparation: Command<"addPreparation"> = {
  run(tx, { id, title }) {
    const appointment = findAppointment(tx, id);
    const known = openPreparation(tx, appointment);
    if (known) return viewTask(tx, known);
    const task = addTask(tx, {
      ...pick(appointment, ["domain", "sensitivity"]),
      caseId: visibleCase(tx, appointment.caseId)?.id,
      title: title ?? clip(`Prepare for ${appointment.title}`, LIMITS.title),
      dueOn:
        nextDayOf(tx, appointment) ??
        fail(
          refuse("illegal_transition", "That appointment is not to come.", "Add an ordinary to-do instead."),
        ),
    });
    changeAppointment(tx, appointment, { preparationId: task.id });
    return viewTask(tx, task);
  },
};

function followWithPreparation(tx: Writing, appointment: Appointment): void {
  const [task, dueOn] = [openPreparation(tx, appointment), nextDayOf(tx, appointment)];
  if (!task || !isTodo(task)) return;
  if (appointment.state === "cancelled")
    changeTask(tx, task, enter("cancelled"), { type: "task.moved", reason: "Its appointment was cancelled" });
  else if (dueOn) changeTask(tx, task, { dueOn }, { type: "task.edited", reason: "Its appointment moved" });
}

/** Its title names the appointment. */
function hidePreparation(tx: Writing, { preparationId, sensitivity }: Appointment): void {
  const task = preparationId === null ? undefined : taskRows.get(tx.db, preparationId);
  if (!task || atLeast(SENSITIVITIES, task.sensitivity, sensitivity)) return;
  revokeIfHidden(
    tx,
    changeTask(tx, task, { sensitivity }, { type: "task.edited", reason: "It follows its appointment" }),
  );
}

function openPreparation({ db, actor }: Reading, { preparationId }: Appointment): Task | undefined {
  const task = preparationId === null ? undefined : taskRows.get(db, preparationId);
  return task && isOpen(task.status) && maySee(actor, task) ? task : undefined;
}

function nextDayOf(ctx: Reading, appointment: Appointment): Day | undefined {
  const { state, schedule, lastOn } = appointment;
  if (state !== "planned") return undefined;
  if (schedule?.repeat) {
    const day = occurrenceFrom(schedule.repeat, schedule.on, ctx.today);
    return day <= (schedule.lastOn ?? LAST_DAY) ? day : undefined;
  }
  const [next] = timesOfAppointment(
    ctx,
    appointment,
    ctx.today,
    lastOn ?? addDays(ctx.today, LOOK_AHEAD_DAYS),
  );
  return next && latest(dayOfTime(ctx.settings.timeZone, next.start), ctx.today);
}

function timed(
  { today, settings: { timeZone } }: Reading,
  kind: AppointmentKind,
  present: Schedule | null,
  asked: z.output<typeof appointmentInput>,
) {
  const schedule = must(decideSchedule(kind, present, pick(asked, TIMES), today));
  const on = schedule.repeat ? schedule.lastOn : schedule.on;
  const [times] = on ? timesOf({ ...schedule, on, repeat: null }, on, on, timeZone) : [];
  return { schedule, lastOn: times ? lastDayOf(times, timeZone) : null };
}

function placed(tx: Writing, asked: z.output<typeof appointmentInput>, present?: Appointment) {
  const kept =
    asked.caseId === undefined && present?.caseId ? caseRows.get(tx.db, present.caseId) : undefined;
  const parent = asked.caseId ? findCase(tx, asked.caseId) : kept;
  return {
    ...must(decidePlacement(present, asked, { parent, domains: tx.settings.domains, actor: tx.actor })),
    caseId: parent?.id ?? null,
  };
}
