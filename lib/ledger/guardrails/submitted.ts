import { asc, gte, sql } from "drizzle-orm";
import type { Db } from "@/db/rows";
import { events, reviews, submissions } from "@/db/schema";
import type { Instant } from "@/lib/domain/agenda/time";

/** A submission with what came of it. */
export interface Submitted {
  by: string;
  at: Instant;
  clauses: number;
  cited: number;
  firstReviewAt: Instant | null;
  lastReviewAt: Instant | null;
  /** A review that still stands did not approve it. */
  sentBack: boolean;
  accepted: boolean;
  /** The submission before it was sent back. */
  isRetry: boolean;
}

export function submittedSince(db: Db, since: Instant): Submitted[] {
  const ofIt = sql`from ${reviews} review where review.task_id = submissions.task_id and review.submission_id = submissions.id and not review.late`;
  const stands = sql`not exists (select 1 from ${reviews} later, json_each(later.supersedes) where later.task_id = review.task_id and value = review.id)`;
  const rows = db
    .select({
      taskId: submissions.taskId,
      by: submissions.createdBy,
      at: submissions.createdAt,
      clauses: sql<number>`json_array_length(${submissions.clauses})`,
      cited: sql<number>`(select count(*) from json_each(submissions.clauses) where json_array_length(value, '$.evidence') > 0)`,
      firstReviewAt: sql<Instant | null>`(select min(review.created_at) ${ofIt})`,
      lastReviewAt: sql<Instant | null>`(select max(review.created_at) ${ofIt})`,
      sentBack: sql`exists (select 1 ${ofIt} and review.decision <> 'approve' and ${stands})`.mapWith(
        Boolean,
      ),
      // A repeating task moves on, so its status says nothing of an earlier submission.
      accepted:
        sql`exists (select 1 from ${events} where stream = submissions.task_id and at >= submissions.created_at
        and payload ->> '$.after.status' = 'accepted'
        and at <= coalesce((select max(review.created_at) ${ofIt}), submissions.created_at))`.mapWith(
          Boolean,
        ),
    })
    .from(submissions)
    .where(gte(submissions.createdAt, since))
    .orderBy(asc(submissions.createdAt))
    .all();

  const wasSentBack = new Map<string, boolean>();
  return rows.map(({ taskId, ...row }) => {
    const isRetry = wasSentBack.get(taskId) ?? false;
    wasSentBack.set(taskId, row.sentBack);
    return { ...row, accepted: row.accepted && !row.sentBack, isRetry };
  });
}
