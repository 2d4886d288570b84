import { and, count, type SQL, type SQLWrapper } from "drizzle-orm";
import { cases, tasks } from "@/db/schema";
import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { sum } from "@/lib/domain/values";
import { caseRef, taskRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { isTodo } from "@/lib/domain/work/policy";
import type { Task } from "@/lib/domain/work/task";
import type { Reading } from "../context";
import { type Focus, focusOf, seesCaseOf, visible } from "../visibility";

/** One source of a list's items: the first few, and how many there are. */
export interface Section {
  total: number;
  items: AgendaItem[];
  /** All that it holds needs the owner now. */
  urgent?: boolean;
}

export interface Scope {
  ctx: Reading;
  focus: Focus;
  limit: number;
  /** Narrows it to the tasks that meet this, and so to tasks. */
  only?: SQL | undefined;
}

type Said = Pick<AgendaItem, "detail"> & Partial<AgendaItem>;

interface Selection<C> {
  where: SQL | undefined;
  orderBy: SQLWrapper;
  say: (card: C) => Said;
}

export const NO_ITEMS: Section = { total: 0, items: [] };

export function scopeOf(
  ctx: Reading,
  { domain, limit }: { domain?: string | undefined; limit: number },
): Scope {
  return { ctx, focus: focusOf(ctx.actor, domain), limit };
}

export function sectionOf(items: AgendaItem[]): Section {
  return { total: items.length, items };
}

export function urgently(section: Section): Section {
  return { ...section, urgent: true, items: section.items.map((item) => ({ ...item, urgent: true })) };
}

export function joined(sections: Section[], limit: number): { count: number; items: AgendaItem[] } {
  return {
    count: sum(sections.map(({ total }) => total)),
    items: sections.flatMap(({ items }) => items).slice(0, limit),
  };
}

export function itemOfTask(ctx: Reading, task: Task, said: Said): AgendaItem {
  const { id, title, caseId, context, estimateMinutes, repeat } = task;
  return {
    kind: isTodo(task) ? "todo" : "task",
    id,
    title,
    ref: taskRef(task),
    taskId: id,
    ...(caseId !== null && seesCaseOf(ctx, task) && { caseId }),
    ...(context !== null && { context }),
    ...(estimateMinutes !== null && { estimateMinutes }),
    ...(repeat && { repeats: true }),
    ...said,
  };
}

export function itemOfCase(card: Case, said: Said): AgendaItem {
  return { kind: "case", id: card.id, title: card.title, ref: caseRef(card), ...said };
}

export function tasksWhere(scope: Scope, { where, orderBy, say }: Selection<Task>): Section {
  return cardsWhere(scope, tasks, and(where, scope.only), orderBy, (task: Task) =>
    itemOfTask(scope.ctx, task, say(task)),
  );
}

export function casesWhere(scope: Scope, { where, orderBy, say }: Selection<Case>): Section {
  return scope.only
    ? NO_ITEMS
    : cardsWhere(scope, cases, where, orderBy, (card: Case) => itemOfCase(card, say(card)));
}

function cardsWhere(
  { ctx: { db }, focus, limit }: Scope,
  table: typeof cases | typeof tasks,
  where: SQL | undefined,
  orderBy: SQLWrapper,
  toItem: (card: never) => AgendaItem,
): Section {
  const wanted = and(where, visible(table, focus));
  const total = db.select({ n: count() }).from(table).where(wanted).get()?.n ?? 0;
  // Building a query for every column costs more than counting, and most sections are empty.
  const cards =
    total === 0 ? [] : db.select().from(table).where(wanted).orderBy(orderBy.getSQL()).limit(limit).all();
  return { total, items: (cards as never[]).map(toItem) };
}
