import { and, asc, desc, eq, gt, sql, type SQLWrapper } from "drizzle-orm";
import { z } from "zod";
import { prepared, rowCount } from "@/db/rows";
import { tasks } from "@/db/schema";
import { isOneOf } from "@/db/schema/columns";
import type { Page } from "@/lib/contracts/fields";
import type { Parsed } from "@/lib/contracts/operations";
import type { TaskRow } from "@/lib/contracts/views/cards";
import { keysOf } from "@/lib/domain/values";
import { type Status, STATUSES, type Task } from "@/lib/domain/work/task";
import { findCase } from "../cards/find";
import { countNarrowed, isSelective, narrowedBy, type Narrowing, narrowingOf } from "../cards/narrowing";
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

/** A list is read along a lane's index, or, if something narrows it to few, by finding those and sorting them. */
const select = prepared(
  (db, focus: Focus, recent: boolean, statuses: readonly Status[] | null, given: (keyof Narrowing)[]) => {
    const column = (named: SQLWrapper) => (isSelective(given) ? sql`+${named}` : sql`${named}`);
    const [movedAt, number] = [column(tasks.movedAt), column(tasks.number)];
    return db
      .select({ movedAt: tasks.movedAt, number: tasks.number })
      .from(tasks)
      .where(
        and(
          statuses ? isOneOf(column(tasks.status), statuses) : undefined,
          focus.domain === undefined ? undefined : eq(column(tasks.domain), focus.domain),
          recent
            ? sql`(${movedAt}, ${number}) < (${sql.placeholder("movedAt")}, ${sql.placeholder("number")})`
            : gt(number, sql.placeholder("number")),
          narrowedBy(tasks, given),
          visible(tasks, focus),
        ),
      )
      .orderBy(...(recent ? [desc(movedAt), desc(number)] : [asc(number)]))
      .limit(rowCount("limit"))
      .prepare();
  },
);

export const listTasks: Query<"listTasks"> = async (ctx, { caseId, ...request }) =>
  pageOfTasks(ctx, request, {
    ...(caseId && { caseId: findCase(ctx, caseId).id }),
    ...(await narrowingOf(ctx, request)),
  });

export function pageOfTasks(
  ctx: Reading,
  { status, domain, order, limit, cursor }: Request,
  narrowing: Narrowing,
): Page<TaskRow> {
  const focus = focusOf(ctx.actor, domain);
  const recent = order === "recent";
  const [movedAt, number] = readCursor(cursor, KEY) ?? [END_OF_TIME, 0];
  const [statuses, given] = [status ?? STATUSES, keysOf(narrowing)];

  // An index gives the order within one status, so several are read apart and merged.
  const apart = (status !== undefined || recent) && !isSelective(given);
  const places = (apart ? statuses.map((one) => [one]) : [status ?? null])
    .flatMap((some) =>
      select(ctx.db, focus, recent, some, given).all({ ...narrowing, movedAt, number, limit: limit + 1 }),
    )
    .sort(recent ? latestMovedFirst : (a, b) => a.number - b.number);

  return toPage(places, {
    limit,
    total: countNarrowed(ctx, "task", statuses, focus, narrowing),
    keyOf: (place) => [place.movedAt, place.number],
    view: (place) => viewTaskRow(ctx, taskRows.getBy(ctx.db, "number", place.number)),
  });
}

function latestMovedFirst(a: Place, b: Place): number {
  if (a.movedAt === b.movedAt) return b.number - a.number;
  return a.movedAt < b.movedAt ? 1 : -1;
}
