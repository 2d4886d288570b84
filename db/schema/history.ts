import { sql } from "drizzle-orm";
import { check, index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { CHANNELS } from "../../lib/domain/authority/actor";
import { EVENT_TYPES } from "../../lib/domain/history/event";
import { isOneOf, json } from "./columns";
import { grants, participant } from "./participants";

export const events = sqliteTable(
  "events",
  {
    /** Its place among all events. None is ever deleted, so there are no gaps. */
    position: integer().primaryKey(),
    stream: text().notNull(),
    sequence: integer().notNull(),
    type: text({ enum: EVENT_TYPES }).notNull(),
    actorId: participant().notNull(),
    channel: text({ enum: CHANNELS }).notNull(),
    grantId: text().references(() => grants.id),
    at: text().notNull(),
    correlationId: text().notNull(),
    previousHash: text(),
    hash: text().notNull(),
    payloadDigest: text().notNull(),
    /** JSON, kept as the exact text that was digested. */
    payload: text().notNull(),
  },
  (t) => [
    uniqueIndex("events_stream").on(t.stream, t.sequence),
    index("events_correlation").on(t.correlationId),
    check("event_channel_is_known", isOneOf(t.channel, CHANNELS)),
    check("only_first_event_is_unchained", sql`(${t.sequence} = 1) = (${t.previousHash} is null)`),
  ],
);

export const idempotencyKeys = sqliteTable(
  "idempotency_keys",
  {
    participantId: participant().notNull(),
    key: text().notNull(),
    requestDigest: text().notNull(),
    createdAt: text().notNull(),
    /** Null where the answer held a credential. */
    answer: json<{ value: unknown; change?: string }>(),
  },
  (t) => [primaryKey({ columns: [t.participantId, t.key] }), index("idempotency_keys_age").on(t.createdAt)],
);

export const settings = sqliteTable("settings", { name: text().primaryKey(), value: json<unknown>() });

/** Set by a restore: what may have been handed out since the copy was made. */
export const floors = sqliteTable("floors", {
  name: text({ enum: ["fence"] }).primaryKey(),
  value: integer().notNull(),
});
