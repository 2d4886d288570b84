import * as z from "zod";
import { WEEKLY_REVIEW_FORMS, WEEKLY_REVIEW_STEPS } from "@/lib/domain/agenda/weekly-review";
import { idOnlyInput, idField, pageLimitField, listField, nameField, textField } from "../fields";
import { INPUT_LIMITS } from "../limits";
import { ALL_NON_OWNER_ROLES, defineOperation } from "../operation";
import { boundedDayField, minutesField, weekField } from "../time-inputs";
import { timeEntryView, weeklyReviewView, weekView } from "../views/agenda";

export const getWeek = defineOperation({
  description: "Read a week: seven days filled from everything dated, with its focus, budgets and capacity.",
  method: "GET",
  path: "/weeks/{week}",
  roles: ALL_NON_OWNER_ROLES,
  input: z.strictObject({
    week: weekField.describe("Such as 2027-W05, a date in it, or current."),
    domain: nameField.optional(),
    limit: pageLimitField,
  }),
  output: weekView,
});

export const planWeek = defineOperation({
  description: "Set a week's focus, or replace its budgets. To plan a task for a day, set its plannedOn.",
  method: "PATCH",
  path: "/weeks/{week}",
  roles: ["operator"],
  input: z.strictObject({
    week: weekField,
    focus: textField(INPUT_LIMITS.line).optional(),
    budgets: listField(z.strictObject({ caseId: idField, minutes: minutesField })).optional(),
  }),
  output: weekView,
});

export const trackTime = defineOperation({
  description: "Record time that was spent, today unless told.",
  method: "POST",
  path: "/time-entries",
  creates: true,
  roles: ["operator"],
  input: z.strictObject({
    minutes: minutesField,
    on: boundedDayField.optional(),
    caseId: idField.optional(),
    text: textField(INPUT_LIMITS.title).default(""),
  }),
  output: timeEntryView,
});

export const removeTimeEntry = defineOperation({
  description: "Remove a time entry.",
  method: "DELETE",
  path: "/time-entries/{id}",
  roles: ["operator"],
  input: idOnlyInput,
  output: timeEntryView,
});

export const getWeeklyReview = defineOperation({
  description: "Where the weekly review stands, with what one of its steps shows.",
  method: "GET",
  path: "/weekly-review",
  roles: ALL_NON_OWNER_ROLES,
  input: z.strictObject({
    step: z.enum(WEEKLY_REVIEW_STEPS).optional(),
    domain: nameField.optional(),
    limit: pageLimitField,
  }),
  output: weeklyReviewView,
});

export const walkWeeklyReview = defineOperation({
  description: "Start a weekly review, or leave one of its steps done or skipped. The last step finishes it.",
  method: "POST",
  path: "/weekly-review",
  roles: ["operator"],
  input: z.strictObject({
    start: z
      .enum(WEEKLY_REVIEW_FORMS)
      .optional()
      .describe("One that is under way takes this form, and keeps its place."),
    done: z.enum(WEEKLY_REVIEW_STEPS).optional(),
    skip: z.enum(WEEKLY_REVIEW_STEPS).optional(),
  }),
  output: weeklyReviewView,
});
