import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { booleanColumn } from "./columns";
import { participantIdColumn } from "./participants";

/** People's passkeys. Removed and lost passkeys are kept, so that their past signatures can still be verified. */
export const passkeys = sqliteTable(
  "passkeys",
  {
    id: text().primaryKey(),
    participantId: participantIdColumn().notNull(),
    credentialId: text().notNull().unique(),
    publicKey: text().notNull(),
    counter: integer().notNull(),
    label: text().notNull(),
    createdAt: text().notNull(),
    lastUsedAt: text(),
    endsAt: text(),
    lost: booleanColumn(),
  },
  (t) => [index("passkeys_participant").on(t.participantId)],
);

export const assertions = sqliteTable("assertions", {
  /** The signed challenge. It is the primary key, so that no challenge can be used twice. */
  id: text().primaryKey(),
  passkeyId: text()
    .notNull()
    .references(() => passkeys.id),
  correlationId: text().notNull(),
  origin: text().notNull(),
  createdAt: text().notNull(),
  /** The JSON that was signed, stored as the exact text whose digest is in the challenge. */
  statement: text().notNull(),
  response: text().notNull(),
});
