import { z } from "zod";
import { REVIEW_FORMS, REVIEW_STEPS } from "@/lib/domain/agenda/weekly-review";
import { byId, id, limit, listOf, name, text } from "../fields";
import { LIMITS } from "../limits";
import { EVERY_ROLE, operation } from "../operation";
import { dayInView, minutes, week } from "../time-inputs";
import { timeEntryView, weeklyReviewView, weekView } from "../views/agenda";

export const getWeek = operation({
  description: "Read a week: seven days filled from everything dated, with its focus, budgets and capacity.",
  method: "GET",
  path: "/weeks/{week}",
  roles: EVERY_ROLE,
  input: z.strictObject({
    week: week.describe("Such as 2027-W05, a date in it, or current."),
    domain: name.optional(),
    limit,
  }),
  output: weekView,
});

export const planWeek = operation({
  description: "Set a week's focus, or replace its budgets. To plan a task for a day, set its plannedOn.",
  method: "PATCH",
  path: "/weeks/{week}",
  roles: ["operator"],
  input: z.strictObject({
    week,
    focus: text(LIMITS.line).optional(),
    budgets: listOf(z.strictObject({ caseId: id, minutes })).optional(),
  }),
  output: weekView,
});

export const trackTime = operation({
  description: "Record time that was spent, today unless told.",
  method: "POST",
  path: "/time-entries",
  creates: true,
  roles: ["operator"],
  input: z.strictObject({
    minutes,
    on: dayInView.optional(),
    caseId: id.optional(),
    text: text(LIMITS.title).default(""),
  }),
  output: timeEntryView,
});

export const removeTimeEntry = operation({
  description: "Remove a time entry.",
  method: "DELETE",
  path: "/time-entries/{id}",
  roles: ["operator"],
  input: byId,
  output: timeEntryView,
});

export const getWeeklyReview = operation({
  description: "Where the weekly review stands, with what one of its steps shows.",
  method: "GET",
  path: "/weekly-review",
  roles: EVERY_ROLE,
  input: z.strictObject({ step: z.enum(REVIEW_STEPS).optional(), domain: name.optional(), limit }),
  output: weeklyReviewView,
});

export const walkWeeklyReview = operation({
  description: "Start a weekly review, or leave one of its steps done or skipped. The last step finishes it.",
  method: "POST",
  path: "/weekly-review",
  roles: ["operator"],
  input: z.strictObject({
    start: z
      .enum(REVIEW_FORMS)
      .optional()
      .describe("One that is under way takes this form, and keeps its place."),
    done: z.enum(REVIEW_STEPS).optional(),
    skip: z.enum(REVIEW_STEPS).optional(),
  }),
  output: weeklyReviewView,
});
