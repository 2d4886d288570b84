import { sum } from "../values";
import { type Weekday, weekdayOf } from "./days";
import type { TimeSpan } from "./schedule";
import { addDays, type Day, earlierTime, isDay, MINUTE_SECONDS, secondsBetween, startOfDay } from "./time";

export type FreeHoursByWeekday = Partial<Record<Weekday, number>>;

export interface CaseTimeBudget {
  caseId: string;
  minutes: number;
}

/** An activity that takes up time: either between two instants, or for a number of minutes at any time of its day. */
type BusyPeriod = TimeSpan & { minutes: number | null };

/** Returns how many of a day's free minutes remain after its busy periods. Overlapping periods are counted once. */
export function freeMinutesOnDay(
  day: Day,
  hours: FreeHoursByWeekday,
  busy: BusyPeriod[],
  timeZone: string,
): number {
  const midnight = startOfDay(timeZone, addDays(day, 1));
  let [taken, reached] = [0, startOfDay(timeZone, day)];
  for (const { start, end = start, minutes } of busy.toSorted((a, b) => a.start.localeCompare(b.start))) {
    if (isDay(start)) {
      if (start <= day && day < end) taken += minutes ?? 0;
      continue;
    }
    const [from, to] = [start > reached ? start : reached, earlierTime(end, midnight)];
    if (to <= from) continue;
    taken += secondsBetween(from, to) / MINUTE_SECONDS;
    reached = to;
  }
  return Math.max(0, Math.round((hours[weekdayOf(day)] ?? 0) * 60 - taken));
}

/** Adds up the planned minutes. A case with a time budget counts as that budget, instead of its tasks' estimates. */
export function sumPlannedMinutes(
  budgets: CaseTimeBudget[],
  tasks: { caseId?: string; estimateMinutes?: number }[],
): number {
  const unbudgeted = tasks.filter(({ caseId }) => !budgets.some((budget) => budget.caseId === caseId));
  return sum([
    ...budgets.map(({ minutes }) => minutes),
    ...unbudgeted.map(({ estimateMinutes = 0 }) => estimateMinutes),
  ]);
}
