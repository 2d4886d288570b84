import { z } from "zod";
import { APPOINTMENT_KINDS } from "@/lib/domain/agenda/schedule";
import { byId, id, name, oneOrMore, page, paging, title } from "../fields";
import { EVERY_ROLE, operation } from "../operation";
import { appointmentInput, dayInView } from "../time-inputs";
import { appointmentView, occurrenceView } from "../views/agenda";
import { taskView } from "../views/cards";

export const listAppointments = operation({
  description: "List the occurrences of appointments, in order, for two weeks from today unless told.",
  method: "GET",
  path: "/appointments",
  roles: EVERY_ROLE,
  input: z.strictObject({
    from: dayInView.optional(),
    to: dayInView.optional(),
    kind: oneOrMore(APPOINTMENT_KINDS).optional(),
    domain: name.optional(),
    ...paging,
  }),
  output: page(occurrenceView),
});

export const getAppointment = operation({
  description: "Read an appointment or a commitment.",
  method: "GET",
  path: "/appointments/{id}",
  roles: EVERY_ROLE,
  input: byId,
  output: appointmentView,
});

export const addAppointment = operation({
  description: "Add an appointment, or with kind=commitment standing hours such as work or training.",
  method: "POST",
  path: "/appointments",
  creates: true,
  roles: ["operator"],
  input: appointmentInput.extend({ title, kind: z.enum(APPOINTMENT_KINDS).default("appointment") }),
  output: appointmentView,
});

export const updateAppointment = operation({
  description: "Edit, cancel or archive an appointment or a commitment, with all its occurrences.",
  method: "PATCH",
  path: "/appointments/{id}",
  roles: ["operator"],
  input: appointmentInput.extend({ id, state: z.enum(["planned", "cancelled", "archived"]).optional() }),
  output: appointmentView,
});

export const addPreparation = operation({
  description: "Add the to-do of preparing for an appointment's next occurrence, unless one is open.",
  method: "POST",
  path: "/appointments/{id}/preparation",
  creates: true,
  roles: ["operator"],
  input: z.strictObject({ id, title: title.optional() }),
  output: taskView,
});

export const exportCalendar = operation({
  description: "The appointments that are marked for export, as an iCalendar file.",
  method: "GET",
  path: "/calendar.ics",
  roles: EVERY_ROLE,
  input: z.strictObject({ domain: name.optional() }),
  output: z.file(),
});
