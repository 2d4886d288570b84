import { and, between, eq, isNotNull, lte, type SQL } from "drizzle-orm";
import { selectAll } from "@/db/queries";
import { CARD_INDEX_CONDITIONS, tasks } from "@/db/schema";
import type { Day } from "@/lib/domain/agenda/time";
import { localTimeToInstant } from "@/lib/domain/agenda/time-of-day";
import { currentDueDate } from "@/lib/domain/work/occurrence";
import { isRepeating, laterOccurrences } from "@/lib/domain/work/series";
import type { ReadContext } from "../context";
import { whereVisible } from "../visibility";
import { type AgendaQuery, type AgendaSection, firstOfSection, taskToAgendaItem } from "./section";

/**
 * Lists the open occurrences that have a time on these days, each with its moment and its stored task. One that was
 * added after its time is left out.
 */
export function listTimedOccurrences({ db, settings }: ReadContext, from: Day, to: Day, where?: SQL) {
  const awake = and(eq(tasks.someday, false), where);
  const due = and(
    CARD_INDEX_CONDITIONS.taskDue,
    between(tasks.dueOn, from, to),
    isNotNull(tasks.dueAt),
    awake,
  );
  // A repeat's time comes even while an earlier occurrence is still open.
  const later = selectAll(db, tasks, and(CARD_INDEX_CONDITIONS.repeating, lte(tasks.dueOn, to), awake))
    .filter(isRepeating)
    .flatMap((stored) => laterOccurrences(stored, from, to).map((task) => ({ stored, task })));
  return [...selectAll(db, tasks, due).map((task) => ({ stored: task, task })), ...later]
    .flatMap(({ stored, task }) => {
      const { id, dueOn, dueAt, createdAt } = task;
      const at = dueOn && dueAt && localTimeToInstant(settings.timeZone, dueOn, dueAt);
      return at && at >= createdAt ? { key: `${id} ${dueOn} ${dueAt}`, at, task, stored } : [];
    })
    .filter(({ key }, index, all) => all.findIndex((other) => other.key === key) === index);
}

export function timedSection({ ctx, focus, limit, taskFilter }: AgendaQuery, today: Day): AgendaSection {
  const timed = listTimedOccurrences(ctx, today, today, and(whereVisible(tasks, focus), taskFilter));
  return firstOfSection(
    timed.sort((a, b) => a.at.localeCompare(b.at)),
    limit,
    ({ at, task, stored }) =>
      taskToAgendaItem(ctx, task, {
        detail: "Due",
        dated: "dueOn",
        on: today,
        at,
        // A tick is always for the earliest open occurrence.
        ...(stored.repeat && { occurrence: currentDueDate(stored, today) ?? today }),
      }),
  );
}
