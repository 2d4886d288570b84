import { and, count, type SQL, type SQLWrapper } from "drizzle-orm";
import { cases, tasks } from "@/db/schema";
import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { sum } from "@/lib/domain/values";
import { formatCaseRef, formatTaskRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { isTodo } from "@/lib/domain/work/policy";
import type { Task } from "@/lib/domain/work/task";
import type { ReadContext } from "../context";
import { type VisibilityFilter, visibilityFilterFor, maySeeCaseName, whereVisible } from "../visibility";

/** The agenda items from one source: the first few, and the total count. */
export interface AgendaSection {
  total: number;
  items: AgendaItem[];
  /** True if every item in the section needs the owner's attention now. */
  urgent?: boolean;
}

export interface AgendaQuery {
  ctx: ReadContext;
  focus: VisibilityFilter;
  limit: number;
  /** An extra condition on tasks. When it is set, items that are not tasks are left out. */
  taskFilter?: SQL | undefined;
}

type AgendaItemDetails = Pick<AgendaItem, "detail"> & Partial<AgendaItem>;

interface CardSelection<C> {
  where: SQL | undefined;
  orderBy: SQLWrapper;
  describe: (card: C) => AgendaItemDetails;
}

export const EMPTY_AGENDA_SECTION: AgendaSection = { total: 0, items: [] };

export function createAgendaQuery(
  ctx: ReadContext,
  { domain, limit }: { domain?: string | undefined; limit: number },
): AgendaQuery {
  return { ctx, focus: visibilityFilterFor(ctx.actor, domain), limit };
}

export function toAgendaSection(items: AgendaItem[]): AgendaSection {
  return { total: items.length, items };
}

export function markSectionUrgent(section: AgendaSection): AgendaSection {
  return { ...section, urgent: true, items: section.items.map((item) => ({ ...item, urgent: true })) };
}

export function mergeAgendaSections(
  sections: AgendaSection[],
  limit: number,
): { count: number; items: AgendaItem[] } {
  return {
    count: sum(sections.map(({ total }) => total)),
    items: sections.flatMap(({ items }) => items).slice(0, limit),
  };
}

export function taskToAgendaItem(ctx: ReadContext, task: Task, said: AgendaItemDetails): AgendaItem {
  const { id, title, caseId, context, estimateMinutes, repeat, dueOn, version } = task;
  return {
    kind: isTodo(task) ? "todo" : "task",
    id,
    title,
    ref: formatTaskRef(task),
    taskId: id,
    version,
    ...(caseId !== null && maySeeCaseName(ctx, task) && { caseId }),
    ...(context !== null && { context }),
    ...(estimateMinutes !== null && { estimateMinutes }),
    ...(repeat && { repeats: true }),
    ...(repeat && dueOn && { occurrence: dueOn }),
    ...said,
  };
}

export function caseToAgendaItem(card: Case, said: AgendaItemDetails): AgendaItem {
  return { kind: "case", id: card.id, title: card.title, ref: formatCaseRef(card), ...said };
}

export function queryTaskSection(
  scope: AgendaQuery,
  { where, orderBy, describe: say }: CardSelection<Task>,
): AgendaSection {
  return queryCardSection(scope, tasks, and(where, scope.taskFilter), orderBy, (task: Task) =>
    taskToAgendaItem(scope.ctx, task, say(task)),
  );
}

export function queryCaseSection(
  scope: AgendaQuery,
  { where, orderBy, describe: say }: CardSelection<Case>,
): AgendaSection {
  return scope.taskFilter
    ? EMPTY_AGENDA_SECTION
    : queryCardSection(scope, cases, where, orderBy, (card: Case) => caseToAgendaItem(card, say(card)));
}

function queryCardSection(
  { ctx: { db }, focus, limit }: AgendaQuery,
  table: typeof cases | typeof tasks,
  where: SQL | undefined,
  orderBy: SQLWrapper,
  toItem: (card: never) => AgendaItem,
): AgendaSection {
  const wanted = and(where, whereVisible(table, focus));
  const total = db.select({ n: count() }).from(table).where(wanted).get()?.n ?? 0;
  // Count first: most sections are empty, and building the query for all columns costs more than counting.
  const cards =
    total === 0
      ? []
      : db.select().from(table).where(wanted).orderBy(orderBy.getSQL(), table.number).limit(limit).all();
  return { total, items: (cards as never[]).map(toItem) };
}
