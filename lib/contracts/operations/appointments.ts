import * as z from "zod";
import { APPOINTMENT_KINDS } from "@/lib/domain/agenda/schedule";
import {
  idOnlyInput,
  idField,
  nameField,
  enumListField,
  pageSchema,
  pagingFields,
  titleField,
} from "../fields";
import { ALL_NON_OWNER_ROLES, defineOperation } from "../operation";
import { appointmentInput, boundedDayField } from "../time-inputs";
import { appointmentView, occurrenceView } from "../views/agenda";
import { taskView } from "../views/cards";

export const listAppointments = defineOperation({
  description: "List the occurrences of appointments, in order, for two weeks from today unless told.",
  method: "GET",
  path: "/appointments",
  roles: ALL_NON_OWNER_ROLES,
  input: z.strictObject({
    from: boundedDayField.optional(),
    to: boundedDayField.optional(),
    kind: enumListField(APPOINTMENT_KINDS).optional(),
    domain: nameField.optional(),
    ...pagingFields,
  }),
  output: pageSchema(occurrenceView),
});

export const getAppointment = defineOperation({
  description: "Read an appointment or a commitment.",
  method: "GET",
  path: "/appointments/{id}",
  roles: ALL_NON_OWNER_ROLES,
  input: idOnlyInput,
  output: appointmentView,
});

export const addAppointment = defineOperation({
  description: "Add an appointment, or with kind=commitment standing hours such as work or training.",
  method: "POST",
  path: "/appointments",
  creates: true,
  roles: ["operator"],
  input: appointmentInput.extend({
    title: titleField,
    kind: z.enum(APPOINTMENT_KINDS).default("appointment"),
  }),
  output: appointmentView,
});

export const updateAppointment = defineOperation({
  description: "Edit, cancel or archive an appointment or a commitment, with all its occurrences.",
  method: "PATCH",
  path: "/appointments/{id}",
  roles: ["operator"],
  input: appointmentInput.extend({
    id: idField,
    state: z.enum(["planned", "cancelled", "archived"]).optional(),
  }),
  output: appointmentView,
});

export const addPreparation = defineOperation({
  description: "Add the to-do of preparing for an appointment's next occurrence, unless one is open.",
  method: "POST",
  path: "/appointments/{id}/preparation",
  creates: true,
  roles: ["operator"],
  input: z.strictObject({ id: idField, title: titleField.optional() }),
  output: taskView,
});

export const exportCalendar = defineOperation({
  description: "The appointments that are marked for export, as an iCalendar file.",
  method: "GET",
  path: "/calendar.ics",
  roles: ALL_NON_OWNER_ROLES,
  input: z.strictObject({ domain: nameField.optional() }),
  output: z.file(),
});
