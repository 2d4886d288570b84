import { comingWeekday, type Week, type Weekday, weekOf } from "./days";
import { addDays, type Day } from "./time";

export const REVIEW_STEPS = [
  "inbox",
  "done",
  "cases",
  "waiting",
  "ahead",
  "someday",
  "plan",
  "tidy",
] as const;
export type ReviewStep = (typeof REVIEW_STEPS)[number];

export const REVIEW_FORMS = ["full", "short"] as const;
export type ReviewForm = (typeof REVIEW_FORMS)[number];

export const STEPS_OF: Record<ReviewForm, readonly ReviewStep[]> = {
  full: REVIEW_STEPS,
  short: ["inbox", "ahead"],
};

export const AHEAD_DAYS = 14;
const ASIDE_AT_A_TIME = 3;

export function isReviewDue(reviewDay: Weekday | null, lastFinishedOn: Day | null, today: Day): boolean {
  return reviewDay !== null && (lastFinishedOn ?? "") < comingWeekday(addDays(today, -6), reviewDay);
}

/** From Thursday on, most of this week is behind. */
export function weekToPlan(today: Day): Week {
  return weekOf(addDays(today, 4));
}

/** The numbers of those to offer, going on from the last that was offered and round again. */
export function nextToOffer(numbers: number[], last: number): number[] {
  return [...numbers.filter((number) => number > last), ...numbers.filter((number) => number <= last)].slice(
    0,
    ASIDE_AT_A_TIME,
  );
}
