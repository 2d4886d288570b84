import { desc, eq, sql } from "drizzle-orm";
import { prepared, ROWID, rowCount } from "@/db/rows";
import { comments } from "@/db/schema";
import { LIMITS } from "@/lib/contracts/limits";
import type { Card } from "@/lib/domain/work/card";
import type { Reading } from "../context";
import { bindingOf } from "../guardrails/binding";
import { who } from "../views";

const latestComments = prepared((db) =>
  db
    .select()
    .from(comments)
    .where(eq(comments.cardId, sql.placeholder("id")))
    .orderBy(desc(ROWID))
    .limit(rowCount(LIMITS.page))
    .prepare(),
);

/** What the full views of a case and a task have in common. */
export function cardDetail(ctx: Reading, card: Card) {
  return {
    createdBy: who(ctx, card.createdBy),
    lastChangedBy: who(ctx, card.lastChangedBy),
    binding: bindingOf(ctx, card),
    comments: latestComments(ctx.db)
      .all({ id: card.id })
      .reverse()
      .map((row) => viewComment(ctx, row)),
  };
}

export function viewComment(ctx: Reading, { authorId, ...comment }: typeof comments.$inferSelect) {
  return { ...comment, author: who(ctx, authorId) };
}
