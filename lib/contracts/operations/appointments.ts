import * as z from "zod";
import { APPOINTMENT_KINDS, APPOINTMENT_SCOPES } from "@/lib/domain/agenda/schedule";
import { idField, nameField, enumListField, pageSchema, pagingFields, titleField } from "../fields";
import { EVERY_ROLE, defineOperation } from "../operation";
import { appointmentInput, boundedDayField } from "../time-inputs";
import { appointmentView, occurrenceView } from "../views/agenda";
import { taskView } from "../views/cards";

const occurrence = boundedDayField
  .optional()
  .describe("Of a series: the occurrence that you read, which is not its day if it was moved.");

export const listAppointments = defineOperation("GET", "/appointments", {
  description: "List the occurrences of appointments, in order, for two weeks from today unless told.",
  roles: EVERY_ROLE,
  input: z.strictObject({
    from: boundedDayField.optional(),
    to: boundedDayField.optional(),
    kind: enumListField(APPOINTMENT_KINDS).optional(),
    domain: nameField.optional(),
    ...pagingFields,
  }),
  output: pageSchema(occurrenceView),
});

export const getAppointment = defineOperation("GET", "/appointments/{id}", {
  description: "Read an appointment or a commitment, or one of its occurrences.",
  roles: EVERY_ROLE,
  input: z.strictObject({ id: idField, occurrence }),
  output: appointmentView,
});

export const addAppointment = defineOperation("POST", "/appointments", {
  description: "Add an appointment, or with kind=commitment standing hours such as work or training.",
  creates: true,
  roles: ["operator"],
  input: appointmentInput.extend({
    title: titleField,
    kind: z.enum(APPOINTMENT_KINDS).default("appointment"),
  }),
  output: appointmentView,
});

export const updateAppointment = defineOperation("PATCH", "/appointments/{id}", {
  description:
    "Edit, cancel or archive an appointment or a commitment. Name an occurrence to change only that one.",
  roles: ["operator"],
  input: appointmentInput.extend({
    id: idField,
    state: z.enum(["planned", "cancelled", "archived"]).optional(),
    occurrence,
    scope: z
      .enum(APPOINTMENT_SCOPES)
      .optional()
      .describe(
        "With occurrence: only that one (the default), it and later ones, or all. Then on is its new day.",
      ),
  }),
  output: appointmentView,
});

export const addPreparation = defineOperation("POST", "/appointments/{id}/preparation", {
  description: "Add the to-do of preparing for an appointment's next occurrence, unless one is open.",
  creates: true,
  roles: ["operator"],
  input: z.strictObject({ id: idField, title: titleField.optional() }),
  output: taskView,
});

export const exportCalendar = defineOperation("GET", "/calendar.ics", {
  description: "The appointments that are marked for export, as an iCalendar file.",
  roles: EVERY_ROLE,
  input: z.strictObject({ domain: nameField.optional() }),
  output: z.file(),
});
