import { and, asc, desc, gt, inArray, sql } from "drizzle-orm";
import * as z from "zod";
import { cachedStatement } from "@/db/queries";
import { tasks } from "@/db/schema";
import type { Page } from "@/lib/contracts/fields";
import type { ParsedOperationInput } from "@/lib/contracts/operations";
import type { TaskRow } from "@/lib/contracts/views/cards";
import { keysOf } from "@/lib/domain/values";
import { type TaskStatus, TASK_STATUSES } from "@/lib/domain/work/task";
import { countCards } from "../cards/count";
import { findCase } from "../cards/find";
import { whereCardFilters, type CardFilterValues, resolveCardFilters } from "../cards/filters";
import type { QueryHandler, ReadContext } from "../context";
import { decodePageCursor, buildCursorPage } from "../paging";
import { type VisibilityFilter, visibilityFilterFor, whereVisible } from "../visibility";
import { viewTaskRow } from "./task-view";

type ListTasksInput = ParsedOperationInput<"listTasks">;

const CURSOR_SCHEMA = z.tuple([z.string(), z.int()]);
/** A cursor value that sorts after every timestamp. */
const END_OF_TIME = "~";

type FilterNames = (keyof CardFilterValues)[];

const taskPageQuery = cachedStatement(
  (db, focus: VisibilityFilter, recent: boolean, statuses: readonly TaskStatus[], given: FilterNames) => {
    const wanted = and(whereCardFilters(tasks, given), whereVisible(tasks, focus));
    const { movedAt, number } = tasks;
    const afterCursor = recent
      ? sql`(${movedAt}, ${number}) < (${sql.placeholder("movedAt")}, ${sql.placeholder("number")})`
      : gt(number, sql.placeholder("number"));
    return db
      .select()
      .from(tasks)
      .where(and(inArray(tasks.status, statuses), afterCursor, wanted))
      .orderBy(...(recent ? [desc(movedAt), desc(number)] : [asc(number)]))
      .limit(sql.placeholder("limit"))
      .prepare();
  },
);

export const listTasks: QueryHandler<"listTasks"> = async (ctx, { caseId, ...request }) =>
  getTaskPage(ctx, request, {
    ...(caseId && { caseId: findCase(ctx, caseId).id }),
    ...(await resolveCardFilters(ctx, request)),
  });

export function getTaskPage(
  ctx: ReadContext,
  { status, domain, order, limit, cursor }: ListTasksInput,
  filters: CardFilterValues,
): Page<TaskRow> {
  const focus = visibilityFilterFor(ctx.actor, domain);
  const recent = order === "recent";
  const [movedAt, number] = decodePageCursor(cursor, CURSOR_SCHEMA) ?? [END_OF_TIME, 0];
  const statuses = status ?? TASK_STATUSES;
  const query = taskPageQuery(ctx.db, focus, recent, statuses, keysOf(filters));
  return buildCursorPage(query.all({ ...filters, movedAt, number, limit: limit + 1 }), {
    limit,
    total: countCards(ctx, "task", statuses, focus, filters),
    keyOf: (task) => [task.movedAt, task.number],
    view: (task) => viewTaskRow(ctx, task),
  });
}
