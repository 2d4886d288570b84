import { sql } from "drizzle-orm";
import { check, index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { REQUEST_CHANNELS } from "../../lib/domain/auth/actor";
import { EVENT_TYPES } from "../../lib/domain/history/event";
import { sqlIsOneOf, jsonColumn } from "./columns";
import { grants, participantIdColumn } from "./participants";

export const events = sqliteTable(
  "events",
  {
    /** The event's position in the whole history. Events are never deleted, so there are no gaps. */
    position: integer().primaryKey(),
    stream: text().notNull(),
    sequence: integer().notNull(),
    type: text({ enum: EVENT_TYPES }).notNull(),
    actorId: participantIdColumn().notNull(),
    channel: text({ enum: REQUEST_CHANNELS }).notNull(),
    grantId: text().references(() => grants.id),
    at: text().notNull(),
    correlationId: text().notNull(),
    previousHash: text(),
    hash: text().notNull(),
    payloadDigest: text().notNull(),
    /** The payload's JSON, stored as the exact text from which `payloadDigest` was computed. */
    payload: text().notNull(),
  },
  (t) => [
    uniqueIndex("events_stream").on(t.stream, t.sequence),
    index("events_correlation").on(t.correlationId),
    check("event_channel_is_known", sqlIsOneOf(t.channel, REQUEST_CHANNELS)),
    check("only_first_event_is_unchained", sql`(${t.sequence} = 1) = (${t.previousHash} is null)`),
  ],
);

export const idempotencyKeys = sqliteTable(
  "idempotency_keys",
  {
    participantId: participantIdColumn().notNull(),
    key: text().notNull(),
    requestDigest: text().notNull(),
    createdAt: text().notNull(),
    /** The response to replay on a retry. Null if the response contained a credential. */
    answer: jsonColumn<{ value: unknown; change?: string }>(),
  },
  (t) => [primaryKey({ columns: [t.participantId, t.key] }), index("idempotency_keys_age").on(t.createdAt)],
);

export const settings = sqliteTable("settings", { name: text().primaryKey(), value: jsonColumn<unknown>() });

/**
 * Minimum values for counters. A restore sets them, so that values issued after the backup was taken are not reused.
 * The row `upgrade` holds the number of the last upgrade that was applied to the stored data.
 */
export const floors = sqliteTable("floors", {
  name: text({ enum: ["fence", "upgrade"] }).primaryKey(),
  value: integer().notNull(),
});
