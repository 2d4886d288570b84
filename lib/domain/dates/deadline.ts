import { dayInTimeZone, type Instant } from "../agenda/time";
import type { DateMatch } from "../intake/planner-context";
import { DEADLINE_LEAD } from "./phrases";
import { findDates } from "./read";

/** Finds the deadline in a sentence such as "send it by Friday", counted from the day on which it was said. */
export function findDeadlineInText(text: string, saidAt: Instant, timeZone: string): DateMatch | undefined {
  const today = dayInTimeZone(timeZone, saidAt);
  const dates = findDates(text, { today, timeZone }).flatMap(
    ({ day, otherDay, repeat, isTimeOnly, ...found }) => {
      const [lead = ""] =
        /^(?:(?:due(?: date)?|deadline|on|or|by|before|no later than):? )*/i.exec(found.text) ?? [];
      const isDeadline = DEADLINE_LEAD.test(lead) || /\buntil $/i.test(text.slice(0, found.at));
      // A day that has passed is usually history, unless something was due on it.
      if (!day || repeat || isTimeOnly || (day < today && !isDeadline)) return [];
      const match = {
        on: day,
        ...(otherDay && { or: otherDay }),
        text: found.text.slice(lead.length),
        at: found.at + lead.length,
      };
      return { match, isDeadline };
    },
  );
  return (dates.find(({ isDeadline }) => isDeadline) ?? dates[0])?.match;
}
