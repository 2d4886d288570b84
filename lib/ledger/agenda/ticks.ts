import { and, eq, gte, inArray, isNotNull } from "drizzle-orm";
import { selectAll } from "@/db/queries";
import { CARD_INDEX_CONDITIONS, events, FINISHED_DATE_SQL, tasks } from "@/db/schema";
import { type Day, startOfDay } from "@/lib/domain/agenda/time";
import { parseEventPayload } from "../history/record";
import { whereVisible } from "../visibility";
import { type AgendaQuery, type AgendaSection, taskToAgendaItem, toSection } from "./section";

/** Has an item for each day on which a repeat was ticked. A task keeps only its last tick, so these come from its history. */
export function tickedOccurrencesSection(
  { ctx, focus, taskFilter }: AgendaQuery,
  from: Day,
  to: Day,
): AgendaSection {
  const tickedSince = and(
    CARD_INDEX_CONDITIONS.finished,
    gte(FINISHED_DATE_SQL, from),
    isNotNull(tasks.lastDoneOn),
  );
  const start = startOfDay(ctx.settings.timeZone, from);
  const repeats = selectAll(
    ctx.db,
    tasks,
    and(tickedSince, whereVisible(tasks, focus), taskFilter),
    FINISHED_DATE_SQL,
  );
  const items = repeats.flatMap((task) => {
    const since = and(
      eq(events.stream, task.id),
      gte(events.at, start),
      inArray(events.type, ["occurrence.completed", "change.undone"]),
    );
    const history = selectAll(ctx.db, events, since, events.sequence).map((event) => ({
      ...event,
      ...parseEventPayload(event),
    }));
    const undone = new Set(history.map(({ data }) => data?.undoes));
    const titleByDay = new Map(
      history
        .filter(({ type, correlationId }) => type === "occurrence.completed" && !undone.has(correlationId))
        .map(({ data, before }) => [
          String(data?.on),
          typeof before?.title === "string" ? before.title : (task.series?.title ?? task.title),
        ]),
    );
    return [...titleByDay]
      .filter(([on]) => on >= from && on <= to && on !== task.completedOn)
      .map(([on, title]) =>
        taskToAgendaItem(
          ctx,
          { ...task, title, series: null, dueAt: null },
          { detail: "Done", on, done: true },
        ),
      );
  });
  return toSection(items.sort((a, b) => (a.on ?? "").localeCompare(b.on ?? "")));
}
