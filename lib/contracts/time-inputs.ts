import { z } from "zod";
import { isWeek, type Weekday, WEEKDAYS } from "@/lib/domain/agenda/days";
import { REPEAT_FROM, REPEAT_MISSED, REPEAT_UNITS } from "@/lib/domain/agenda/repeat";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { WEEKDAY, weekdayIn } from "@/lib/domain/capture/dates";
import { MOST_MINUTES } from "@/lib/domain/capture/read-capture";
import { MOST_EVERY } from "@/lib/domain/capture/repeats";
import { day, id, line, name, setOf, title } from "./fields";

export const clock = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, "is not a time of day written as 09:30");
export const minutes = z.int().min(1).max(MOST_MINUTES);

/** Far enough inside the calendar that the days around it can be worked out. */
export const dayInView = day.refine((value) => /^[12]/.test(value), "is outside the years 1000 to 2999");

export const week = z
  .string()
  .refine(
    (value) => value === "current" || isWeek(value) || dayInView.safeParse(value).success,
    "is not a week written as 2027-W05, a date in one, or current",
  );

function weekdayMeant(value: unknown): Weekday | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  const word = String(value).toLowerCase();
  return new RegExp(`^(?:${WEEKDAY})$`).test(word) ? weekdayIn(word) : WEEKDAYS[Number(word) - 1];
}

/** Full names will do, as will ISO's numbers, which start with 1 for Monday. */
export const weekday = z.preprocess((value: Weekday) => weekdayMeant(value) ?? value, z.enum(WEEKDAYS));

const rhythmInput = z.strictObject({
  every: z.int().min(1, "must be at least 1, or it never occurs").max(MOST_EVERY).default(1),
  unit: z.enum(REPEAT_UNITS),
  weekdays: setOf(weekday).optional(),
  monthDay: z.int().min(1).max(31, "is a day that no month has").optional(),
});

export const repeatInput = rhythmInput.extend({
  from: z.enum(REPEAT_FROM).default("schedule"),
  missed: z.enum(REPEAT_MISSED).default("carry"),
});

export const appointmentInput = z
  .strictObject({
    title,
    on: dayInView.describe("Its day, or where its repeat starts."),
    lastOn: dayInView.nullable().describe("Where its repeat ends, or the last of several days."),
    at: clock.nullable().describe("By the owner's clock."),
    endsAt: clock,
    minutes: minutes.nullable(),
    repeat: rhythmInput.nullable(),
    place: line.nullable(),
    people: setOf(name),
    exported: z.boolean().describe("Puts it in the calendar file."),
    caseId: id.nullable(),
    domain: name,
    sensitivity: z.enum(SENSITIVITIES),
  })
  .partial();
