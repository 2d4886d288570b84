import { weekdayOnOrAfter, type IsoWeek, type Weekday, toIsoWeek } from "./days";
import { addDays, type Day } from "./time";

export const WEEKLY_REVIEW_STEPS = [
  "inbox",
  "done",
  "cases",
  "waiting",
  "ahead",
  "someday",
  "plan",
  "tidy",
] as const;
export type WeeklyReviewStep = (typeof WEEKLY_REVIEW_STEPS)[number];

export const WEEKLY_REVIEW_FORMS = ["full", "short"] as const;
export type WeeklyReviewForm = (typeof WEEKLY_REVIEW_FORMS)[number];

export const REVIEW_STEPS_BY_FORM: Record<WeeklyReviewForm, readonly WeeklyReviewStep[]> = {
  full: WEEKLY_REVIEW_STEPS,
  short: ["inbox", "ahead"],
};

export const REVIEW_LOOKAHEAD_DAYS = 14;
const ASIDE_TASKS_PER_REVIEW = 3;

export function isWeeklyReviewDue(
  reviewDay: Weekday | null,
  lastFinishedOn: Day | null,
  today: Day,
): boolean {
  return reviewDay !== null && (lastFinishedOn ?? "") < weekdayOnOrAfter(addDays(today, -6), reviewDay);
}

/** Returns the week to plan: the current week until Wednesday, and the next week from Thursday on. */
export function weekToPlan(today: Day): IsoWeek {
  return toIsoWeek(addDays(today, 4));
}

/**
 * Picks the numbers of the next few set-aside tasks to show in a weekly review. It continues after the last task that
 * was shown, and wraps round to the start.
 */
export function pickAsideTasksToReview(numbers: number[], last: number): number[] {
  return [...numbers.filter((number) => number > last), ...numbers.filter((number) => number <= last)].slice(
    0,
    ASIDE_TASKS_PER_REVIEW,
  );
}
