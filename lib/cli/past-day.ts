import type { ApiClient } from "@/lib/client/client";
import { type Day, dayInTimeZone } from "@/lib/domain/agenda/time";
import { readDateField } from "@/lib/domain/dates/read";
import { refuseField, throwRefusal } from "@/lib/domain/decision";

/** Reads the day on which something happened, so that "fri" is the last Friday. */
export async function readPastDay(client: ApiClient, words: string): Promise<Day> {
  const { timeZone } = await client("getSettings", {});
  const today = dayInTimeZone(timeZone, new Date().toISOString());
  const { day, otherDay, repeat, problem } = readDateField(words, { today, timeZone, looksBack: true });
  if (day && !otherDay && !repeat) return day;
  const why = day && otherDay ? `“${words}” can be ${day} or ${otherDay}.` : `“${words}” is not one day.`;
  return throwRefusal(refuseField("on", problem ?? why, "Give a day such as yesterday or 2027-03-04."));
}
