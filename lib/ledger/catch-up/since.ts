import { and, count, desc, eq, gt, ne, sql } from "drizzle-orm";
import { claims, messages, submissions, tasks } from "@/db/schema";
import type { AgendaItem, CatchUpView } from "@/lib/contracts/views/agenda";
import type { Instant } from "@/lib/domain/agenda/time";
import { caseRef, taskRef } from "@/lib/domain/work/card";
import { isDone } from "@/lib/domain/work/task";
import type { Scope } from "../agenda/section";
import type { Reading } from "../context";
import type { Message } from "../intake/messages";
import { who } from "../views";
import { visible, visibleCase } from "../visibility";

const LISTED = 20;

/** What others did after that moment. */
export function since({ ctx, focus }: Scope, at: Instant): NonNullable<CatchUpView["since"]> {
  const { db, actor } = ctx;
  const byOthers = (table: typeof claims | typeof submissions) => {
    const [when, by] =
      "holderId" in table ? [table.leasedAt, table.holderId] : [table.createdAt, table.createdBy];
    const wanted = and(
      eq(tasks.id, table.taskId),
      gt(when, at),
      ne(sql`+${by}`, actor.id),
      visible(tasks, focus),
    );
    const total = db.select({ n: count() }).from(table).crossJoin(tasks).where(wanted).get()?.n ?? 0;
    const { id, number, title, status } = tasks;
    const latest = () =>
      db
        .select({ task: { id, number, title, status }, id: table.id, at: when, by })
        .from(table)
        .crossJoin(tasks)
        .where(wanted)
        .orderBy(desc(when))
        .limit(LISTED)
        .all();
    return { total, rows: total > 0 ? latest() : [] };
  };
  const [runs, handedIn] = [byOthers(claims), byOthers(submissions)];
  const isNew = and(gt(messages.createdAt, at), visible(messages, focus));
  const filed = db.select({ n: count() }).from(messages).where(isNew).get()?.n ?? 0;

  // A task is named once, for the furthest that it came.
  const worked = new Map(
    [
      ...runs.rows.map((row) => ({ ...row, did: "worked on it" })).reverse(),
      ...handedIn.rows.map((row) => ({ ...row, did: "submitted it" })).reverse(),
    ].map((row) => [row.task.id, row]),
  );
  const items = [
    ...[...worked.values()].map(({ task, by, did, at }): AgendaItem => {
      const detail = `${who(ctx, by).name} ${did}${isDone(task.status) ? ", and it is done" : ""}`;
      return {
        kind: "task",
        id: task.id,
        taskId: task.id,
        ref: taskRef(task),
        title: task.title,
        detail,
        at,
      };
    }),
    ...(filed > 0
      ? db.select().from(messages).where(isNew).orderBy(desc(messages.createdAt)).limit(LISTED).all()
      : []
    ).map((message) => itemOfMessage(ctx, message)),
  ];
  return {
    at,
    runs: runs.total,
    submissions: handedIn.total,
    filed,
    items: items.sort((a, b) => (b.at ?? "").localeCompare(a.at ?? "")).slice(0, LISTED),
  };
}

function itemOfMessage(ctx: Reading, { id, title, channel, state, caseId, createdAt }: Message): AgendaItem {
  const card = visibleCase(ctx, caseId);
  const outcome =
    state === "applied"
      ? card
        ? `filed in ${card.title}`
        : "filed"
      : state === "inbox"
        ? "put in the inbox"
        : state;
  return {
    kind: "message",
    id,
    title,
    detail: `From ${channel}, ${outcome}`,
    at: createdAt,
    ...(card && { ref: caseRef(card) }),
  };
}
