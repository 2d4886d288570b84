import { and, between, eq, exists, gte, max, min, ne, not, notExists, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { type Db, inJsonList } from "@/db/queries";
import { events, reviews, submissions } from "@/db/schema";
import type { Instant } from "@/lib/domain/agenda/time";

/**
 * Lists submissions with the outcome of their reviews. One is `sentBack` if a review that has not been superseded did
 * not approve it, and `isRetry` if its task's previous submission was sent back.
 */
export function listSubmissionStatsSince(db: Db, since: Instant) {
  const ofSubmission = and(
    eq(reviews.taskId, submissions.taskId),
    eq(reviews.submissionId, submissions.id),
    not(reviews.late),
  );
  const reviewedAt = (which: typeof min) =>
    db
      .select({ at: which(reviews.createdAt) })
      .from(reviews)
      .where(ofSubmission);
  const [firstReview, lastReview] = [reviewedAt(min), reviewedAt(max)];
  const later = alias(reviews, "later");
  const superseding = db
    .select({ id: later.id })
    .from(later)
    .where(and(eq(later.taskId, reviews.taskId), inJsonList(reviews.id, later.supersedes)));
  const objections = db
    .select({ id: reviews.id })
    .from(reviews)
    .where(and(ofSubmission, ne(reviews.decision, "approve"), notExists(superseding)));
  // Use the events, not the task's status: a repeating task's status changes with each occurrence.
  const acceptances = db
    .select({ position: events.position })
    .from(events)
    .where(
      and(
        eq(events.stream, submissions.taskId),
        between(events.at, submissions.createdAt, sql`coalesce(${lastReview}, ${submissions.createdAt})`),
        eq(sql`${events.payload} ->> '$.after.status'`, "accepted"),
      ),
    );
  const rows = db
    .select({
      taskId: submissions.taskId,
      by: submissions.createdBy,
      at: submissions.createdAt,
      clauses: sql<number>`json_array_length(${submissions.clauses})`,
      cited: sql<number>`(select count(*) from json_each(submissions.clauses) where json_array_length(value, '$.evidence') > 0)`,
      firstReviewAt: sql<Instant | null>`${firstReview}`,
      lastReviewAt: sql<Instant | null>`${lastReview}`,
      sentBack: exists(objections).mapWith(Boolean),
      accepted: exists(acceptances).mapWith(Boolean),
    })
    .from(submissions)
    .where(gte(submissions.createdAt, since))
    .orderBy(submissions.createdAt)
    .all();

  const wasSentBack = new Map<string, boolean>();
  return rows.map(({ taskId, ...row }) => {
    const isRetry = wasSentBack.get(taskId) ?? false;
    wasSentBack.set(taskId, row.sentBack);
    return { ...row, accepted: row.accepted && !row.sentBack, isRetry };
  });
}
