import { sum } from "../values";
import { type Weekday, weekdayOf } from "./days";
import type { Times } from "./schedule";
import { addDays, type Day, earliest, isDay, MINUTE, secondsBetween, startOfDay } from "./time";

export type FreeHours = Partial<Record<Weekday, number>>;

export interface Budget {
  caseId: string;
  minutes: number;
}

/** Something that takes time: between two instants, or for a length at any hour of its day. */
export type Busy = Times & { minutes: number | null };

/** What is left of a day's hours. Time in which two things overlap is taken once. */
export function freeMinutesOn(day: Day, hours: FreeHours, busy: Busy[], timeZone: string): number {
  const midnight = startOfDay(timeZone, addDays(day, 1));
  let [taken, reached] = [0, startOfDay(timeZone, day)];
  for (const { start, end = start, minutes } of busy.toSorted((a, b) => a.start.localeCompare(b.start))) {
    if (isDay(start)) {
      if (start <= day && day < end) taken += minutes ?? 0;
      continue;
    }
    const [from, to] = [start > reached ? start : reached, earliest(end, midnight)];
    if (to <= from) continue;
    taken += secondsBetween(from, to) / MINUTE;
    reached = to;
  }
  return Math.max(0, Math.round((hours[weekdayOf(day)] ?? 0) * 60 - taken));
}

/** A case's budget stands for its tasks. */
export function plannedMinutes(
  budgets: Budget[],
  tasks: { caseId?: string | undefined; estimateMinutes?: number | undefined }[],
): number {
  const unbudgeted = tasks.filter(({ caseId }) => !budgets.some((budget) => budget.caseId === caseId));
  return sum([
    ...budgets.map(({ minutes }) => minutes),
    ...unbudgeted.map(({ estimateMinutes = 0 }) => estimateMinutes),
  ]);
}
