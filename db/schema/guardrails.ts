import { sql } from "drizzle-orm";
import { check, index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { IssueBinding, BoundIssueSnapshot } from "@/lib/domain/guardrails/binding";
import { type DetectedFinding, FINDING_RULE_NAMES, FINDING_STATES } from "@/lib/domain/guardrails/finding";
import type { BoardSummary } from "@/lib/domain/guardrails/source";
import { NUDGE_ADAPTERS } from "@/lib/domain/nudges/adapter";
import { NUDGE_DELIVERY_STATES } from "@/lib/domain/nudges/delivery";
import { NUDGE_KINDS } from "@/lib/domain/nudges/nudge";
import { tasks } from "./cards";
import { booleanColumn, sqlIsOneOf, jsonColumn } from "./columns";

export const WHERE_FINDING_NEEDS_OWNER = sql`state = 'detected' and needs_owner = 1`;

export const findings = sqliteTable(
  "findings",
  {
    id: text().primaryKey(),
    /** A digest of the finding's rule, source and subject, so that detecting it again does not create a duplicate. */
    key: text().notNull().unique(),
    rule: text({ enum: FINDING_RULE_NAMES }).notNull(),
    state: text({ enum: FINDING_STATES }).notNull(),
    needsOwner: booleanColumn(),
    source: text().notNull(),
    subject: text().notNull(),
    cardIds: jsonColumn<string[]>().notNull(),
    restsOn: jsonColumn<string[]>().notNull(),
    /** The id of the credential whose use caused the finding. Whoever uses that credential is not alerted to it. */
    causedBy: text(),
    createdAt: text().notNull(),
    acknowledgedAt: text(),
    resolvedAt: text(),
    title: text(),
    detail: text().notNull(),
    facts: jsonColumn<DetectedFinding["facts"]>().notNull(),
  },
  (t) => [
    index("findings_state").on(t.state, t.rule),
    index("findings_calling").on(t.createdAt).where(WHERE_FINDING_NEEDS_OWNER),
    check("finding_state_is_known", sqlIsOneOf(t.state, FINDING_STATES)),
  ],
);

/** A summary of each board, including Docket's own, as of the last guardrail job. */
export const sources = sqliteTable("sources", {
  id: text().primaryKey(),
  board: jsonColumn<BoardSummary>().notNull(),
});

export const bindings = sqliteTable(
  "bindings",
  {
    /** The id of the bound case or task. */
    id: text().primaryKey(),
    source: text().notNull(),
    externalId: text().notNull(),
    owners: jsonColumn<IssueBinding["owners"]>().notNull(),
    counterpart: jsonColumn<BoundIssueSnapshot>(),
  },
  (t) => [index("bindings_outside").on(t.source, t.externalId)],
);

/** The outbox for nudges. It records their delivery state, and none of their text. */
export const deliveries = sqliteTable(
  "deliveries",
  {
    id: text().primaryKey(),
    adapter: text({ enum: NUDGE_ADAPTERS }).notNull(),
    key: text().notNull(),
    kind: text({ enum: [...NUDGE_KINDS, "test"] }).notNull(),
    taskId: text().references(() => tasks.id),
    state: text({ enum: NUDGE_DELIVERY_STATES }).notNull(),
    attempts: integer().notNull(),
    nextAt: text(),
    sentAs: text(),
    digest: text(),
    createdAt: text().notNull(),
    at: text().notNull(),
    reason: text(),
  },
  (t) => [
    uniqueIndex("deliveries_once").on(t.adapter, t.key),
    index("deliveries_state").on(t.state),
    index("deliveries_at").on(t.at),
    index("deliveries_task").on(t.taskId),
    check("delivery_state_is_known", sqlIsOneOf(t.state, NUDGE_DELIVERY_STATES)),
  ],
);

/** Daily counts of occurrences that leave no other record, such as claim conflicts. */
export const tallies = sqliteTable(
  "tallies",
  { day: text().notNull(), name: text({ enum: ["claimConflicts"] }).notNull(), count: integer().notNull() },
  (t) => [primaryKey({ columns: [t.day, t.name] })],
);
