import { sql } from "drizzle-orm";
import {
  type AnySQLiteColumn,
  check,
  index,
  integer,
  sqliteTable,
  text,
  uniqueIndex,
} from "drizzle-orm/sqlite-core";
import type { Grant } from "@/lib/domain/authority/grant";
import type { Targets } from "@/lib/domain/authority/sight";
import { REFUSAL_CODES } from "@/lib/domain/decision";
import type { Contract } from "@/lib/domain/guardrails/contract";
import { CREDENTIAL_KINDS, PARTICIPANT_KINDS, ROLES } from "../../lib/domain/authority/actor";
import { RISKS } from "../../lib/domain/authority/effects";
import { SENSITIVITIES } from "../../lib/domain/authority/sensitivity";
import { flag, isOneOf, isRankOf, json, ranked } from "./columns";

export const participants = sqliteTable(
  "participants",
  {
    id: text().primaryKey(),
    name: text().notNull(),
    /** The name without case, by which it is looked up. */
    nameKey: text().notNull(),
    kind: text({ enum: PARTICIPANT_KINDS }).notNull(),
    /** The last that it was given. What it may do is in its grants. */
    role: text({ enum: ROLES }).notNull(),
    paused: flag(),
    createdAt: text().notNull(),
    retiredAt: text(),
    successorId: text().references((): AnySQLiteColumn => participants.id),
    lastSeenAt: text(),
    contract: json<Contract>(),
  },
  (t) => [
    uniqueIndex("participants_name")
      .on(t.nameKey)
      .where(sql`retired_at is null`),
    check("participant_kind_is_known", isOneOf(t.kind, PARTICIPANT_KINDS)),
  ],
);

export function participant() {
  return text().references(() => participants.id);
}

export const credentials = sqliteTable(
  "credentials",
  {
    id: text().primaryKey(),
    participantId: participant().notNull(),
    kind: text({ enum: CREDENTIAL_KINDS }).notNull(),
    secretDigest: text().notNull().unique(),
    proofDigest: text(),
    createdAt: text().notNull(),
    lastUsedAt: text().notNull(),
    expiresAt: text(),
  },
  (t) => [
    index("credentials_participant").on(t.participantId),
    check("credential_kind_is_known", isOneOf(t.kind, CREDENTIAL_KINDS)),
    check("session_has_proof", sql`(${t.kind} = 'session') = (${t.proofDigest} is not null)`),
  ],
);

export const grants = sqliteTable(
  "grants",
  {
    id: text().primaryKey(),
    holderId: participant().notNull(),
    parentId: text().references((): AnySQLiteColumn => grants.id),
    role: text({ enum: ROLES }),
    actions: json<string[]>().notNull(),
    targets: json<Targets>().notNull(),
    fields: json<string[]>(),
    standing: json<NonNullable<Grant["standing"]>>(),
    expiresAt: text(),
    maxRisk: ranked(RISKS).notNull(),
    maxSensitivity: ranked(SENSITIVITIES).notNull(),
    depth: integer().notNull(),
    createdBy: participant().notNull(),
    createdAt: text().notNull(),
  },
  (t) => [
    index("grants_holder").on(t.holderId),
    index("grants_parent").on(t.parentId),
    check("grant_role_is_known", isOneOf(t.role, ROLES)),
    check("grant_risk_is_known", isRankOf(t.maxRisk, RISKS)),
    check("grant_sensitivity_is_known", isRankOf(t.maxSensitivity, SENSITIVITIES)),
  ],
);

export const revocations = sqliteTable("revocations", {
  id: text().primaryKey(),
  grantId: text()
    .notNull()
    .unique()
    .references(() => grants.id),
  reason: text().notNull(),
  createdBy: participant().notNull(),
  createdAt: text().notNull(),
});

export const refusals = sqliteTable(
  "refusals",
  {
    id: integer().primaryKey(),
    actorId: participant(),
    operation: text().notNull(),
    code: text({ enum: REFUSAL_CODES }).notNull(),
    times: integer().notNull(),
    firstAt: text().notNull(),
    at: text().notNull(),
    detail: text().notNull(),
  },
  (t) => [index("refusals_actor").on(t.actorId)],
);
