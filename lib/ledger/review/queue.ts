import { and, count, eq, gt, sql } from "drizzle-orm";
import * as z from "zod";
import { cachedStatement, pickColumns } from "@/db/queries";
import {
  effects,
  messages,
  WHERE_EFFECT_PENDING,
  WHERE_MESSAGE_PROPOSED,
  ORDER_RISKIEST_FIRST,
  submissions,
  tasks,
  CARD_INDEX_CONDITIONS,
} from "@/db/schema";
import type { ReviewQueueItem } from "@/lib/contracts/views/review";
import type { Instant } from "@/lib/domain/agenda/time";
import { RISK_LEVELS } from "@/lib/domain/effects/effects";
import { pick } from "@/lib/domain/values";
import type { Task } from "@/lib/domain/work/task";
import { countCards } from "../cards/count";
import type { QueryHandler, ReadContext } from "../context";
import { decodePageCursor, buildCursorPage } from "../paging";
import { listLiveSuggestions, viewSuggestion } from "../suggestions/read";
import { taskIdRefAndTitle, getParticipantSummary } from "../views";
import { type VisibilityFilter, visibilityFilterFor, whereVisible } from "../visibility";

type QueuedTask = Pick<Task, "id" | "number" | "title" | "effectiveRisk" | "reviewGate">;

const CURSOR_SCHEMA = z.tuple([z.int(), z.string(), z.int()]);

const submittedTasksQuery = cachedStatement((db, focus: VisibilityFilter) => {
  const cursor = sql`(${sql.placeholder("rank")}, ${sql.placeholder("movedAt")}, ${sql.placeholder("number")})`;
  const { id, number, title, effectiveRisk, reviewGate, disputed, movedAt } = tasks;
  return db
    .select({
      task: { id, number, title, effectiveRisk, reviewGate, disputed, movedAt },
      rank: ORDER_RISKIEST_FIRST,
      submission: pickColumns(submissions, ["id", "createdBy", "createdAt"]),
    })
    .from(tasks)
    .crossJoin(submissions)
    .where(
      and(
        eq(submissions.id, tasks.submissionId),
        CARD_INDEX_CONDITIONS.submitted,
        whereVisible(tasks, focus),
        sql`(${ORDER_RISKIEST_FIRST}, ${movedAt}, ${number}) > ${cursor}`,
      ),
    )
    .orderBy(ORDER_RISKIEST_FIRST, movedAt, number)
    .limit(sql.placeholder("limit"))
    .prepare();
});

/** Effect requests sort first, because an agent may be waiting for the answer while its lease runs. */
const EFFECT_RANK = -RISK_LEVELS.length;

const pendingEffectsQuery = cachedStatement((db, focus: VisibilityFilter) =>
  db
    .select({ request: effects, task: tasks, place: sql<number>`${effects}.rowid` })
    .from(effects)
    .crossJoin(tasks)
    .where(and(WHERE_EFFECT_PENDING, eq(tasks.id, effects.taskId), whereVisible(tasks, focus)))
    .orderBy(effects.requestedAt)
    .prepare(),
);

/** Intake proposals sort after all submissions, because nobody is waiting for them. */
const PROPOSAL_RANK = 1;

const proposedMessagesQueries = cachedStatement((db, focus: VisibilityFilter) => {
  const wanted = and(WHERE_MESSAGE_PROPOSED, whereVisible(messages, focus));
  const later = and(wanted, gt(messages.number, sql.placeholder("after")));
  return {
    rows: db
      .select()
      .from(messages)
      .where(later)
      .orderBy(messages.number)
      .limit(sql.placeholder("limit"))
      .prepare(),
    total: db.select({ n: count() }).from(messages).where(wanted).prepare(),
  };
});

function listProposalEntries(ctx: ReadContext, focus: VisibilityFilter, after: number, limit: number) {
  const { rows, total } = proposedMessagesQueries(ctx.db, focus);
  return {
    total: total.get()?.n ?? 0,
    rows: rows.all({ after, limit }).map((message) => ({
      key: [PROPOSAL_RANK, message.createdAt, message.number],
      item: () => viewProposal(ctx, message),
    })),
  };
}

/** Suggestions come last of all, because the rest of their item has been filed. */
const SUGGESTION_RANK = 2;

function listSuggestionEntries(ctx: ReadContext, domain: string | undefined, after: number) {
  const live = listLiveSuggestions(ctx, { domain });
  return {
    total: live.length,
    rows: live
      .filter(({ suggestion }) => suggestion.number > after)
      .map((one) => ({
        key: [SUGGESTION_RANK, one.suggestion.createdAt, one.suggestion.number],
        item(): ReviewQueueItem {
          const suggestion = viewSuggestion(ctx, one);
          return { ...viewProposal(ctx, { ...one.message, ...suggestion }), suggestion };
        },
      })),
  };
}

function viewProposal(
  ctx: ReadContext,
  { id, title, createdBy, createdAt }: Record<"id" | "title" | "createdBy" | "createdAt", string>,
): ReviewQueueItem {
  return {
    kind: "proposal",
    id,
    asks: null,
    title,
    effectiveRisk: "low",
    reviewGate: "human",
    submittedBy: getParticipantSummary(ctx, createdBy),
    submittedAt: createdAt,
  };
}

export const listReviewQueue = ((ctx, { domain, limit, cursor }) => {
  const focus = visibilityFilterFor(ctx.actor, domain);
  const [rank, movedAt, number] = decodePageCursor(cursor, CURSOR_SCHEMA) ?? [EFFECT_RANK, "", 0];
  const commonFields = (task: QueuedTask, by: string, submittedAt: Instant) => ({
    ...taskIdRefAndTitle(task),
    ...pick(task, ["effectiveRisk", "reviewGate"]),
    submittedBy: getParticipantSummary(ctx, by),
    submittedAt,
  });

  const pending = pendingEffectsQuery(ctx.db, focus).all();
  const requests = pending
    .filter(
      ({ request: { requestedAt: at }, place }) =>
        rank === EFFECT_RANK && (at > movedAt || (at === movedAt && place > number)),
    )
    .map(({ request: { id, effect, target, requestedBy, requestedAt }, task, place }) => ({
      key: [EFFECT_RANK, requestedAt, place],
      item: (): ReviewQueueItem => ({
        kind: "effect",
        id,
        asks: `${effect.replaceAll("_", " ")}: ${target}`,
        ...commonFields(task, requestedBy, requestedAt),
      }),
    }));
  const submitted = submittedTasksQuery(ctx.db, focus)
    .all({ rank, movedAt, number, limit: limit + 1 })
    .map(({ rank, task, submission: { id, createdBy, createdAt } }) => ({
      key: [rank, task.movedAt, task.number],
      item: (): ReviewQueueItem => ({
        kind: task.disputed ? "dispute" : "submission",
        id,
        asks: null,
        ...commonFields(task, createdBy, createdAt),
      }),
    }));
  const after = (own: number) => (rank === own ? number : rank < own ? 0 : Number.MAX_SAFE_INTEGER);
  const plans = listProposalEntries(ctx, focus, after(PROPOSAL_RANK), limit + 1);
  const suggested = listSuggestionEntries(ctx, domain, after(SUGGESTION_RANK));
  const total =
    pending.length + plans.total + suggested.total + countCards(ctx, "task", ["submitted"], focus);
  const entries = [...requests, ...submitted, ...plans.rows, ...suggested.rows];
  return buildCursorPage(entries, { limit, total, keyOf: ({ key }) => key, view: ({ item }) => item() });
}) satisfies QueryHandler<"listReviewQueue">;
