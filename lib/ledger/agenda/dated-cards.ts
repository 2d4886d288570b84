import { and, between, eq, gt, gte, lt, lte, not, sql, type SQL } from "drizzle-orm";
import { cases, CHASE_ON, FINISHED_ON, tasks, WHERE } from "@/db/schema";
import { isOneOf } from "@/db/schema/columns";
import { LEAD_DAYS, MOST_LEAD_DAYS } from "@/lib/domain/agenda/catch-up";
import { daysBetween } from "@/lib/domain/agenda/days";
import { addDays, type Day, dayIn, startOfDay } from "@/lib/domain/agenda/time";
import type { Lane } from "@/lib/domain/work/case";
import { currentDue, LAPSING_STATUSES } from "@/lib/domain/work/occurrence";
import type { Task } from "@/lib/domain/work/task";
import { visible } from "../visibility";
import { casesWhere, itemOfTask, type Scope, type Section, sectionOf, tasksWhere, urgently } from "./section";

// The design's words for dated cards: overdue, today, upcoming and to chase.

export const LAPSES = sql`(${tasks.repeat} ->> 'missed' is 'lapse' and ${isOneOf(sql`+status`, LAPSING_STATUSES)})`;

/** Being late with these has a cost, or keeps somebody waiting. */
export const PRESSING = sql`(${tasks.dueKind} = 'hard' or ${tasks.repeat} is not null or ${tasks.owedTo} is not null or +${tasks.priority} <= 'P1')`;

/** Pausing a case takes its tasks out of planning. */
export function notInLanes(lanes: readonly Lane[]): SQL {
  return sql`not exists (select 1 from ${cases} parent where parent.id = tasks.case_id and ${isOneOf(sql`+parent.lane`, lanes)})`;
}

export function overdueTasks(today: Day): SQL | undefined {
  return and(WHERE.taskDue, lt(tasks.dueOn, today), not(LAPSES));
}

/** Repeats whose stored occurrence has lapsed. Reading moves nothing, so each is shown where it would stand. */
export function lapsed({ ctx, focus, only }: Pick<Scope, "ctx" | "focus" | "only">, today: Day): Task[] {
  const rows = ctx.db
    .select()
    .from(tasks)
    .where(and(WHERE.repeating, lt(tasks.dueOn, today), LAPSES, visible(tasks, focus), only))
    .all();
  return rows.map((task) => ({ ...task, dueOn: currentDue(task, today) }));
}

export function overdue(scope: Scope, today: Day): Section[] {
  const late = (pressing: SQL) =>
    tasksWhere(scope, { where: and(overdueTasks(today), pressing), orderBy: tasks.dueOn, say: due });
  const lateCases = (pressing: SQL) =>
    casesWhere(scope, {
      where: and(WHERE.caseDue, lt(cases.dueOn, today), pressing),
      orderBy: cases.dueOn,
      say: due,
    });
  const isHigh = sql`+${cases.priority} <= 'P1'`;
  return [urgently(late(PRESSING)), urgently(lateCases(isHigh)), late(not(PRESSING)), lateCases(not(isHigh))];
}

export function dueOrPlanned(scope: Scope, today: Day): Section[] {
  const comeRound = lapsed(scope, today).filter(
    ({ dueOn, plannedOn }) => dueOn === today && plannedOn !== today,
  );
  return [
    tasksWhere(scope, {
      where: and(WHERE.taskDue, eq(tasks.dueOn, today)),
      orderBy: tasks.priority,
      say: due,
    }),
    sectionOf(comeRound.map((task) => itemOfTask(scope.ctx, task, due(task)))),
    tasksWhere(scope, {
      where: and(WHERE.taskPlanned, eq(tasks.plannedOn, today), sql`${tasks.dueOn} is not ${today}`),
      orderBy: tasks.priority,
      say: planned,
    }),
    casesWhere(scope, {
      where: and(WHERE.caseDue, eq(cases.dueOn, today)),
      orderBy: cases.priority,
      say: due,
    }),
  ];
}

export function upcoming(scope: Scope, today: Day): Section[] {
  const within = (days: number, dueOn: typeof tasks.dueOn | typeof cases.dueOn) =>
    and(gt(dueOn, today), lte(dueOn, addDays(today, days)));
  const comingRound = lapsed(scope, today).filter(
    ({ dueOn, leadDays }) => dueOn !== null && dueOn > today && daysBetween(today, dueOn) <= leadDays,
  );
  return [
    tasksWhere(scope, {
      where: and(
        WHERE.taskDue,
        within(MOST_LEAD_DAYS, tasks.dueOn),
        sql`julianday(${tasks.dueOn}) - julianday(${today}) <= ${tasks.leadDays}`,
      ),
      orderBy: tasks.dueOn,
      say: due,
    }),
    sectionOf(comingRound.map((task) => itemOfTask(scope.ctx, task, due(task)))),
    casesWhere(scope, {
      where: and(WHERE.caseDue, within(LEAD_DAYS, cases.dueOn)),
      orderBy: cases.dueOn,
      say: due,
    }),
  ];
}

export function toChase(scope: Scope, by: Day): Section {
  return tasksWhere(scope, { where: and(WHERE.toChase, lte(CHASE_ON, by)), orderBy: CHASE_ON, say: chased });
}

export function finished(scope: Scope, from: Day, to: Day): Section[] {
  const { timeZone } = scope.ctx.settings;
  const [start, end] = [startOfDay(timeZone, from), startOfDay(timeZone, addDays(to, 1))];
  return [
    tasksWhere(scope, {
      where: and(WHERE.finished, between(FINISHED_ON, from, to)),
      orderBy: FINISHED_ON,
      say: ({ completedOn, lastDoneOn }) => ({
        detail: "Done",
        on: completedOn ?? lastDoneOn ?? undefined,
        done: true,
      }),
    }),
    tasksWhere(scope, {
      where: and(eq(tasks.status, "accepted"), gte(tasks.movedAt, start), lt(tasks.movedAt, end)),
      orderBy: tasks.movedAt,
      say: ({ movedAt }) => ({ detail: "Accepted", on: dayIn(timeZone, movedAt), done: true }),
    }),
  ];
}

export function due({ dueOn, dueKind, owedTo }: Pick<Task, "dueOn"> & Partial<Task>) {
  const detail = dueKind === "hard" ? "Hard deadline" : "Due";
  return {
    detail: owedTo ? `Owed to ${owedTo}, ${detail.toLowerCase()}` : detail,
    on: dueOn ?? undefined,
    dated: "dueOn" as const,
  };
}

export function planned({ plannedOn }: Task) {
  return { detail: "Planned", on: plannedOn ?? undefined, dated: "plannedOn" as const };
}

export function chased({ wait }: Task) {
  return {
    detail: `Waiting on ${wait?.on ?? ""}${wait?.who ? ` (${wait.who})` : ""}`,
    on: wait?.chaseOn,
    dated: "chaseOn" as const,
  };
}

/** Whichever of its days matters most, if it has any. */
export function standingOf(task: Task, today: Day) {
  if (task.wait) return chased(task);
  if (task.plannedOn) return planned(task);
  return task.dueOn ? due({ ...task, dueOn: currentDue(task, today) }) : { detail: "" };
}
