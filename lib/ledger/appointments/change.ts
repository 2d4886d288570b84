import { appointments } from "@/db/schema";
import { maySeeCard } from "@/lib/domain/grants/visibility";
import { throwRefusal, throwNotFound } from "@/lib/domain/decision";
import { AGENDA_STREAM, type FieldValues, type EventPayload } from "@/lib/domain/history/event";
import { refuseUndo } from "@/lib/domain/history/undo";
import { pickChangedFields, keysOf, pick } from "@/lib/domain/values";
import type { ReadContext, WriteContext } from "../context";
import { recordEvent } from "../history/record";
import { newId } from "../ids";
import { appointmentRows } from "../tables";

export type Appointment = typeof appointments.$inferSelect;

export function findAppointment({ db, actor }: ReadContext, id: string): Appointment {
  const found = appointmentRows.findBy(db, "id", id);
  return found && found.state !== "undone" && maySeeCard(actor, found)
    ? found
    : throwNotFound("appointment", id);
}

/** Inserts an appointment. If it did not come from a calendar, its id is also used as its UID. */
export function insertAppointment(
  tx: WriteContext,
  fields: Omit<typeof appointments.$inferInsert, "id" | "uid">,
): Appointment {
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
  const after = pickChangedFields(appointment, patch);
  if (keysOf(after).length === 0) return appointment;
  appointmentRows.update(tx.db, appointment.id, after);
  recordEvent(tx, AGENDA_STREAM, "appointment.edited", {
    data: { appointmentId: appointment.id },
    before: pick(appointment, keysOf(after)),
    after,
  });
  return { ...appointment, ...after };
}

/** Undoes the event that created or edited an appointment. Throws a refusal if the appointment has changed since. */
export function undoAppointmentEvent(tx: WriteContext, { data, before, after = {} }: EventPayload): void {
  const appointment = appointmentRows.get(tx.db, String(data?.appointmentId));
  // When undoing a creation, only a newer message counts as a change. Being archived after its day does not.
  const watched = before ? keysOf(after) : ["messageId"];
  if (keysOf(pickChangedFields<FieldValues>(appointment, pick(after, watched))).length > 0)
    throwRefusal(refuseUndo("its appointment has changed since"));
  changeAppointment(tx, appointment, before ?? { state: "undone", preparationId: null });
}
