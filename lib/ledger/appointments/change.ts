import { appointments } from "@/db/schema";
import { maySeeCard } from "@/lib/domain/grants/visibility";
import { throwRefusal, throwNotFound } from "@/lib/domain/decision";
import { AGENDA_STREAM, type FieldValues, type EventPayload } from "@/lib/domain/history/event";
import { refuseUndo } from "@/lib/domain/history/undo";
import { keysOf, pick } from "@/lib/domain/values";
import { isOpenStatus } from "@/lib/domain/work/task";
import type { ReadContext, WriteContext } from "../context";
import { diffFields, recordEvent } from "../history/record";
import { newId } from "../ids";
import { appointmentRows, taskRows } from "../tables";

export type Appointment = typeof appointments.$inferSelect;

export function findAppointment({ db, actor }: ReadContext, id: string): Appointment {
  const found = appointmentRows.find(db, id);
  return found && found.state !== "undone" && maySeeCard(actor, found)
    ? found
    : throwNotFound("appointment", id);
}

export function findOpenPreparationTask({ db, actor }: ReadContext, { preparationId }: Appointment) {
  const task = taskRows.find(db, preparationId);
  return task && isOpenStatus(task.status) && maySeeCard(actor, task) ? task : undefined;
}

/** Inserts an appointment. If it did not come from a calendar, its id is also used as its UID. */
export function insertAppointment(
  tx: WriteContext,
  fields: Omit<typeof appointments.$inferInsert, "id" | "uid">,
) {
  const id = newId("appointment", tx.now);
  appointmentRows.insert(tx.db, { id, uid: fields.event?.uid ?? id, ...fields });
  recordEvent(tx, AGENDA_STREAM, "appointment.created", { data: { appointmentId: id }, after: fields });
  return appointmentRows.get(tx.db, id);
}

export function changeAppointment(
  tx: WriteContext,
  appointment: Appointment,
  patch: Partial<Appointment>,
): Appointment {
  const change = diffFields(appointment, patch);
  if (!change) return appointment;
  appointmentRows.update(tx.db, appointment.id, change.after);
  recordEvent(tx, AGENDA_STREAM, "appointment.edited", {
    data: { appointmentId: appointment.id },
    ...change,
  });
  return { ...appointment, ...change.after };
}

/** Undoes the event that created or edited an appointment. Throws a refusal if the appointment has changed since. */
export function undoAppointmentEvent(tx: WriteContext, { data, before, after = {} }: EventPayload) {
  const appointment = appointmentRows.get(tx.db, String(data?.appointmentId));
  // When undoing a creation, only a newer message counts as a change. Being archived after its day does not.
  const watched = before ? keysOf(after) : ["messageId"];
  if (diffFields<FieldValues>(appointment, pick(after, watched)))
    throwRefusal(refuseUndo("its appointment has changed since"));
  changeAppointment(tx, appointment, before ?? { state: "undone", preparationId: null });
}
