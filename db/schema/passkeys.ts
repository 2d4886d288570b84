import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { flag } from "./columns";
import { participant } from "./participants";

/** Ended ones stay, so that what they signed can still be checked. */
export const passkeys = sqliteTable(
  "passkeys",
  {
    id: text().primaryKey(),
    participantId: participant().notNull(),
    credentialId: text().notNull().unique(),
    publicKey: text().notNull(),
    counter: integer().notNull(),
    label: text().notNull(),
    createdAt: text().notNull(),
    lastUsedAt: text(),
    endsAt: text(),
    lost: flag(),
  },
  (t) => [index("passkeys_participant").on(t.participantId)],
);

export const assertions = sqliteTable("assertions", {
  /** The challenge, so that none can be answered twice. */
  id: text().primaryKey(),
  passkeyId: text()
    .notNull()
    .references(() => passkeys.id),
  correlationId: text().notNull(),
  origin: text().notNull(),
  createdAt: text().notNull(),
  /** JSON, kept as the exact text whose digest is in the challenge. */
  statement: text().notNull(),
  response: text().notNull(),
});
