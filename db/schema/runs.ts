import { sql } from "drizzle-orm";
import { check, index, integer, real, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Fingerprint } from "@/lib/domain/notes/note";
import { ENDINGS, SCOPES } from "../../lib/domain/leases/claim";
import { CHECKS, EVIDENCE_TYPES } from "../../lib/domain/review/evidence";
import { type Review, VERDICTS } from "../../lib/domain/review/review";
import { type Clause, OUTCOMES } from "../../lib/domain/review/submission";
import type { Policy } from "../../lib/domain/work/policy";
import { task } from "./cards";
import { flag, isOneOf, json } from "./columns";
import { grants, participant } from "./participants";

export const claims = sqliteTable(
  "claims",
  {
    id: text().primaryKey(),
    taskId: task(),
    holderId: participant().notNull(),
    grantId: text()
      .notNull()
      .references(() => grants.id),
    fence: integer().notNull(),
    scope: text({ enum: SCOPES }).notNull(),
    contextVersion: integer().notNull(),
    leaseSeconds: integer().notNull(),
    leasedAt: text().notNull(),
    leaseUntil: text(),
    runDeadline: text(),
    lastHeartbeatAt: text().notNull(),
    endedAt: text(),
    ending: text({ enum: ENDINGS }),
    progress: text(),
    policy: json<Policy>().notNull(),
    plan: text(),
  },
  (t) => [
    uniqueIndex("claims_one_live_per_task")
      .on(t.taskId)
      .where(sql`ended_at is null`),
    uniqueIndex("claims_fence").on(t.taskId, t.fence),
    index("claims_running_out")
      .on(t.leaseUntil)
      .where(sql`ended_at is null`),
    index("claims_holder").on(t.holderId, t.leasedAt),
    index("claims_started").on(t.leasedAt),
    check("claim_scope_is_known", isOneOf(t.scope, SCOPES)),
    check("claim_ending_is_known", isOneOf(t.ending, ENDINGS)),
    check("ended_claim_says_how", sql`(${t.endedAt} is null) = (${t.ending} is null)`),
    check("lease_ends_by_run_deadline", sql`${t.leaseUntil} <= ${t.runDeadline}`),
  ],
);

function claim() {
  return text()
    .notNull()
    .references(() => claims.id);
}

export const handoffs = sqliteTable(
  "handoffs",
  {
    id: text().primaryKey(),
    taskId: task(),
    claimId: claim().unique(),
    createdAt: text().notNull(),
    /** When somebody took the task up, ended it, or dismissed this. */
    settledAt: text(),
    reason: text().notNull(),
    notes: json<string[]>().notNull(),
  },
  (t) => [
    index("handoffs_task").on(t.taskId),
    index("handoffs_open")
      .on(t.claimId)
      .where(sql`settled_at is null`),
  ],
);

export const modelCalls = sqliteTable(
  "model_calls",
  {
    id: text().primaryKey(),
    claimId: claim(),
    provider: text().notNull(),
    modelAsked: text(),
    modelUsed: text().notNull(),
    inputTokens: integer(),
    outputTokens: integer(),
    costUsd: real(),
    promptDigest: text(),
    responseDigest: text(),
    createdAt: text().notNull(),
  },
  (t) => [index("model_calls_claim").on(t.claimId)],
);

export const evidence = sqliteTable(
  "evidence",
  {
    id: text().primaryKey(),
    taskId: task(),
    claimId: claim(),
    type: text({ enum: EVIDENCE_TYPES }).notNull(),
    check: text({ enum: CHECKS }).notNull(),
    checkDetail: text(),
    checkedDigest: text(),
    checkedNote: json<Fingerprint>(),
    exitCode: integer(),
    digest: text(),
    createdBy: participant().notNull(),
    createdAt: text().notNull(),
    location: text().notNull(),
    description: text().notNull(),
    verificationMethod: text().notNull(),
  },
  (t) => [
    index("evidence_task").on(t.taskId),
    check("evidence_type_is_known", isOneOf(t.type, EVIDENCE_TYPES)),
    check("evidence_check_is_known", isOneOf(t.check, CHECKS)),
  ],
);

export const submissions = sqliteTable(
  "submissions",
  {
    id: text().primaryKey(),
    taskId: task(),
    claimId: claim().unique(),
    contextVersion: integer().notNull(),
    outcome: text({ enum: OUTCOMES }).notNull(),
    createdBy: participant().notNull(),
    createdAt: text().notNull(),
    clauses: json<Clause[]>().notNull(),
    affected: json<string[]>().notNull(),
    risks: json<string[]>().notNull(),
    summary: text().notNull(),
    verification: text().notNull(),
  },
  (t) => [
    index("submissions_task").on(t.taskId),
    index("submissions_made").on(t.createdAt),
    check("submission_outcome_is_known", isOneOf(t.outcome, OUTCOMES)),
  ],
);

export const reviews = sqliteTable(
  "reviews",
  {
    id: text().primaryKey(),
    taskId: task(),
    submissionId: text()
      .notNull()
      .references(() => submissions.id),
    reviewerId: participant().notNull(),
    decision: text({ enum: VERDICTS }).notNull(),
    evidenceIds: json<string[]>().notNull(),
    supersedes: json<string[]>().notNull(),
    late: flag(),
    changedEvidenceIds: json<string[]>().notNull(),
    authenticatedBy: text().notNull(),
    createdAt: text().notNull(),
    clauseComments: json<Review["clauseComments"]>().notNull(),
    comment: text().notNull(),
  },
  (t) => [
    index("reviews_task").on(t.taskId),
    check("review_decision_is_known", isOneOf(t.decision, VERDICTS)),
  ],
);
