import { and, eq, sql } from "drizzle-orm";
import { cachedStatement } from "@/db/queries";
import { events } from "@/db/schema";
import type { ReadContext } from "../context";

const firstEventWithTextQuery = cachedStatement((db) =>
  db
    .select({ actorId: events.actorId, grantId: events.grantId })
    .from(events)
    .where(
      and(
        eq(events.stream, sql.placeholder("cardId")),
        sql`instr(${events.payload}, ${sql.placeholder("text")})`,
      ),
    )
    .orderBy(events.sequence)
    .prepare(),
);

/** Returns the actor and grant of the first event on the card that contains the text. */
export function findFirstAuthorOfText({ db }: Pick<ReadContext, "db">, cardId: string, text: string) {
  return firstEventWithTextQuery(db).get({ cardId, text: JSON.stringify(text).slice(1, -1) });
}

/** Returns the actor and grant of the first event that linked the card to the note. */
export function findFirstAuthorOfLink({ db }: Pick<ReadContext, "db">, cardId: string, path: string) {
  return firstEventWithTextQuery(db).get({ cardId, text: `"path":${JSON.stringify(path)}` });
}
