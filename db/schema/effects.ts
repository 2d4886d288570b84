import { sql } from "drizzle-orm";
import { check, index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { KEPT_EFFECT_STATES } from "@/lib/domain/authority/effect-request";
import { task } from "./cards";
import { isOneOf } from "./columns";
import { grants, participant } from "./participants";
import { claims } from "./runs";

export const PENDING = sql`state = 'pending'`;

export const effects = sqliteTable(
  "effects",
  {
    id: text().primaryKey(),
    taskId: task(),
    claimId: text()
      .notNull()
      .references(() => claims.id),
    contextVersion: integer().notNull(),
    effect: text().notNull(),
    state: text({ enum: KEPT_EFFECT_STATES }).notNull(),
    requestedBy: participant().notNull(),
    requestedAt: text().notNull(),
    decidedBy: participant(),
    decidedAt: text(),
    authenticatedBy: text(),
    grantId: text().references(() => grants.id),
    expiresAt: text(),
    usedInClaim: text(),
    usedAt: text(),
    target: text().notNull(),
    comment: text(),
    summary: text().notNull(),
  },
  (t) => [
    index("effects_task").on(t.taskId),
    index("effects_claim").on(t.claimId),
    index("effects_pending").on(t.requestedAt).where(PENDING),
    check("effect_state_is_known", isOneOf(t.state, KEPT_EFFECT_STATES)),
    check(
      "used_effect_was_approved",
      sql`${t.state} <> 'used' or (${t.decidedBy} is not null and ${t.usedAt} is not null)`,
    ),
  ],
);
