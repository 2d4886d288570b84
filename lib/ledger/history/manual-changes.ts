import { and, desc, eq, inArray, sql } from "drizzle-orm";
import { cachedStatement } from "@/db/queries";
import { events, participants } from "@/db/schema";
import type { Instant } from "@/lib/domain/agenda/time";
import type { EventType } from "@/lib/domain/history/event";
import { truncateToBytes } from "@/lib/domain/text";
import { keysOf, keysWithValue } from "@/lib/domain/values";
import type { Card } from "@/lib/domain/work/card";
import { POLICY_FIELDS } from "@/lib/domain/work/policy";
import type { TaskFields } from "@/lib/domain/work/task";
import type { ReadContext } from "../context";
import { redactEventPayload } from "./redact-payload";

const MANUAL_EDIT_EVENTS: EventType[] = [
  "task.edited",
  "task.moved",
  "case.edited",
  "case.moved",
  "change.undone",
];

/** The fields whose changes are reported. The others are bookkeeping, or ids of things that the reader may not see. */
const REPORTED_FIELDS: string[] = [
  "lane",
  "status",
  ...POLICY_FIELDS,
  ...keysWithValue(
    {
      title: true,
      summary: true,
      domain: true,
      projectKey: true,
      tags: true,
      sensitivity: true,
      noteRefs: true,
      sourceRefs: true,
      priority: true,
      dueOn: true,
      notBefore: true,
      plannedOn: true,
      caseId: false,
      assignee: false,
      dueKind: false,
      leadDays: false,
      estimateMinutes: false,
      context: false,
      someday: false,
      repeat: false,
      owedTo: false,
    } satisfies Record<keyof TaskFields, boolean>,
    true,
  ),
];

const editsByPeopleQuery = cachedStatement((db) =>
  db
    .select({ event: events, by: participants.name })
    .from(events)
    .crossJoin(participants)
    .where(
      and(
        eq(events.stream, sql.placeholder("id")),
        inArray(events.type, MANUAL_EDIT_EVENTS),
        eq(participants.id, events.actorId),
        eq(participants.kind, "person"),
      ),
    )
    .orderBy(desc(events.sequence))
    .limit(sql.placeholder("limit"))
    .prepare(),
);

/** Returns readable descriptions of the latest changes that people made to a card, latest first. */
export function listManualCardChanges(
  ctx: ReadContext,
  id: string,
  limit: number,
): { by: string; at: Instant; changes: string[] }[] {
  return editsByPeopleQuery(ctx.db)
    .all({ id, limit })
    .map(({ event, by }) => {
      const { before = {}, after = {}, reason } = redactEventPayload(ctx, event);
      const short = (value: unknown) => truncateToBytes(JSON.stringify(value ?? null), 200);
      const changes = keysOf(after)
        .filter((field) => REPORTED_FIELDS.includes(field))
        .map((field) => `${field}: ${short(before[field])} became ${short(after[field])}`);
      return { by, at: event.at, changes: reason ? [...changes, `Reason: ${reason}`] : changes };
    });
}

const lastFieldChangeQuery = cachedStatement((db) =>
  db
    .select({ kind: participants.kind })
    .from(events)
    .innerJoin(participants, eq(participants.id, events.actorId))
    .where(
      and(
        eq(events.stream, sql.placeholder("id")),
        sql`json_type(${events.payload}, ${sql.placeholder("path")}) is not null`,
      ),
    )
    .orderBy(desc(events.sequence))
    .prepare(),
);

export function wasFieldSetByPerson({ db }: ReadContext, card: Card, field: string): boolean {
  return lastFieldChangeQuery(db).get({ id: card.id, path: `$.before.${field}` })?.kind === "person";
}
