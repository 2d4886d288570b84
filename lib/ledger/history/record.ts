import { and, desc, eq, gt, sql } from "drizzle-orm";
import { cachedStatement, type Db, selectAll } from "@/db/queries";
import { events } from "@/db/schema";
import { sha256Hex } from "@/lib/auth/secrets";
import type { Actor, RequestChannel } from "@/lib/domain/auth/actor";
import type { EventType, EventPayload } from "@/lib/domain/history/event";
import { keysOf, pick, pickChangedFields } from "@/lib/domain/values";
import type { WriteContext } from "../context";

export type EventRow = typeof events.$inferSelect;

const lastStreamEventQuery = cachedStatement((db) =>
  db
    .select({ sequence: events.sequence, hash: events.hash })
    .from(events)
    .where(eq(events.stream, sql.placeholder("stream")))
    .orderBy(desc(events.sequence))
    .prepare(),
);

export function recordEvent(tx: WriteContext, stream: string, type: EventType, details: EventPayload = {}) {
  const previous = lastStreamEventQuery(tx.db).get({ stream });
  const payload = JSON.stringify(details);
  const event = {
    stream,
    sequence: (previous?.sequence ?? 0) + 1,
    type,
    actorId: tx.actor.id,
    channel: requestChannelOf(tx.actor),
    grantId: tx.actor.grant?.id ?? null,
    at: tx.now,
    correlationId: tx.correlationId,
    previousHash: previous?.hash ?? null,
    payloadDigest: sha256Hex(payload),
  };
  tx.db
    .insert(events)
    .values({ ...event, payload, hash: computeEventHash(event) })
    .run();
  tx.trace.events.push(type);
}

/** The formula is part of the stored format, so changing it would break every existing chain. */
export function computeEventHash(e: Omit<EventRow, "position" | "hash" | "payload">): string {
  const parts = [
    e.previousHash,
    e.stream,
    e.sequence,
    e.type,
    e.actorId,
    e.channel,
    e.grantId,
    e.at,
    e.correlationId,
    e.payloadDigest,
  ];
  return sha256Hex(JSON.stringify(parts));
}

function requestChannelOf({ credential }: Actor): RequestChannel {
  if (!credential) return "system";
  if (credential.channel) return credential.channel;
  if (credential.kind === "owner_key") return "cli";
  return credential.kind === "token" ? "api" : "browser";
}

export function parseEventPayload(event: EventRow): EventPayload {
  return JSON.parse(event.payload) as EventPayload;
}

/** Returns the old and new values of the fields that a patch would change, or undefined if there are none. */
export function diffFields<T extends object>(row: T, patch: Partial<T>) {
  const after = pickChangedFields(row, patch);
  const fields = keysOf(after);
  return fields.length === 0 ? undefined : { before: pick<Partial<T>, keyof T>(row, fields), after };
}

export function listLaterEventsInStream(db: Db, { stream, sequence }: EventRow) {
  return selectAll(
    db,
    events,
    and(eq(events.stream, stream), gt(events.sequence, sequence)),
    events.sequence,
  );
}
