import { and, asc, count, eq, gt, sql } from "drizzle-orm";
import { z } from "zod";
import { prepared, rowCount } from "@/db/rows";
import { effects, messages, PENDING, PROPOSED, RISKIEST_FIRST, submissions, tasks, WHERE } from "@/db/schema";
import type { QueueItem } from "@/lib/contracts/views/review";
import type { Instant } from "@/lib/domain/agenda/time";
import { RISKS } from "@/lib/domain/authority/effects";
import { pick } from "@/lib/domain/values";
import type { Task } from "@/lib/domain/work/task";
import { countCards } from "../cards/count";
import type { Query, Reading } from "../context";
import { readCursor, toPage } from "../paging";
import { about, who } from "../views";
import { type Focus, focusOf, visible } from "../visibility";

const KEY = z.tuple([z.int(), z.string(), z.int()]);

const waiting = prepared((db, focus: Focus) => {
  const cursor = sql`(${sql.placeholder("rank")}, ${sql.placeholder("movedAt")}, ${sql.placeholder("number")})`;
  const { id, number, title, effectiveRisk, reviewGate, disputed, movedAt } = tasks;
  return db
    .select({
      task: { id, number, title, effectiveRisk, reviewGate, disputed, movedAt },
      rank: RISKIEST_FIRST,
      submission: { id: submissions.id, createdBy: submissions.createdBy, createdAt: submissions.createdAt },
    })
    .from(tasks)
    .crossJoin(submissions)
    .where(
      and(
        eq(submissions.id, tasks.submissionId),
        WHERE.submitted,
        visible(tasks, focus),
        sql`(${RISKIEST_FIRST}, ${movedAt}, ${number}) > ${cursor}`,
      ),
    )
    .orderBy(RISKIEST_FIRST, asc(movedAt), asc(number))
    .limit(rowCount("limit"))
    .prepare();
});

/** Ahead of every risk, since an agent may be waiting on it under a lease. */
const EFFECT_RANK = -RISKS.length;

const asked = prepared((db, focus: Focus) =>
  db
    .select({ request: effects, task: tasks, place: sql<number>`${effects}.rowid` })
    .from(effects)
    .crossJoin(tasks)
    .where(and(PENDING, eq(tasks.id, effects.taskId), visible(tasks, focus)))
    .orderBy(asc(effects.requestedAt))
    .prepare(),
);

/** After every submission: nobody is waiting on one. */
const PROPOSAL_RANK = 1;

const proposed = prepared((db, focus: Focus) => {
  const wanted = and(PROPOSED, visible(messages, focus));
  const later = and(wanted, gt(sql`+${messages.number}`, sql.placeholder("after")));
  return {
    rows: db
      .select()
      .from(messages)
      .where(later)
      .orderBy(asc(messages.number))
      .limit(rowCount("limit"))
      .prepare(),
    total: db.select({ n: count() }).from(messages).where(wanted).prepare(),
  };
});

function proposals(ctx: Reading, focus: Focus, after: number, limit: number) {
  const { rows, total } = proposed(ctx.db, focus);
  return {
    total: total.get()?.n ?? 0,
    rows: rows.all({ after, limit }).map(({ id, number, title, createdBy, createdAt }) => ({
      key: [PROPOSAL_RANK, createdAt, number],
      item: (): QueueItem => ({
        kind: "proposal",
        id,
        asks: null,
        title,
        effectiveRisk: "low",
        reviewGate: "human",
        submittedBy: who(ctx, createdBy),
        submittedAt: createdAt,
      }),
    })),
  };
}

export const listReviewQueue = ((ctx, { domain, limit, cursor }) => {
  const focus = focusOf(ctx.actor, domain);
  const [rank, movedAt, number] = readCursor(cursor, KEY) ?? [EFFECT_RANK, "", 0];
  const line = (
    task: Pick<Task, "id" | "number" | "title" | "effectiveRisk" | "reviewGate">,
    by: string,
    submittedAt: Instant,
  ) => ({
    ...about(task),
    ...pick(task, ["effectiveRisk", "reviewGate"]),
    submittedBy: who(ctx, by),
    submittedAt,
  });

  const pending = asked(ctx.db, focus).all();
  const requests = pending
    .filter(
      ({ request: { requestedAt: at }, place }) =>
        rank === EFFECT_RANK && (at > movedAt || (at === movedAt && place > number)),
    )
    .map(({ request: { id, effect, target, requestedBy, requestedAt }, task, place }) => ({
      key: [EFFECT_RANK, requestedAt, place],
      item: (): QueueItem => ({
        kind: "effect",
        id,
        asks: `${effect.replaceAll("_", " ")}: ${target}`,
        ...line(task, requestedBy, requestedAt),
      }),
    }));
  const submitted = waiting(ctx.db, focus)
    .all({ rank, movedAt, number, limit: limit + 1 })
    .map(({ rank, task, submission: { id, createdBy, createdAt } }) => ({
      key: [rank, task.movedAt, task.number],
      item: (): QueueItem => ({
        kind: task.disputed ? "dispute" : "submission",
        id,
        asks: null,
        ...line(task, createdBy, createdAt),
      }),
    }));
  const plans = proposals(ctx, focus, rank === PROPOSAL_RANK ? number : 0, limit + 1);
  const total = pending.length + plans.total + countCards(ctx, "task", ["submitted"], focus);
  return toPage([...requests, ...submitted, ...plans.rows], {
    limit,
    total,
    keyOf: ({ key }) => key,
    view: ({ item }) => item(),
  });
}) satisfies Query<"listReviewQueue">;
