import { sql } from "drizzle-orm";
import { check, index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { STORED_EFFECT_STATES } from "@/lib/domain/effects/effect-request";
import { taskIdColumn } from "./cards";
import { sqlIsOneOf } from "./columns";
import { grants, participantIdColumn } from "./participants";
import { claims } from "./runs";

export const WHERE_EFFECT_PENDING = sql`state = 'pending'`;

export const effects = sqliteTable(
  "effects",
  {
    id: text().primaryKey(),
    taskId: taskIdColumn(),
    claimId: text()
      .notNull()
      .references(() => claims.id),
    contextVersion: integer().notNull(),
    effect: text().notNull(),
    state: text({ enum: STORED_EFFECT_STATES }).notNull(),
    requestedBy: participantIdColumn().notNull(),
    requestedAt: text().notNull(),
    decidedBy: participantIdColumn(),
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
    index("effects_pending").on(t.requestedAt).where(WHERE_EFFECT_PENDING),
    check("effect_state_is_known", sqlIsOneOf(t.state, STORED_EFFECT_STATES)),
    check(
      "used_effect_was_approved",
      sql`${t.state} <> 'used' or (${t.decidedBy} is not null and ${t.usedAt} is not null)`,
    ),
  ],
);
