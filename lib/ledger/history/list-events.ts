import { and, asc, count, desc, eq, gt, lt, max, sql } from "drizzle-orm";
import { events } from "@/db/schema";
import { type EventView, eventView } from "@/lib/contracts/views/history";
import { maySee } from "@/lib/domain/authority/sight";
import { fail, refuseField } from "@/lib/domain/decision";
import type { Fields } from "@/lib/domain/history/event";
import { parseRef } from "@/lib/domain/work/card";
import { findCase, findTask } from "../cards/find";
import type { Query, Reading } from "../context";
import { taskRows } from "../tables";
import { project, who } from "../views";
import { hiddenStreams, visibleCase } from "../visibility";
import { payloadOf } from "./record";

export const listEvents: Query<"listEvents"> = (ctx, input) => {
  const recent = input.order === "recent";
  const after = position("after", input.after) ?? 0;
  const cursor = position("cursor", input.cursor);
  const stream = input.stream === undefined ? undefined : streamNamed(ctx, input.stream);
  const hidden = hiddenStreams(ctx.actor);
  const wanted = and(
    stream === undefined ? undefined : eq(events.stream, stream),
    hidden && sql`+${events.stream} not in ${hidden}`,
    gt(events.position, recent ? after : Math.max(after, cursor ?? 0)),
    recent && cursor !== undefined ? lt(events.position, cursor) : undefined,
  );
  // Within a stream the two orders agree, and this one has the index.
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
    total: total(ctx, stream, after),
    nextCursor: rows.length > input.limit ? (items.at(-1)?.cursor ?? null) : null,
  };
};

function viewEvent(ctx: Reading, event: typeof events.$inferSelect): EventView {
  const { before, after, ...said } = payloadOf(event);
  return project(eventView, {
    ...event,
    ...said,
    before: before && withoutHidden(ctx, before),
    after: after && withoutHidden(ctx, after),
    cursor: String(event.position),
    actor: who(ctx, event.actorId),
  });
}

/** A card's history must not name another card that the reader cannot see. */
function withoutHidden(ctx: Reading, fields: Fields): Fields {
  if (ctx.actor.role === "owner") return fields;
  const shown = { ...fields };
  if (Array.isArray(fields.dependsOn))
    shown.dependsOn = fields.dependsOn.filter((id: string) => maySee(ctx.actor, taskRows.get(ctx.db, id)));
  for (const field of ["caseId", "droppedWith"]) {
    const id = fields[field];
    if (typeof id === "string" && !visibleCase(ctx, id)) shown[field] = null;
  }
  return shown;
}

function position(field: string, cursor: string | undefined): number | undefined {
  if (cursor === undefined) return undefined;
  return /^\d{1,15}$/.test(cursor)
    ? Number(cursor)
    : fail(refuseField(field, "That is not the cursor of an event."));
}

function streamNamed(ctx: Reading, name: string): string {
  const ref = parseRef(name);
  if (!ref) return name;
  return (ref.kind === "case" ? findCase(ctx, name) : findTask(ctx, name)).id;
}

/** Counts what is hidden and subtracts it, which spares counting the whole history. */
function total({ db, actor }: Reading, stream: string | undefined, after: number): number {
  const hidden = hiddenStreams(actor);
  const later = sql`+${events.position} > ${after}`;
  const countWhere = (...conditions: Parameters<typeof and>) =>
    db
      .select({ n: count() })
      .from(events)
      .where(and(later, ...conditions))
      .get()?.n ?? 0;
  if (stream !== undefined)
    return countWhere(eq(events.stream, stream), hidden && sql`+${events.stream} not in ${hidden}`);

  const last =
    db
      .select({ position: max(events.position) })
      .from(events)
      .get()?.position ?? 0;
  return Math.max(0, last - after) - (hidden ? countWhere(sql`${events.stream} in ${hidden}`) : 0);
}
