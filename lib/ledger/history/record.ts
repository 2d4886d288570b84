import { desc, eq, sql } from "drizzle-orm";
import { inserter, prepared } from "@/db/rows";
import { events } from "@/db/schema";
import { digest } from "@/lib/auth/secrets";
import type { Actor, Channel } from "@/lib/domain/authority/actor";
import type { EventType, Payload } from "@/lib/domain/history/event";
import type { Writing } from "../context";

type Event = typeof events.$inferSelect;

const insert = inserter(events);
const head = prepared((db) =>
  db
    .select({ sequence: events.sequence, hash: events.hash })
    .from(events)
    .where(eq(events.stream, sql.placeholder("stream")))
    .orderBy(desc(events.sequence))
    .prepare(),
);

export function record(tx: Writing, stream: string, type: EventType, said: Payload = {}): void {
  const previous = head(tx.db).get({ stream });
  const payload = JSON.stringify(said);
  const event = {
    stream,
    sequence: (previous?.sequence ?? 0) + 1,
    type,
    actorId: tx.actor.id,
    channel: channelOf(tx.actor),
    grantId: tx.actor.grant?.id ?? null,
    at: tx.now,
    correlationId: tx.correlationId,
    previousHash: previous?.hash ?? null,
    payloadDigest: digest(payload),
  };
  insert(tx.db, { ...event, payload, hash: hashOf(event) });
  tx.trace.events.push(type);
}

/** Part of the stored format: changing it would break every existing chain. */
export function hashOf(e: Omit<Event, "position" | "hash" | "payload">): string {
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
  return digest(JSON.stringify(parts));
}

function channelOf({ credential }: Actor): Channel {
  if (!credential) return "system";
  if (credential.channel) return credential.channel;
  if (credential.kind === "owner_key") return "cli";
  return credential.kind === "token" ? "api" : "browser";
}

export function payloadOf(event: Event): Payload {
  return JSON.parse(event.payload) as Payload;
}
