import { sql } from "drizzle-orm";
import { check, index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Repeat } from "@/lib/domain/agenda/repeat";
import type { Task, TrackedLine } from "@/lib/domain/work/task";
import { RISKS } from "../../lib/domain/authority/effects";
import { SENSITIVITIES } from "../../lib/domain/authority/sensitivity";
import type { EvidenceType } from "../../lib/domain/review/evidence";
import { PRIORITIES } from "../../lib/domain/work/card";
import { ENDED_LANES, LANES } from "../../lib/domain/work/case";
import type { NoteRef } from "../../lib/domain/work/note-ref";
import { EXECUTION_MODES, REVIEW_GATES } from "../../lib/domain/work/policy";
import { type Closeout, DUE_KINDS, OPEN_STATUSES, STATUSES } from "../../lib/domain/work/task";
import type { TemplatePolicy } from "../../lib/domain/work/templates";
import type { Wait } from "../../lib/domain/work/wait";
import { flag, isOneOf, isRankOf, json, ranked } from "./columns";
import { participant } from "./participants";

export function cardColumns() {
  return {
    number: integer().primaryKey({ autoIncrement: true }),
    id: text().notNull().unique(),
    title: text().notNull(),
    domain: text().notNull(),
    projectKey: text(),
    tags: json<string[]>().notNull(),
    sensitivity: ranked(SENSITIVITIES).notNull(),
    noteRefs: json<NoteRef[]>().notNull(),
    sourceRefs: json<string[]>().notNull(),
    priority: text({ enum: PRIORITIES }).notNull(),
    dueOn: text(),
    createdBy: participant().notNull(),
    lastChangedBy: participant().notNull(),
    createdAt: text().notNull(),
    updatedAt: text().notNull(),
    version: integer().notNull(),
  };
}

/**
 * The conditions of the partial indexes. Queries use these same values, so that SQLite sees that an index applies.
 * A plus before a column keeps it from choosing that column's wider index instead.
 */
export const WHERE = {
  caseDue: sql`due_on is not null and not ${isOneOf(sql`lane`, ENDED_LANES)}`,
  taskDue: sql`due_on is not null and ${isOneOf(sql`+status`, OPEN_STATUSES)}`,
  taskPlanned: sql`planned_on is not null and ${isOneOf(sql`+status`, OPEN_STATUSES)}`,
  repeating: sql`repeat is not null and ${isOneOf(sql`+status`, OPEN_STATUSES)}`,
  someday: sql`someday = 1 and ${isOneOf(sql`+status`, OPEN_STATUSES)}`,
  doable: sql`someday = 0 and execution_mode = 'human_only' and ${isOneOf(sql`+status`, ["ready", "claimed", "active"])}`,
  finished: sql`(completed_on is not null or last_done_on is not null)`,
  tracking: sql`tracked_line is not null and +status <> 'cancelled'`,
  toChase: sql`wait is not null and needs_owner = 0`,
  needsOwner: sql`(needs_owner = 1 or (execution_mode = 'blocked_until_user' and +status = 'ready'))`,
  forAgents: sql`+status = 'ready' and someday = 0 and execution_mode not in ('human_only', 'blocked_until_user')`,
  submitted: sql`+status = 'submitted'`,
  hidden: sql`sensitivity > 0`,
  tagged: sql`tags <> '[]'`,
};

export const CHASE_ON = sql<string>`wait ->> 'chaseOn'`;
export const FINISHED_ON = sql<string>`case when completed_on is null then last_done_on else completed_on end`;
export const UNDATED = sql`due_on is null`;
export const RISKIEST_FIRST = sql<number>`-effective_risk`;

export const cases = sqliteTable(
  "cases",
  {
    ...cardColumns(),
    lane: text({ enum: LANES }).notNull(),
    position: text().notNull(),
    // Last, so that reading the other columns never has to step over a long text.
    summary: text().notNull(),
  },
  (t) => [
    uniqueIndex("cases_order").on(t.lane, t.position),
    index("cases_domain_order").on(t.lane, t.domain, t.position),
    index("cases_due").on(t.dueOn).where(WHERE.caseDue),
    index("cases_tagged").on(t.tags).where(WHERE.tagged),
    index("cases_hidden").on(t.sensitivity).where(WHERE.hidden),
    check("case_has_title", sql`${t.title} <> ''`),
    check("case_lane_is_known", isOneOf(t.lane, LANES)),
    check("case_priority_is_known", isOneOf(t.priority, PRIORITIES)),
    check("case_sensitivity_is_known", isRankOf(t.sensitivity, SENSITIVITIES)),
  ],
);

export const tasks = sqliteTable(
  "tasks",
  {
    ...cardColumns(),
    status: text({ enum: STATUSES }).notNull(),
    movedAt: text().notNull(),
    caseId: text().references(() => cases.id),
    assignee: participant(),
    notBefore: text(),
    dueKind: text({ enum: DUE_KINDS }).notNull(),
    plannedOn: text(),
    leadDays: integer().notNull(),
    estimateMinutes: integer(),
    context: text(),
    someday: flag(),
    repeat: json<Repeat>(),
    owedTo: text(),
    lastDoneOn: text(),
    pastRuns: integer().notNull(),
    aside: json<NonNullable<Task["aside"]>>(),

    executionMode: text({ enum: EXECUTION_MODES }).notNull(),
    reviewGate: text({ enum: REVIEW_GATES }),
    riskLevel: text({ enum: RISKS }),
    effectiveRisk: ranked(RISKS).notNull(),
    nextAction: text().notNull(),
    definitionOfDone: json<string[]>().notNull(),
    requiredEvidence: json<EvidenceType[]>().notNull(),
    allowedEffects: json<string[]>().notNull(),
    forbiddenEffects: json<string[]>().notNull(),
    planRequired: flag(),
    reviewsRequired: integer().notNull(),
    contextVersion: integer().notNull(),
    policyAgents: json<string[]>().notNull(),
    policyByPerson: flag(),

    fence: integer().notNull(),
    submissionId: text(),
    disputed: flag(),
    failedRuns: integer().notNull(),
    changeRequests: integer().notNull(),
    wait: json<Wait>(),
    needsOwner: flag(),
    closeout: json<Closeout>(),
    completedOn: text(),
    droppedWith: text().references(() => cases.id),
    unverified: flag(),
    imported: flag(),
    trackedLine: json<TrackedLine>(),
    summary: text().notNull(),
  },
  (t) => [
    index("tasks_status").on(t.status),
    index("tasks_domain").on(t.domain),
    index("tasks_case").on(t.caseId, t.status, t.sensitivity),
    index("tasks_recent").on(t.status, t.movedAt),
    index("tasks_domain_recent").on(t.status, t.domain, t.movedAt),
    index("tasks_for_agents").on(t.priority, UNDATED, t.dueOn).where(WHERE.forAgents),
    index("tasks_review_queue").on(RISKIEST_FIRST, t.movedAt).where(WHERE.submitted),
    index("tasks_due").on(t.dueOn, t.leadDays).where(WHERE.taskDue),
    index("tasks_repeating").on(t.dueOn).where(WHERE.repeating),
    index("tasks_someday").on(t.number).where(WHERE.someday),
    index("tasks_aside")
      .on(t.someday)
      .where(sql`aside is not null`),
    index("tasks_doable").on(t.priority).where(WHERE.doable),
    index("tasks_finished").on(FINISHED_ON).where(WHERE.finished),
    index("tasks_tracking").on(t.trackedLine).where(WHERE.tracking),
    index("tasks_planned").on(t.plannedOn).where(WHERE.taskPlanned),
    index("tasks_chase").on(CHASE_ON).where(WHERE.toChase),
    index("tasks_need_owner").on(t.movedAt).where(WHERE.needsOwner),
    index("tasks_hidden").on(t.sensitivity).where(WHERE.hidden),
    index("tasks_tagged").on(t.tags).where(WHERE.tagged),
    index("tasks_assigned")
      .on(t.assignee)
      .where(sql`assignee is not null`),
    index("tasks_dropped")
      .on(t.droppedWith)
      .where(sql`dropped_with is not null`),
    check("task_has_title", sql`${t.title} <> ''`),
    check("task_status_is_known", isOneOf(t.status, STATUSES)),
    check("task_priority_is_known", isOneOf(t.priority, PRIORITIES)),
    check("task_mode_is_known", isOneOf(t.executionMode, EXECUTION_MODES)),
    check("task_gate_is_known", isOneOf(t.reviewGate, REVIEW_GATES)),
    check("task_risk_is_known", isRankOf(t.effectiveRisk, RISKS)),
    check("task_sensitivity_is_known", isRankOf(t.sensitivity, SENSITIVITIES)),
    check("repeat_has_occurrence", sql`${t.repeat} is null or ${t.dueOn} is not null`),
    check("parked_task_has_wait", sql`(${t.status} in ('waiting', 'blocked')) = (${t.wait} is not null)`),
    check("submitted_task_has_submission", sql`${t.status} <> 'submitted' or ${t.submissionId} is not null`),
    check("dispute_is_in_review", sql`not ${t.disputed} or ${t.status} = 'submitted'`),
  ],
);

export function task() {
  return text()
    .notNull()
    .references(() => tasks.id);
}

export const dependencies = sqliteTable("dependencies", { taskId: task(), dependsOn: task() }, (t) => [
  primaryKey({ columns: [t.taskId, t.dependsOn] }),
  index("dependencies_reverse").on(t.dependsOn),
  check("task_is_not_its_own_dependency", sql`${t.taskId} <> ${t.dependsOn}`),
]);

export const comments = sqliteTable(
  "comments",
  {
    id: text().primaryKey(),
    cardId: text().notNull(),
    authorId: participant().notNull(),
    createdAt: text().notNull(),
    text: text().notNull(),
  },
  (t) => [index("comments_card").on(t.cardId)],
);

export const templates = sqliteTable("templates", {
  id: text().primaryKey(),
  name: text().notNull(),
  policy: json<TemplatePolicy>().notNull(),
});
