import { INPUT_LIMITS } from "@/lib/contracts/limits";
import { occurrenceOnOrAfter } from "@/lib/domain/agenda/repeat";
import { addDays, earlierTime, laterTime, toLocalDay } from "@/lib/domain/agenda/time";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { truncateToBytes } from "@/lib/domain/text";
import { isAtLeastOnScale, pick } from "@/lib/domain/values";
import { isTodo } from "@/lib/domain/work/policy";
import { enterStatusPatch } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import type { CommandHandler, ReadContext, WriteContext } from "../context";
import { fail } from "../fail";
import { revokeClaimIfTaskHidden } from "../leases/end-run";
import { taskRows } from "../tables";
import { addTask } from "../tasks/create-task";
import { viewTask } from "../tasks/task-view";
import { getCaseIfVisible } from "../visibility";
import { type Appointment, changeAppointment, findAppointment, findOpenPreparationTask } from "./change";
import { APPOINTMENT_LOOKAHEAD_DAYS, occurrencesOfAppointment } from "./occurrences";
import { LAST_APPOINTMENT_DAY } from "./series";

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

/** Moves the preparation task to the next occurrence, or cancels it if the change left none. */
export function syncPreparationTask(tx: WriteContext, appointment: Appointment, isCancelled: boolean) {
  const [task, dueOn] = [findOpenPreparationTask(tx, appointment), nextAppointmentDay(tx, appointment)];
  if (!task || !isTodo(task)) return;
  if (dueOn) changeTask(tx, task, { dueOn }, { type: "task.edited", reason: "Its appointment moved" });
  else if (isCancelled)
    changeTask(tx, task, enterStatusPatch("cancelled"), {
      type: "task.moved",
      reason: "Its appointment was cancelled",
    });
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

export function nextAppointmentDay(ctx: ReadContext, appointment: Appointment) {
  const { state, schedule, lastOn, exceptions } = appointment;
  if (state !== "planned") return undefined;
  // A rare series may next occur years from now, or years after the last of its occurrences that was changed.
  const settled = (exceptions ?? []).reduce((last, { day }) => laterTime(last, addDays(day, 1)), ctx.today);
  const sure = schedule?.repeat
    ? occurrenceOnOrAfter(schedule.repeat, schedule.on, settled)
    : (lastOn ?? addDays(settled, APPOINTMENT_LOOKAHEAD_DAYS));
  const [next] = occurrencesOfAppointment(
    ctx,
    appointment,
    ctx.today,
    earlierTime(sure, LAST_APPOINTMENT_DAY),
  );
  return next && laterTime(toLocalDay(ctx.settings.timeZone, next.times.start), ctx.today);
}
