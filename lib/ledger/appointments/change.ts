import { appointments } from "@/db/schema";
import { maySee } from "@/lib/domain/authority/sight";
import { fail, notFound } from "@/lib/domain/decision";
import { AGENDA_STREAM, type Fields, type Payload } from "@/lib/domain/history/event";
import { cannotUndo } from "@/lib/domain/history/undo";
import { changesTo, keysOf, pick } from "@/lib/domain/values";
import type { Reading, Writing } from "../context";
import { record } from "../history/record";
import { newId } from "../ids";
import { appointmentRows } from "../tables";

export type Appointment = typeof appointments.$inferSelect;

export function findAppointment({ db, actor }: Reading, id: string): Appointment {
  const found = appointmentRows.findBy(db, "id", id);
  return found && found.state !== "undone" && maySee(actor, found) ? found : notFound("appointment", id);
}

/** One that no calendar has named is known by its id. */
export function insertAppointment(
  tx: Writing,
  fields: Omit<typeof appointments.$inferInsert, "id" | "uid">,
): Appointment {
  const id = newId("appointment", tx.now);
  appointmentRows.insert(tx.db, { id, uid: fields.event?.uid ?? id, ...fields });
  record(tx, AGENDA_STREAM, "appointment.created", { data: { appointmentId: id }, after: fields });
  return appointmentRows.get(tx.db, id);
}

export function changeAppointment(
  tx: Writing,
  appointment: Appointment,
  patch: Partial<Appointment>,
): Appointment {
  const after = changesTo(appointment, patch);
  if (keysOf(after).length === 0) return appointment;
  appointmentRows.update(tx.db, appointment.id, after);
  record(tx, AGENDA_STREAM, "appointment.edited", {
    data: { appointmentId: appointment.id },
    before: pick(appointment, keysOf(after)),
    after,
  });
  return { ...appointment, ...after };
}

/** Takes back the event that made or edited it. */
export function restoreAppointment(tx: Writing, { data, before, after = {} }: Payload): void {
  const appointment = appointmentRows.get(tx.db, String(data?.appointmentId));
  // Passing is no change that an undo has to wait for.
  const watched = before ? keysOf(after) : ["messageId"];
  if (keysOf(changesTo<Fields>(appointment, pick(after, watched))).length > 0)
    fail(cannotUndo("its appointment has changed since"));
  changeAppointment(tx, appointment, before ?? { state: "undone", preparationId: null });
}
