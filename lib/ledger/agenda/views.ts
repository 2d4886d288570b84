import { and, eq, inArray, isNotNull, isNull, lte, notInArray, or, sql, type SQL } from "drizzle-orm";
import { z } from "zod";
import { cases, tasks, WHERE } from "@/db/schema";
import type { Parsed } from "@/lib/contracts/operations";
import { daysBetween, FIRST_DAY, LAST_DAY } from "@/lib/domain/agenda/days";
import { addDays, type Day } from "@/lib/domain/agenda/time";
import { IDEA_STAGES } from "@/lib/domain/routing/message";
import { type Lane, RESTING_LANES } from "@/lib/domain/work/case";
import { passedAppointments } from "../appointments/read";
import { GROUPS } from "../catch-up/groups";
import type { Query } from "../context";
import { listInbox } from "../inbox/items";
import { readCursor, writeCursor } from "../paging";
import { finished, lapsed, LAPSES, notInLanes, standingOf, toChase } from "./dated-cards";
import { inVault } from "./in-vault";
import { casesWhere, joined, NO_ITEMS, type Scope, scopeOf, type Section, tasksWhere } from "./section";

export const ASIDE = and(WHERE.someday, isNotNull(tasks.aside));

const OUT_OF_PLAY: readonly Lane[] = [...RESTING_LANES, "someday"];

export const VIEWS: Record<Parsed<"listAgenda">["view"], (scope: Scope, today: Day) => Section[]> = {
  today: (scope, today) => [...GROUPS.today(scope, today), ...GROUPS.overdue(scope, today)],
  // A repeat is not to be done long before its turn.
  anytime(scope, today) {
    const isNear = sql`julianday(${tasks.dueOn}) - julianday(${today}) <= ${tasks.leadDays}`;
    const movedOn = lapsed(scope, today)
      .filter(({ dueOn, leadDays }) => daysBetween(today, dueOn ?? today) > leadDays)
      .map(({ id }) => id);
    return [doable(scope, and(or(isNull(tasks.repeat), isNear), notInArray(tasks.id, movedOn)))];
  },
  unplanned: (scope, today) => [
    doable(
      scope,
      sql`coalesce(${tasks.plannedOn}, '') < ${today} and (${tasks.repeat} is null or +${tasks.dueOn} < ${today} and not ${LAPSES})`,
    ),
  ],
  waiting: (scope) => [toChase(scope, LAST_DAY), inVault(scope, "chaseOn", FIRST_DAY, LAST_DAY)],
  someday: (scope) => [
    tasksWhere(scope, {
      where: and(WHERE.someday, isNull(tasks.aside)),
      orderBy: tasks.number,
      say: () => ({ detail: "Someday" }),
    }),
    casesWhere(scope, {
      where: eq(cases.lane, "someday"),
      orderBy: cases.position,
      say: () => ({ detail: "A case for someday" }),
    }),
    ideas(scope),
  ],
  aside: (scope) => [putAsideAmong(scope)],
  done: (scope, today) => finished(scope, addDays(today, -7), today),
  passed: (scope, today) => [passedAppointments(scope, today)],
};

export const listAgenda: Query<"listAgenda"> = (ctx, { view, context, minutes, domain, limit, cursor }) => {
  const start = readCursor(cursor, z.int().min(0).max(1_000_000)) ?? 0;
  const only = and(
    context === undefined ? undefined : eq(tasks.context, context),
    minutes === undefined ? undefined : lte(tasks.estimateMinutes, minutes),
  );
  const end = start + limit;
  const { count: total, items } = joined(
    VIEWS[view]({ ...scopeOf(ctx, { domain, limit: end }), only }, ctx.today),
    end,
  );
  return { items: items.slice(start), total, nextCursor: end < total ? writeCursor(end) : null };
};

export function putAsideAmong(scope: Scope, numbers?: number[]): Section {
  return tasksWhere(scope, {
    where: and(ASIDE, numbers && inArray(tasks.number, numbers)),
    orderBy: tasks.number,
    say: ({ aside }) => ({
      detail: aside?.dueOn ? "Put aside, was due" : "Put aside",
      on: aside?.dueOn ?? undefined,
    }),
  });
}

function doable(scope: Scope, where: SQL | undefined): Section {
  return tasksWhere(scope, {
    where: and(WHERE.doable, where, notInLanes(OUT_OF_PLAY)),
    orderBy: tasks.priority,
    say: (task) => standingOf(task, scope.ctx.today),
  });
}

function ideas({ ctx, focus: { domain }, limit, only }: Scope): Section {
  if (only) return NO_ITEMS;
  const { total, items } = listInbox(ctx, { stage: [...IDEA_STAGES], domain, limit });
  return { total, items: items.map(({ id, title }) => ({ kind: "idea", id, title, detail: "An idea" })) };
}
