import { and, count, desc, eq, gt, ne } from "drizzle-orm";
import { countRows, selectAll } from "@/db/queries";
import { claims, messages, participants, submissions, tasks } from "@/db/schema";
import type { AgendaItem, CatchUpView } from "@/lib/contracts/views/agenda";
import type { Instant } from "@/lib/domain/agenda/time";
import { summariseBatch } from "@/lib/domain/intake/message";
import { formatCaseRef, formatTaskRef } from "@/lib/domain/work/card";
import { isDoneStatus } from "@/lib/domain/work/task";
import type { AgendaQuery } from "../agenda/section";
import type { ReadContext } from "../context";
import type { Message } from "../intake/messages";
import { batchRows } from "../tables";
import { getParticipantSummary } from "../views";
import { whereVisible, getCaseIfVisible } from "../visibility";

const MAX_LISTED_ITEMS = 20;

/** Summarises other participants' runs and submissions, new messages and new agents. */
export function summariseActivitySince(
  { ctx, focus }: AgendaQuery,
  at: Instant,
): NonNullable<CatchUpView["since"]> {
  const { db, actor } = ctx;
  const byOthers = (table: typeof claims | typeof submissions) => {
    const [when, by] =
      "holderId" in table ? [table.leasedAt, table.holderId] : [table.createdAt, table.createdBy];
    const wanted = and(
      eq(tasks.id, table.taskId),
      gt(when, at),
      ne(by, actor.id),
      whereVisible(tasks, focus),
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
        .limit(MAX_LISTED_ITEMS)
        .all();
    return { total, rows: total > 0 ? latest() : [] };
  };
  const [runs, submitted] = [byOthers(claims), byOthers(submissions)];
  const isNew = and(gt(messages.createdAt, at), whereVisible(messages, focus));
  const filed = countRows(db, messages, isNew);

  const newMessages = db.select().from(messages).where(isNew).orderBy(desc(messages.createdAt));

  // List each task once. A submission takes precedence over a run.
  const worked = new Map(
    [
      ...runs.rows.map((row) => ({ ...row, did: "worked on it" })).reverse(),
      ...submitted.rows.map((row) => ({ ...row, did: "submitted it" })).reverse(),
    ].map((row) => [row.task.id, row]),
  );
  const items = [
    ...[...worked.values()].map(({ task, by, did, at }): AgendaItem => {
      const detail = `${getParticipantSummary(ctx, by).name} ${did}${isDoneStatus(task.status) ? ", and it is done" : ""}`;
      const { id, title } = task;
      return { kind: "task", id, taskId: id, ref: formatTaskRef(task), title, detail, at };
    }),
    ...(filed > 0 ? newMessages.limit(MAX_LISTED_ITEMS).all() : []).map((message) =>
      messageToAgendaItem(ctx, message),
    ),
  ];
  const latestFirst = items.sort((a, b) => (b.at ?? "").localeCompare(a.at ?? ""));
  return {
    at,
    runs: runs.total,
    submissions: submitted.total,
    filed,
    items: [...agentsAddedSince(ctx, at), ...latestFirst].slice(0, MAX_LISTED_ITEMS),
  };
}

/**
 * Lists, for the owner, the agents added since the given time. Any program that runs as the owner can add an agent, so
 * the owner is shown each new one once.
 */
function agentsAddedSince({ db, actor }: ReadContext, at: Instant): AgendaItem[] {
  if (actor.role !== "owner") return [];
  const added = and(gt(participants.createdAt, at), eq(participants.kind, "agent"));
  return selectAll(db, participants, added, desc(participants.createdAt)).map(
    ({ id, name, role, createdAt }) => ({
      kind: "finding",
      id,
      title: `${name} was added`,
      detail: `A new agent, with the role ${role}`,
      at: createdAt,
    }),
  );
}

function messageToAgendaItem(
  ctx: ReadContext,
  { id, title, channel, state, caseId, createdAt }: Message,
): AgendaItem {
  const card = getCaseIfVisible(ctx, caseId);
  const filed = card ? `filed in ${card.title}` : "filed";
  const outcome = state === "applied" ? filed : state === "inbox" ? "put in the inbox" : state;
  // Only the owner may read batches, whose lines can name anything that the item touched.
  const batches = ctx.actor.role === "owner" ? batchRows.allBy(ctx.db, "messageId", id) : [];
  const standing = batches.filter(({ undoneAt }) => !undoneAt);
  const changed = state === "applied" ? summariseBatch(standing.flatMap(({ steps }) => steps)) : null;
  return {
    kind: "message",
    id,
    title,
    detail: changed ?? `From ${channel}, ${outcome}`,
    batchId: standing.at(-1)?.id,
    at: createdAt,
    ...(card && { ref: formatCaseRef(card) }),
  };
}
