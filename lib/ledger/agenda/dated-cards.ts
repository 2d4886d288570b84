import {
  and,
  between,
  eq,
  gt,
  gte,
  inArray,
  isNotNull,
  isNull,
  lt,
  lte,
  not,
  type SQL,
  sql,
} from "drizzle-orm";
import { selectAll } from "@/db/queries";
import { cases, CHASE_DATE_SQL, FINISHED_DATE_SQL, tasks, CARD_INDEX_CONDITIONS } from "@/db/schema";
import { DEFAULT_LEAD_DAYS, MAX_LEAD_DAYS } from "@/lib/domain/agenda/catch-up";
import { daysBetween } from "@/lib/domain/agenda/days";
import { addDays, type Day, dayInTimeZone, startOfDay } from "@/lib/domain/agenda/time";
import { currentDueDate, currentOccurrence, LAPSABLE_STATUSES } from "@/lib/domain/work/occurrence";
import { isRepeating, type Occurrence } from "@/lib/domain/work/series";
import type { Task } from "@/lib/domain/work/task";
import { whereVisible } from "../visibility";
import {
  caseSection,
  taskToAgendaItem,
  type AgendaQuery,
  type AgendaSection,
  toSection,
  taskSection,
  markUrgent,
} from "./section";
import { tickedOccurrencesSection } from "./ticks";

// Queries for the agenda's groups of dated cards: overdue, today, upcoming and to chase.

export const WHERE_LAPSES_IF_MISSED = sql`(${tasks.repeat} ->> 'missed' is 'lapse' and ${inArray(tasks.status, LAPSABLE_STATUSES)})`;

/** Lateness matters for hard deadlines, repeats, tasks owed to somebody, and priority P1 or higher. */
export const WHERE_URGENT_IF_LATE = sql`(${tasks.dueKind} = 'hard' or ${tasks.repeat} is not null or ${tasks.owedTo} is not null or ${tasks.priority} <= 'P1')`;

const ORDER_BY_TIME = sql`${tasks.dueAt} nulls last`;
export const ORDER_BY_DUE_DATE = sql`${tasks.dueOn}, ${ORDER_BY_TIME}, ${tasks.leadDays}`;

export function whereTaskOverdue(today: Day): SQL | undefined {
  return and(
    CARD_INDEX_CONDITIONS.taskDue,
    lt(tasks.dueOn, today),
    not(WHERE_LAPSES_IF_MISSED),
    isNull(tasks.aside),
  );
}

/**
 * Returns the repeating tasks whose stored due date has lapsed. A read must not update them, so each is returned as
 * its current occurrence.
 */
export function listLapsedRepeats({ ctx, focus, taskFilter }: AgendaQuery, today: Day): Occurrence[] {
  const lapsed = and(CARD_INDEX_CONDITIONS.repeating, lt(tasks.dueOn, today), WHERE_LAPSES_IF_MISSED);
  const rows = selectAll(
    ctx.db,
    tasks,
    and(lapsed, whereVisible(tasks, focus), taskFilter),
    tasks.dueOn,
    tasks.number,
  );
  return rows.filter(isRepeating).map((task) => currentOccurrence(task, today));
}

export function overdueSections(scope: AgendaQuery, today: Day): AgendaSection[] {
  const late = (urgency: SQL) =>
    taskSection(scope, {
      where: and(whereTaskOverdue(today), urgency),
      orderBy: ORDER_BY_DUE_DATE,
      describe: describeDueDate,
    });
  const lateCases = (urgency: SQL) =>
    caseSection(scope, {
      where: and(CARD_INDEX_CONDITIONS.caseDue, lt(cases.dueOn, today), urgency),
      orderBy: cases.dueOn,
      describe: describeDueDate,
    });
  const isHigh = lte(cases.priority, "P1");
  return [
    markUrgent(late(WHERE_URGENT_IF_LATE)),
    markUrgent(lateCases(isHigh)),
    late(not(WHERE_URGENT_IF_LATE)),
    lateCases(not(isHigh)),
  ];
}

export function dueOrPlannedTodaySections(scope: AgendaQuery, today: Day): AgendaSection[] {
  const repeats = listLapsedRepeats(scope, today).filter(
    ({ dueOn, plannedOn }) => dueOn === today && plannedOn !== today,
  );
  return [
    taskSection(scope, {
      where: and(CARD_INDEX_CONDITIONS.taskDue, eq(tasks.dueOn, today)),
      orderBy: sql`${ORDER_BY_TIME}, ${tasks.priority}, ${tasks.leadDays}`,
      describe: describeDueDate,
    }),
    toSection(repeats.map((task) => taskToAgendaItem(scope.ctx, task, describeDueDate(task)))),
    taskSection(scope, {
      where: and(
        CARD_INDEX_CONDITIONS.taskPlanned,
        eq(tasks.plannedOn, today),
        sql`${tasks.dueOn} is not ${today}`,
      ),
      orderBy: tasks.priority,
      describe: describePlannedDate,
    }),
    caseSection(scope, {
      where: and(CARD_INDEX_CONDITIONS.caseDue, eq(cases.dueOn, today)),
      orderBy: cases.priority,
      describe: describeDueDate,
    }),
  ];
}

export function upcomingDueSections(scope: AgendaQuery, today: Day): AgendaSection[] {
  const within = (days: number, dueOn: typeof tasks.dueOn | typeof cases.dueOn) =>
    and(gt(dueOn, today), lte(dueOn, addDays(today, days)));
  const repeats = listLapsedRepeats(scope, today).filter(
    ({ dueOn, leadDays }) => dueOn > today && daysBetween(today, dueOn) <= leadDays,
  );
  return [
    taskSection(scope, {
      where: and(
        CARD_INDEX_CONDITIONS.taskDue,
        within(MAX_LEAD_DAYS, tasks.dueOn),
        sql`julianday(${tasks.dueOn}) - julianday(${today}) <= ${tasks.leadDays}`,
      ),
      orderBy: ORDER_BY_DUE_DATE,
      describe: describeDueDate,
    }),
    toSection(repeats.map((task) => taskToAgendaItem(scope.ctx, task, describeDueDate(task)))),
    caseSection(scope, {
      where: and(CARD_INDEX_CONDITIONS.caseDue, within(DEFAULT_LEAD_DAYS, cases.dueOn)),
      orderBy: cases.dueOn,
      describe: describeDueDate,
    }),
  ];
}

export function tasksToChaseSection(scope: AgendaQuery, by: Day) {
  return taskSection(scope, {
    where: and(CARD_INDEX_CONDITIONS.toChase, lte(CHASE_DATE_SQL, by)),
    orderBy: CHASE_DATE_SQL,
    describe: describeChaseDate,
  });
}

export function finishedTaskSections(scope: AgendaQuery, from: Day, to: Day): AgendaSection[] {
  const { timeZone } = scope.ctx.settings;
  const [start, end] = [startOfDay(timeZone, from), startOfDay(timeZone, addDays(to, 1))];
  return [
    taskSection(scope, {
      where: and(
        CARD_INDEX_CONDITIONS.finished,
        between(FINISHED_DATE_SQL, from, to),
        isNotNull(tasks.completedOn),
      ),
      orderBy: FINISHED_DATE_SQL,
      describe: ({ completedOn }) => ({ detail: "Done", on: completedOn ?? undefined, done: true }),
    }),
    tickedOccurrencesSection(scope, from, to),
    taskSection(scope, {
      where: and(eq(tasks.status, "accepted"), gte(tasks.movedAt, start), lt(tasks.movedAt, end)),
      orderBy: tasks.movedAt,
      describe: ({ movedAt }) => ({ detail: "Accepted", on: dayInTimeZone(timeZone, movedAt), done: true }),
    }),
  ];
}

export function describeDueDate({ dueOn, dueKind, owedTo }: Pick<Task, "dueOn"> & Partial<Task>) {
  const detail = dueKind === "hard" ? "Hard deadline" : "Due";
  return {
    detail: owedTo ? `Owed to ${owedTo}, ${detail.toLowerCase()}` : detail,
    on: dueOn ?? undefined,
    dated: "dueOn" as const,
  };
}

export function describePlannedDate({ plannedOn }: Task) {
  return { detail: "Planned", on: plannedOn ?? undefined, dated: "plannedOn" as const };
}

export function describeChaseDate({ wait }: Task) {
  return {
    detail: `Waiting on ${wait?.on ?? ""}${wait?.who ? ` (${wait.who})` : ""}`,
    on: wait?.chaseOn,
    dated: "chaseOn" as const,
  };
}

export function describeMainTaskDate(task: Task, today: Day) {
  if (task.wait) return describeChaseDate(task);
  if (task.plannedOn) return describePlannedDate(task);
  return task.dueOn ? describeDueDate({ ...task, dueOn: currentDueDate(task, today) }) : { detail: "" };
}
