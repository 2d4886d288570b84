import { and, between, lt, ne, sql, type SQL } from "drizzle-orm";
import { cases, CHASE_ON, tasks, WHERE } from "@/db/schema";
import type { AgendaItem, DayView } from "@/lib/contracts/views/agenda";
import { daysFrom, weekdayOf } from "@/lib/domain/agenda/days";
import { occurrencesBetween } from "@/lib/domain/agenda/repeat";
import { APPOINTMENT_KINDS } from "@/lib/domain/agenda/schedule";
import { addDays, type Day, dayOfTime } from "@/lib/domain/agenda/time";
import { maySee } from "@/lib/domain/authority/sight";
import { keysOf } from "@/lib/domain/values";
import { RESTING_LANES } from "@/lib/domain/work/case";
import { currentDue } from "@/lib/domain/work/occurrence";
import { isOpen } from "@/lib/domain/work/task";
import { occurrencesIn } from "../appointments/occurrences";
import { appointmentsBetween } from "../appointments/read";
import { GROUPS } from "../catch-up/groups";
import type { Query } from "../context";
import { listReviewQueue } from "../review/queue";
import { taskRows } from "../tables";
import { visible } from "../visibility";
import { chased, due, finished, notInLanes, planned } from "./dated-cards";
import { birthdaysBetween, DATED_WORDS, inVault } from "./in-vault";
import {
  casesWhere,
  itemOfTask,
  joined,
  type Scope,
  scopeOf,
  type Section,
  sectionOf,
  tasksWhere,
} from "./section";

/** No day of a week is worth more lines than this. */
const MOST_ITEMS = 5000;
const BRIEFED_DAYS = 3;

/** Everything that has one of these days. With `planning`, commitments and finished work too, and nothing of a paused case. */
export function itemsBetween(asked: Scope, from: Day, to: Day, { planning = false } = {}): AgendaItem[] {
  const scope = { ...asked, limit: MOST_ITEMS };
  const inPlay = planning ? notInLanes(RESTING_LANES) : undefined;
  const isAwake = planning ? ne(sql`+${cases.lane}`, "paused") : undefined;
  const sections = [
    appointmentsBetween(scope, from, to, planning ? APPOINTMENT_KINDS : ["appointment"]),
    birthdaysBetween(scope, from, to),
    tasksWhere(scope, {
      where: and(WHERE.taskDue, between(tasks.dueOn, from, to), inPlay),
      orderBy: tasks.dueOn,
      say: due,
    }),
    laterOccurrences(scope, from, to, inPlay),
    tasksWhere(scope, {
      where: and(
        WHERE.taskPlanned,
        between(tasks.plannedOn, from, to),
        sql`${tasks.dueOn} is not ${tasks.plannedOn}`,
        inPlay,
      ),
      orderBy: tasks.plannedOn,
      say: planned,
    }),
    casesWhere(scope, {
      where: and(WHERE.caseDue, between(cases.dueOn, from, to), isAwake),
      orderBy: cases.dueOn,
      say: due,
    }),
    tasksWhere(scope, {
      where: and(WHERE.toChase, between(CHASE_ON, from, to), inPlay),
      orderBy: CHASE_ON,
      say: chased,
    }),
    ...keysOf(DATED_WORDS).map((field) => inVault(scope, field, from, to)),
    ...(planning ? finished(scope, from, to) : []),
  ];
  return sections.flatMap(({ items }) => items).sort((a, b) => (a.on ?? "").localeCompare(b.on ?? ""));
}

export function byDay(all: AgendaItem[], from: Day, to: Day, limit: number): DayView[] {
  return daysFrom(from, to).map((on) => {
    const items = all.filter((item) => item.on === on);
    return { on, weekday: weekdayOf(on), count: items.length, items: items.slice(0, limit) };
  });
}

/** Only a schedule says when they will be. */
function laterOccurrences({ ctx, focus }: Scope, from: Day, to: Day, inPlay: SQL | undefined): Section {
  const repeating = ctx.db
    .select()
    .from(tasks)
    .where(and(WHERE.repeating, lt(tasks.dueOn, to), inPlay, visible(tasks, focus)))
    .all();
  const items = repeating.flatMap((task) => {
    const { repeat, dueOn } = task;
    if (!repeat || dueOn === null) return [];
    const current = currentDue(task, ctx.today) ?? dueOn;
    const days = repeat.from === "schedule" ? occurrencesBetween(repeat, current, from, to) : [current];
    return days
      .filter((day) => day !== dueOn && day >= from && day <= to)
      .map((day) =>
        itemOfTask(ctx, task, {
          ...due({ ...task, dueOn: day }),
          ...(day !== current && { projected: true }),
        }),
      );
  });
  return sectionOf(items);
}

export const getBriefing: Query<"getBriefing"> = (ctx, { on: today = ctx.today, ...asked }) => {
  const scope = scopeOf(ctx, asked);
  const last = addDays(today, BRIEFED_DAYS);
  const preparation = occurrencesIn(ctx, scope.focus, today, last).flatMap(
    ({ appointment: { preparationId, title }, start }) => {
      const task = preparationId === null ? undefined : taskRows.get(ctx.db, preparationId);
      const on = dayOfTime(ctx.settings.timeZone, start);
      return task && isOpen(task.status) && maySee(ctx.actor, task)
        ? itemOfTask(ctx, task, { detail: `For ${title}`, on })
        : [];
    },
  );
  return {
    today,
    overdue: joined(GROUPS.overdue(scope, today), asked.limit),
    days: byDay(itemsBetween(scope, today, last), today, last, asked.limit),
    preparation: preparation.filter(
      ({ id }, index) => preparation.findIndex((other) => other.id === id) === index,
    ),
    toReview: listReviewQueue(ctx, { domain: asked.domain, limit: 1 }).total,
  };
};
