import { and, asc, count, desc, eq, gt, lt, max, not } from "drizzle-orm";
import { events } from "@/db/schema";
import { type EventView, eventView } from "@/lib/contracts/views/history";
import { throwRefusal, refuseField } from "@/lib/domain/decision";
import { parseCardRef } from "@/lib/domain/work/card";
import { findCase, findTask } from "../cards/find";
import type { QueryHandler, ReadContext } from "../context";
import { pickViewFields, getParticipantSummary } from "../views";
import { whereEventHidden } from "../visibility";
import type { EventRow } from "./record";
import { redactEventPayload } from "./redact-payload";

export const listEvents: QueryHandler<"listEvents"> = (ctx, input) => {
  const recent = input.order === "recent";
  const after = parseEventCursor("after", input.after) ?? 0;
  const cursor = parseEventCursor("cursor", input.cursor);
  const stream = input.stream === undefined ? undefined : resolveStreamId(ctx, input.stream);
  const hidden = whereEventHidden(ctx.actor);
  const wanted = and(
    stream === undefined ? undefined : eq(events.stream, stream),
    hidden && not(hidden),
    gt(events.position, recent ? after : Math.max(after, cursor ?? 0)),
    recent && cursor !== undefined ? lt(events.position, cursor) : undefined,
  );
  // Within one stream, `sequence` gives the same order as `position`, and has an index.
  const order = stream === undefined ? events.position : events.sequence;
  const rows = ctx.db
    .select()
    .from(events)
    .where(wanted)
    .orderBy(recent ? desc(order) : asc(order))
    .limit(input.limit + 1)
    .all();

  const items = rows.slice(0, input.limit).map((event) => viewEvent(ctx, event));
  return {
    items,
    total: countVisibleEvents(ctx, stream, after),
    nextCursor: rows.length > input.limit ? (items.at(-1)?.cursor ?? null) : null,
  };
};

function viewEvent(ctx: ReadContext, event: EventRow): EventView {
  return pickViewFields(eventView, {
    ...event,
    ...redactEventPayload(ctx, event),
    cursor: String(event.position),
    actor: getParticipantSummary(ctx, event.actorId),
  });
}

function parseEventCursor(field: string, cursor: string | undefined): number | undefined {
  if (cursor === undefined) return undefined;
  return /^\d{1,15}$/.test(cursor)
    ? Number(cursor)
    : throwRefusal(refuseField(field, "That is not the cursor of an event."));
}

function resolveStreamId(ctx: ReadContext, name: string): string {
  const ref = parseCardRef(name);
  if (!ref) return name;
  return (ref.kind === "case" ? findCase(ctx, name) : findTask(ctx, name)).id;
}

/**
 * Counts the visible events after a position. It subtracts the hidden events from the total, to avoid scanning the
 * whole history.
 */
function countVisibleEvents({ db, actor }: ReadContext, stream: string | undefined, after: number): number {
  const hidden = whereEventHidden(actor);
  const later = gt(events.position, after);
  const countWhere = (...conditions: Parameters<typeof and>) =>
    db
      .select({ n: count() })
      .from(events)
      .where(and(later, ...conditions))
      .get()?.n ?? 0;
  if (stream !== undefined) return countWhere(eq(events.stream, stream), hidden && not(hidden));

  const last =
    db
      .select({ position: max(events.position) })
      .from(events)
      .get()?.position ?? 0;
  return Math.max(0, last - after) - (hidden ? countWhere(hidden) : 0);
}
