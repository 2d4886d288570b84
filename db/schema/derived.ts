import { index, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/**
 * The links from cards to notes, used to find the cards that link to a given note. Database triggers keep this table
 * in step with the cards, and application code never writes to it.
 */
export const noteLinks = sqliteTable(
  "note_links",
  { cardId: text().notNull(), path: text().notNull() },
  (t) => [primaryKey({ columns: [t.path, t.cardId] }), index("note_links_card").on(t.cardId)],
);
