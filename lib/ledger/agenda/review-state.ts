import { desc, isNotNull, isNull } from "drizzle-orm";
import { ROWID } from "@/db/queries";
import { weeklyReviews } from "@/db/schema";
import type { Day } from "@/lib/domain/agenda/time";
import { isWeeklyReviewDue } from "@/lib/domain/agenda/weekly-review";
import type { ReadContext } from "../context";

export type WeeklyReview = typeof weeklyReviews.$inferSelect;

export function findUnfinishedReview({ db }: ReadContext): WeeklyReview | undefined {
  return db.select().from(weeklyReviews).where(isNull(weeklyReviews.finishedOn)).get();
}

export function findLastReview({ db }: ReadContext): WeeklyReview | undefined {
  return db
    .select()
    .from(weeklyReviews)
    .where(isNotNull(weeklyReviews.finishedOn))
    .orderBy(desc(weeklyReviews.finishedOn), desc(ROWID))
    .get();
}

export function isWeeklyReviewDueOn(ctx: ReadContext, today: Day) {
  const { reviewDay } = ctx.settings;
  return reviewDay !== null && isWeeklyReviewDue(reviewDay, findLastReview(ctx)?.finishedOn ?? null, today);
}
