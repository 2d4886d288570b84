import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { SENSITIVITIES } from "../../lib/domain/authority/sensitivity";
import { ranked } from "./columns";

// Triggers keep these tables in step with the cards. No code writes to them.

/** Gives a list its total without counting rows. */
export const cardCounts = sqliteTable(
  "card_counts",
  {
    kind: text({ enum: ["case", "task"] }).notNull(),
    /** A lane or a status. */
    state: text().notNull(),
    domain: text().notNull(),
    sensitivity: ranked(SENSITIVITIES).notNull(),
    priority: text().notNull(),
    count: integer().notNull(),
  },
  (t) => [primaryKey({ columns: [t.kind, t.state, t.domain, t.sensitivity, t.priority] })],
);

/** Leads from a note to its cards. */
export const noteLinks = sqliteTable(
  "note_links",
  { cardId: text().notNull(), path: text().notNull() },
  (t) => [primaryKey({ columns: [t.path, t.cardId] }), index("note_links_card").on(t.cardId)],
);
