import * as z from "zod";
import { isIsoWeek, type Weekday, WEEKDAYS } from "@/lib/domain/agenda/days";
import {
  MAX_REPEAT_INTERVAL,
  REPEAT_FROM_OPTIONS,
  MISSED_REPEAT_OPTIONS,
  REPEAT_UNITS,
} from "@/lib/domain/agenda/repeat";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { WEEKDAY, parseWeekday } from "@/lib/domain/dates/words";
import { MAX_DURATION_MINUTES } from "@/lib/domain/agenda/time-of-day";
import { storedDayField, idField, shortTextField, nameField, uniqueListField, titleField } from "./fields";

export const timeOfDayField = z
  .string()
  .regex(/^([01]\d|2[0-3]):[0-5]\d$/, "is not a time of day written as 09:30");
export const minutesField = z.int().min(1).max(MAX_DURATION_MINUTES);

/** A schema for a date in the years 1000 to 2999, so that arithmetic on nearby dates stays within valid years. */
export const boundedDayField = storedDayField.refine(
  (value) => /^[12]/.test(value),
  "is outside the years 1000 to 2999",
);

export const weekField = z
  .string()
  .refine(
    (value) => value === "current" || isIsoWeek(value) || boundedDayField.safeParse(value).success,
    "is not a week written as 2027-W05, a date in one, or current",
  );

function toWeekday(value: unknown): Weekday | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  const word = String(value).toLowerCase();
  return new RegExp(`^(?:${WEEKDAY})$`).test(word) ? parseWeekday(word) : WEEKDAYS[Number(word) - 1];
}

/** A schema for a weekday. It also accepts full names, and ISO numbers from 1 for Monday to 7 for Sunday. */
const weekdayField = z.preprocess((value: Weekday) => toWeekday(value) ?? value, z.enum(WEEKDAYS));

const monthDayField = z.int().min(1).max(31, "is a day that no month has");

const repeatPatternInput = z.strictObject({
  every: z.int().min(1, "must be at least 1, or it never occurs").max(MAX_REPEAT_INTERVAL).default(1),
  unit: z.enum(REPEAT_UNITS),
  weekdays: uniqueListField(weekdayField).optional(),
  monthDay: monthDayField.optional(),
  monthDays: uniqueListField(monthDayField).optional().describe("Several days of the month. 31 is the last."),
  positions: uniqueListField(z.int().min(-31).max(31))
    .optional()
    .describe("Which of the month's days on those weekdays: 1 is the first, -1 the last."),
  until: boundedDayField.optional().describe("The last day on which it can occur."),
});

export const repeatInput = repeatPatternInput.extend({
  from: z.enum(REPEAT_FROM_OPTIONS).default("schedule"),
  missed: z
    .enum(MISSED_REPEAT_OPTIONS)
    .default("carry")
    .describe("Missed ones are still owed (carry), or passed over (lapse)."),
  missedAsOne: z.boolean().optional().describe("With carry: one tick catches up. Best for chores."),
});

export const appointmentInput = z
  .strictObject({
    title: titleField,
    on: boundedDayField.describe("Its day, or where its repeat starts."),
    lastOn: boundedDayField.nullable().describe("Where its repeat ends, or the last of several days."),
    at: timeOfDayField.nullable().describe("By the owner's clock."),
    endsAt: timeOfDayField,
    minutes: minutesField.nullable(),
    repeat: repeatPatternInput.nullable(),
    place: shortTextField.nullable(),
    people: uniqueListField(nameField),
    exported: z.boolean().describe("Puts it in the calendar file."),
    caseId: idField.nullable(),
    domain: nameField,
    sensitivity: z.enum(SENSITIVITIES),
  })
  .partial();
