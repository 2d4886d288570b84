import { desc, isNotNull, isNull } from "drizzle-orm";
import { ROWID } from "@/db/rows";
import { weeklyReviews } from "@/db/schema";
import type { Day } from "@/lib/domain/agenda/time";
import { isReviewDue } from "@/lib/domain/agenda/weekly-review";
import type { Reading } from "../context";

export type WeeklyReview = typeof weeklyReviews.$inferSelect;

export function reviewUnderWay({ db }: Reading): WeeklyReview | undefined {
  return db.select().from(weeklyReviews).where(isNull(weeklyReviews.finishedOn)).get();
}

export function lastFinishedReview({ db }: Reading): WeeklyReview | undefined {
  return db
    .select()
    .from(weeklyReviews)
    .where(isNotNull(weeklyReviews.finishedOn))
    .orderBy(desc(weeklyReviews.finishedOn), desc(ROWID))
    .get();
}

export function isReviewDueOn(ctx: Reading, today: Day): boolean {
  const { reviewDay } = ctx.settings;
  return reviewDay !== null && isReviewDue(reviewDay, lastFinishedReview(ctx)?.finishedOn ?? null, today);
}
