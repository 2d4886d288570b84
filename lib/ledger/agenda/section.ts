import { and, type SQL, type SQLWrapper } from "drizzle-orm";
import { countRows } from "@/db/queries";
import { cases, tasks } from "@/db/schema";
import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { toTimeOfDay } from "@/lib/domain/agenda/time-of-day";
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

export const EMPTY_SECTION: AgendaSection = { total: 0, items: [] };

export function createAgendaQuery(
  ctx: ReadContext,
  { domain, limit }: { domain?: string; limit: number },
): AgendaQuery {
  return { ctx, focus: visibilityFilterFor(ctx.actor, domain), limit };
}

export function toSection(items: AgendaItem[]): AgendaSection {
  return { total: items.length, items };
}

/** Counts all the rows, and builds items for the first few. */
export function firstOfSection<T>(rows: T[], limit: number, toItem: (row: T) => AgendaItem): AgendaSection {
  return { total: rows.length, items: rows.slice(0, limit).map(toItem) };
}

export function markUrgent(section: AgendaSection): AgendaSection {
  return { ...section, urgent: true, items: section.items.map((item) => ({ ...item, urgent: true })) };
}

export function mergeSections(sections: AgendaSection[], limit: number) {
  return {
    count: sum(sections.map(({ total }) => total)),
    items: sections.flatMap(({ items }) => items).slice(0, limit),
  };
}

/** Sorts by day. Within a day, what lasts all day comes first, then what has a time, and then the rest as it was. */
export function sortByDayAndTime({ settings }: ReadContext, items: AgendaItem[]): AgendaItem[] {
  const keyed = items.map((item) => {
    const isEvent = ["appointment", "commitment", "birthday"].includes(item.kind);
    const time = item.dueAt ?? (isEvent ? item.at && toTimeOfDay(settings.timeZone, item.at) : "24:00");
    return { item, key: `${item.on ?? ""} ${time ?? ""}` };
  });
  return keyed.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key)).map(({ item }) => item);
}

export function mergeByDayAndTime({ ctx }: AgendaQuery, sections: AgendaSection[]): AgendaSection {
  const { count, items } = mergeSections(sections, Infinity);
  return { total: count, items: sortByDayAndTime(ctx, items) };
}

export function taskToAgendaItem(ctx: ReadContext, task: Task, details: AgendaItemDetails): AgendaItem {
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
    ...(task.dueAt !== null && details.on === dueOn && { dueAt: task.dueAt }),
    ...(repeat && dueOn && { occurrence: task.series?.dueOn ?? dueOn }),
    ...(task.series && { changed: true }),
    ...details,
  };
}

export function caseToAgendaItem(card: Case, details: AgendaItemDetails): AgendaItem {
  return { kind: "case", id: card.id, title: card.title, ref: formatCaseRef(card), ...details };
}

export function taskSection(scope: AgendaQuery, { where, orderBy, describe }: CardSelection<Task>) {
  return cardSection(scope, tasks, and(where, scope.taskFilter), orderBy, (task: Task) =>
    taskToAgendaItem(scope.ctx, task, describe(task)),
  );
}

export function caseSection(scope: AgendaQuery, { where, orderBy, describe }: CardSelection<Case>) {
  if (scope.taskFilter) return EMPTY_SECTION;
  return cardSection(scope, cases, where, orderBy, (card: Case) => caseToAgendaItem(card, describe(card)));
}

function cardSection(
  { ctx: { db }, focus, limit }: AgendaQuery,
  table: typeof cases | typeof tasks,
  where: SQL | undefined,
  orderBy: SQLWrapper,
  toItem: (card: never) => AgendaItem,
): AgendaSection {
  const wanted = and(where, whereVisible(table, focus));
  // Count first: most sections are empty, and building the query for all columns costs more than counting.
  const total = countRows(db, table, wanted);
  if (total === 0) return { total, items: [] };
  const cards = db
    .select()
    .from(table)
    .where(wanted)
    .orderBy(orderBy.getSQL(), table.number)
    .limit(limit)
    .all();
  return { total, items: (cards as never[]).map(toItem) };
}
