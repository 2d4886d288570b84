import { and, asc, desc, eq, gt, lt, not } from "drizzle-orm";
import { countRows } from "@/db/queries";
import { events } from "@/db/schema";
import { eventView } from "@/lib/contracts/views/history";
import { parseCardRef } from "@/lib/domain/work/card";
import { lastEventPosition } from "../backups/high-water-marks";
import { findCase, findTask } from "../cards/find";
import type { QueryHandler, ReadContext } from "../context";
import { failField } from "../fail";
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

function viewEvent(ctx: ReadContext, event: EventRow) {
  return pickViewFields(eventView, {
    ...event,
    ...redactEventPayload(ctx, event),
    cursor: String(event.position),
    actor: getParticipantSummary(ctx, event.actorId),
  });
}

function parseEventCursor(field: string, cursor: string | undefined) {
  if (cursor === undefined) return undefined;
  return /^\d{1,15}$/.test(cursor) ? Number(cursor) : failField(field, "That is not the cursor of an event.");
}

function resolveStreamId(ctx: ReadContext, name: string) {
  const ref = parseCardRef(name);
  if (!ref) return name;
  return (ref.kind === "case" ? findCase(ctx, name) : findTask(ctx, name)).id;
}

/** Subtracts the hidden events from the total, to avoid scanning the whole history. */
function countVisibleEvents({ db, actor }: ReadContext, stream: string | undefined, after: number) {
  const hidden = whereEventHidden(actor);
  const later = gt(events.position, after);
  if (stream !== undefined)
    return countRows(db, events, and(later, eq(events.stream, stream), hidden && not(hidden)));
  return (
    Math.max(0, lastEventPosition(db) - after) - (hidden ? countRows(db, events, and(later, hidden)) : 0)
  );
}
