import { and, asc, desc, eq, gt, sql } from "drizzle-orm";
import { z } from "zod";
import { prepared, rowCount } from "@/db/rows";
import { tasks } from "@/db/schema";
import type { Page } from "@/lib/contracts/fields";
import type { Parsed } from "@/lib/contracts/operations";
import type { TaskRow } from "@/lib/contracts/views/cards";
import { keysOf } from "@/lib/domain/values";
import { STATUSES, type Task } from "@/lib/domain/work/task";
import { countCards } from "../cards/count";
import { findCase } from "../cards/find";
import { countNarrowed, narrowedBy, type Narrowing, narrowingOf } from "../cards/narrowing";
import { tallyTasks } from "../cases/tasks-of-case";
import type { Query, Reading } from "../context";
import { readCursor, toPage } from "../paging";
import { taskRows } from "../tables";
import { type Focus, focusOf, visible } from "../visibility";
import { viewTaskRow } from "./task-view";

type Request = Parsed<"listTasks">;

type Place = Pick<Task, "movedAt" | "number">;

const KEY = z.tuple([z.string(), z.int()]);
/** Sorts after every instant. */
const END_OF_TIME = "~";

const select = prepared(
  (db, focus: Focus, by: { recent: boolean; status: boolean; case: boolean }, given: (keyof Narrowing)[]) => {
    const number = sql.placeholder("number");
    return db
      .select({ movedAt: tasks.movedAt, number: tasks.number })
      .from(tasks)
      .where(
        and(
          by.status ? eq(tasks.status, sql.placeholder("status")) : undefined,
          by.case ? eq(tasks.caseId, sql.placeholder("caseId")) : undefined,
          focus.domain === undefined || by.case ? undefined : eq(tasks.domain, focus.domain),
          by.recent
            ? sql`(${by.case ? sql`+` : sql``}${tasks.movedAt}, ${tasks.number}) < (${sql.placeholder("movedAt")}, ${number})`
            : gt(tasks.number, number),
          narrowedBy(tasks, given),
          visible(tasks, focus),
        ),
      )
      .orderBy(...(by.recent ? [desc(tasks.movedAt), desc(tasks.number)] : [asc(tasks.number)]))
      .limit(rowCount("limit"))
      .prepare();
  },
);

export const listTasks: Query<"listTasks"> = async (ctx, { caseId, ...request }) =>
  pageOfTasks(
    ctx,
    { ...request, caseId: caseId && findCase(ctx, caseId).id },
    await narrowingOf(ctx, request),
  );

export function pageOfTasks(
  ctx: Reading,
  { status, caseId, domain, order, limit, cursor }: Request,
  narrowing: Narrowing = {},
): Page<TaskRow> {
  const focus = focusOf(ctx.actor, domain);
  const recent = order === "recent";
  const [movedAt, number] = readCursor(cursor, KEY) ?? [END_OF_TIME, 0];
  const statuses = status ?? STATUSES;

  // An index gives the order within one status, so several are read apart and merged. Only then are rows read.
  const given = keysOf(narrowing);
  const apart = status !== undefined || recent || caseId !== undefined;
  const statement = select(ctx.db, focus, { recent, status: apart, case: caseId !== undefined }, given);
  const rows = (apart ? statuses : [null])
    .flatMap((one) => statement.all({ ...narrowing, status: one, caseId, movedAt, number, limit: limit + 1 }))
    .sort(recent ? latestMovedFirst : (a, b) => a.number - b.number);

  const total =
    given.length > 0
      ? countNarrowed(ctx, "task", statuses, focus, { ...narrowing, ...(caseId && { caseId }) })
      : caseId === undefined
        ? countCards(ctx, "task", statuses, focus)
        : tallyTasks(ctx, caseId, focus)(statuses);
  return toPage(rows, {
    limit,
    total,
    keyOf: (task) => [task.movedAt, task.number],
    view: ({ number }) => viewTaskRow(ctx, taskRows.getBy(ctx.db, "number", number)),
  });
}

function latestMovedFirst(a: Place, b: Place): number {
  if (a.movedAt === b.movedAt) return b.number - a.number;
  return a.movedAt < b.movedAt ? 1 : -1;
}
