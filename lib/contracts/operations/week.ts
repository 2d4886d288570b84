import * as z from "zod";
import { WEEKLY_REVIEW_FORMS, WEEKLY_REVIEW_STEPS } from "@/lib/domain/agenda/weekly-review";
import { idOnlyInput, idField, pageLimitField, listField, nameField, textField } from "../fields";
import { INPUT_LIMITS } from "../limits";
import { EVERY_ROLE, defineOperation } from "../operation";
import { boundedDayField, minutesField, weekField } from "../time-inputs";
import { timeEntryView, weeklyReviewView, weekView } from "../views/agenda";

export const getWeek = defineOperation("GET", "/weeks/{week}", {
  description: "Read a week: seven days filled from everything dated, with its focus, budgets and capacity.",
  roles: EVERY_ROLE,
  input: z.strictObject({
    week: weekField.describe("Such as 2027-W05, a date in it, or current."),
    domain: nameField.optional(),
    limit: pageLimitField,
  }),
  output: weekView,
});

export const planWeek = defineOperation("PATCH", "/weeks/{week}", {
  description: "Set a week's focus, or replace its budgets. To plan a task for a day, set its plannedOn.",
  roles: ["operator"],
  input: z.strictObject({
    week: weekField,
    focus: textField(INPUT_LIMITS.line).optional(),
    budgets: listField(z.strictObject({ caseId: idField, minutes: minutesField })).optional(),
  }),
  output: weekView,
});

export const trackTime = defineOperation("POST", "/time-entries", {
  description: "Record time that was spent, today unless told.",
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

export const removeTimeEntry = defineOperation("DELETE", "/time-entries/{id}", {
  description: "Remove a time entry.",
  roles: ["operator"],
  input: idOnlyInput,
  output: timeEntryView,
});

export const getWeeklyReview = defineOperation("GET", "/weekly-review", {
  description: "Where the weekly review stands, with what one of its steps shows.",
  roles: EVERY_ROLE,
  input: z.strictObject({
    step: z.enum(WEEKLY_REVIEW_STEPS).optional(),
    domain: nameField.optional(),
    limit: pageLimitField,
  }),
  output: weeklyReviewView,
});

export const walkWeeklyReview = defineOperation("POST", "/weekly-review", {
  description: "Start a weekly review, or leave one of its steps done or skipped. The last step finishes it.",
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
