import { sql } from "drizzle-orm";
import { check, index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Budget } from "@/lib/domain/agenda/capacity";
import { APPOINTMENT_KINDS, APPOINTMENT_STATES, type Schedule } from "@/lib/domain/agenda/schedule";
import { REVIEW_FORMS, type ReviewStep } from "@/lib/domain/agenda/weekly-review";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import type { CalendarEvent } from "@/lib/domain/routing/item";
import { cases, tasks } from "./cards";
import { flag, isOneOf, json, ranked } from "./columns";
import { message } from "./intake";

/** Commitments too, which differ only in where they are shown. */
export const appointments = sqliteTable(
  "appointments",
  {
    id: text().primaryKey(),
    kind: text({ enum: APPOINTMENT_KINDS }).notNull(),
    state: text({ enum: APPOINTMENT_STATES }).notNull(),
    domain: text().notNull(),
    sensitivity: ranked(SENSITIVITIES).notNull(),
    caseId: text().references(() => cases.id),
    uid: text().notNull(),
    /** No occurrence ends later. Null for a series without a known end. */
    lastOn: text(),
    messageId: message(),
    preparationId: text().references(() => tasks.id),
    exported: flag(),
    title: text().notNull(),
    place: text(),
    people: json<string[]>().notNull(),
    /** What was set in Docket. It stands before the calendar's event. */
    schedule: json<Schedule>(),
    event: json<CalendarEvent>(),
  },
  (t) => [
    index("appointments_uid").on(t.uid),
    index("appointments_case").on(t.caseId),
    index("appointments_preparation").on(t.preparationId),
    index("appointments_last").on(t.lastOn),
    index("appointments_state").on(t.state, t.lastOn),
    check("appointment_state_is_known", isOneOf(t.state, APPOINTMENT_STATES)),
    check("appointment_has_a_time", sql`${t.schedule} is not null or ${t.event} is not null`),
  ],
);

export const KEPT_LINE = sql`removed = 0`;

/** A list is the lines of a case that share a heading. */
export const listLines = sqliteTable(
  "list_lines",
  {
    id: text().primaryKey(),
    caseId: text()
      .notNull()
      .references(() => cases.id),
    done: flag(),
    /** It stays, so that removing it can be undone. */
    removed: flag(),
    heading: text().notNull(),
    text: text().notNull(),
  },
  (t) => [index("list_lines_case").on(t.caseId), index("list_lines_kept").on(t.caseId).where(KEPT_LINE)],
);

export const weeks = sqliteTable("weeks", {
  id: text().primaryKey(),
  frozenAt: text(),
  focus: text().notNull(),
  budgets: json<Budget[]>().notNull(),
  /** The week as it was shown when it was frozen. */
  snapshot: json<Record<string, unknown>>(),
});

export const weeklyReviews = sqliteTable(
  "weekly_reviews",
  {
    id: text().primaryKey(),
    form: text({ enum: REVIEW_FORMS }).notNull(),
    startedAt: text().notNull(),
    finishedOn: text(),
    walked: json<Partial<Record<ReviewStep, "done" | "skipped">>>().notNull(),
    /** The numbers of the tasks that it offers again. */
    offered: json<number[]>().notNull(),
  },
  (t) => [index("weekly_reviews_finished").on(t.finishedOn)],
);

export const timeEntries = sqliteTable(
  "time_entries",
  {
    id: text().primaryKey(),
    day: text().notNull(),
    minutes: integer().notNull(),
    caseId: text().references(() => cases.id),
    text: text().notNull(),
  },
  (t) => [index("time_entries_day").on(t.day), index("time_entries_case").on(t.caseId)],
);

/** The owner's, which do not count towards a case being stalled. */
export const absences = sqliteTable("absences", { backAt: text().primaryKey(), leftAt: text().notNull() });
