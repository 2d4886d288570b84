import { and, count, type SQL, type SQLWrapper } from "drizzle-orm";
import { cases, tasks } from "@/db/schema";
import type { CatchUpItem } from "@/lib/contracts/views/catch-up";
import { caseRef, taskRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { isTodo } from "@/lib/domain/work/policy";
import type { Task } from "@/lib/domain/work/task";
import type { Reading } from "../context";
import { type Focus, visible } from "../visibility";

/** One source of a catch-up group's items: the first few, and how many there are. */
export interface Section {
  total: number;
  items: CatchUpItem[];
}

export interface Scope {
  ctx: Reading;
  focus: Focus;
  limit: number;
}

interface Selection<C> {
  where: SQL | undefined;
  orderBy: SQLWrapper;
  say: (card: C) => Pick<CatchUpItem, "detail" | "on" | "dated">;
}

export function tasksWhere(scope: Scope, selection: Selection<Task>): Section {
  return cardsWhere(scope, tasks, selection, (task) => ({
    kind: isTodo(task) ? "todo" : "task",
    ref: taskRef(task),
    taskId: task.id,
  }));
}

export function casesWhere(scope: Scope, selection: Selection<Case>): Section {
  return cardsWhere(scope, cases, selection, (card) => ({ kind: "case", ref: caseRef(card) }));
}

function cardsWhere<C extends Case | Task>(
  { ctx: { db }, focus, limit }: Scope,
  table: typeof cases | typeof tasks,
  { where, orderBy, say }: Selection<C>,
  name: (card: C) => Pick<CatchUpItem, "kind" | "ref" | "taskId">,
): Section {
  const wanted = and(where, visible(table, focus));
  const cards = db.select().from(table).where(wanted).orderBy(orderBy.getSQL()).limit(limit).all() as C[];
  const total =
    cards.length < limit ? cards.length : (db.select({ n: count() }).from(table).where(wanted).get()?.n ?? 0);
  return {
    total,
    items: cards.map((card) => ({ id: card.id, title: card.title, ...name(card), ...say(card) })),
  };
}
