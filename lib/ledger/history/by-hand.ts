import { and, desc, eq, inArray, sql } from "drizzle-orm";
import { prepared, rowCount } from "@/db/rows";
import { events, participants } from "@/db/schema";
import type { Instant } from "@/lib/domain/agenda/time";
import type { EventType } from "@/lib/domain/history/event";
import { clip } from "@/lib/domain/text";
import { keysOf } from "@/lib/domain/values";
import { BLANK_CARD, type Card } from "@/lib/domain/work/card";
import { POLICY_FIELDS } from "@/lib/domain/work/policy";
import type { Reading } from "../context";
import { payloadOf } from "./record";

const BY_HAND: EventType[] = ["task.edited", "task.moved", "case.edited", "case.moved", "change.undone"];

/** The rest are bookkeeping, or ids of things that the reader may not see. */
const TOLD = [
  ...keysOf(BLANK_CARD),
  ...POLICY_FIELDS,
  "title",
  "domain",
  "lane",
  "status",
  "notBefore",
  "plannedOn",
];

const byPeople = prepared((db) =>
  db
    .select({ event: events, by: participants.name })
    .from(events)
    .crossJoin(participants)
    .where(
      and(
        eq(events.stream, sql.placeholder("id")),
        inArray(events.type, BY_HAND),
        eq(participants.id, events.actorId),
        eq(participants.kind, "person"),
      ),
    )
    .orderBy(desc(events.sequence))
    .limit(rowCount("limit"))
    .prepare(),
);

/** What people last changed on a card, in words, the latest first. */
export function changesByHand(
  { db }: Reading,
  id: string,
  limit: number,
): { by: string; at: Instant; changes: string[] }[] {
  return byPeople(db)
    .all({ id, limit })
    .map(({ event, by }) => {
      const { before = {}, after = {}, reason } = payloadOf(event);
      const short = (value: unknown) => clip(JSON.stringify(value ?? null), 200);
      const changes = keysOf(after)
        .filter((field) => TOLD.includes(field))
        .map((field) => `${field}: ${short(before[field])} became ${short(after[field])}`);
      return { by, at: event.at, changes: reason ? [...changes, `Reason: ${reason}`] : changes };
    });
}

const lastChangeTo = prepared((db) =>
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

export function wasSetByHand({ db }: Reading, card: Card, field: string): boolean {
  return lastChangeTo(db).get({ id: card.id, path: `$.before.${field}` })?.kind === "person";
}
