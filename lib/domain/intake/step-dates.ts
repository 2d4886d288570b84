import { daysBetween } from "../agenda/days";
import type { TaskRepeat } from "../agenda/repeat";
import type { Day } from "../agenda/time";
import type { TimeOfDay } from "../agenda/time-of-day";
import { readDateField } from "../dates/read";
import type { Said } from "../dates/reading";
import { accept, type Decision, refuseField } from "../decision";

const MAX_DAYS_BEFORE_ITEM = 366;
const MAX_DAYS_AFTER_ITEM = 30 * 366;
/** Within this many days of today, a date is clear without its year. */
const DAYS_WITHOUT_YEAR = 180;

/** A day that is far from the item's own is a slip, most often in its year. */
export function checkDayIsNear(day: Day, itemDay: Day): Decision {
  const days = daysBetween(itemDay, day);
  return days >= -MAX_DAYS_BEFORE_ITEM && days <= MAX_DAYS_AFTER_ITEM
    ? accept()
    : refuseField("plan.steps", `${day} is too far from the item's day, which is ${itemDay}.`);
}

/** Reads a step's repeat, and gives the day on which it first occurs. */
export function readRepeat(words: string, said: Said): Decision<{ repeat: TaskRepeat; day: Day }> {
  const { repeat, day = said.today } = readDateField(words, said);
  return repeat
    ? accept({ repeat, day })
    : refuseField("plan.steps", `“${words}” is not a repeat. Write it like "every 2 weeks on Monday".`);
}

/** Writes a day as "Monday 4 January", with its time if it has one. */
export function describeDay(day: Day, today: Day, at?: TimeOfDay | null): string {
  const name = (options: Intl.DateTimeFormatOptions) =>
    new Date(day).toLocaleDateString("en-GB", { ...options, timeZone: "UTC" });
  const year = Math.abs(daysBetween(today, day)) > DAYS_WITHOUT_YEAR ? "numeric" : undefined;
  const date = `${name({ weekday: "long" })} ${name({ day: "numeric", month: "long", year })}`;
  return at ? `${date} at ${at}` : date;
}
