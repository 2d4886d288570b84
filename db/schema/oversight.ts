import { sql } from "drizzle-orm";
import { check, index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Binding, Counterpart } from "@/lib/domain/guardrails/binding";
import { type Detection, FINDING_RULE_NAMES, FINDING_STATES } from "@/lib/domain/guardrails/finding";
import type { BoardSummary } from "@/lib/domain/guardrails/source";
import { ADAPTERS } from "@/lib/domain/nudges/adapter";
import { DELIVERY_STATES } from "@/lib/domain/nudges/delivery";
import { NUDGE_KINDS } from "@/lib/domain/nudges/nudge";
import { tasks } from "./cards";
import { flag, isOneOf, json } from "./columns";

export const CALLING = sql`state = 'detected' and needs_owner = 1`;

export const findings = sqliteTable(
  "findings",
  {
    id: text().primaryKey(),
    /** A digest of its rule, source and subject, by which seeing it again makes no second one. */
    key: text().notNull().unique(),
    rule: text({ enum: FINDING_RULE_NAMES }).notNull(),
    state: text({ enum: FINDING_STATES }).notNull(),
    needsOwner: flag(),
    source: text().notNull(),
    subject: text().notNull(),
    cardIds: json<string[]>().notNull(),
    restsOn: json<string[]>().notNull(),
    /** The credential that brought it about, whose user needs no telling. */
    causedBy: text(),
    createdAt: text().notNull(),
    acknowledgedAt: text(),
    resolvedAt: text(),
    title: text(),
    detail: text().notNull(),
    facts: json<Detection["facts"]>().notNull(),
  },
  (t) => [
    index("findings_state").on(t.state, t.rule),
    index("findings_calling").on(t.createdAt).where(CALLING),
    check("finding_state_is_known", isOneOf(t.state, FINDING_STATES)),
  ],
);

/** The boards as the last guard job saw them, Docket's own among them. */
export const sources = sqliteTable("sources", {
  id: text().primaryKey(),
  board: json<BoardSummary>().notNull(),
});

export const bindings = sqliteTable(
  "bindings",
  {
    /** Of the case or the task. */
    id: text().primaryKey(),
    source: text().notNull(),
    externalId: text().notNull(),
    owners: json<Binding["owners"]>().notNull(),
    counterpart: json<Counterpart>(),
  },
  (t) => [index("bindings_outside").on(t.source, t.externalId)],
);

/** The outbox for nudges. It holds none of their words. */
export const deliveries = sqliteTable(
  "deliveries",
  {
    id: text().primaryKey(),
    adapter: text({ enum: ADAPTERS }).notNull(),
    key: text().notNull(),
    kind: text({ enum: [...NUDGE_KINDS, "test"] }).notNull(),
    taskId: text().references(() => tasks.id),
    state: text({ enum: DELIVERY_STATES }).notNull(),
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
    check("delivery_state_is_known", isOneOf(t.state, DELIVERY_STATES)),
  ],
);

/** Counts of what leaves no other trace. */
export const tallies = sqliteTable(
  "tallies",
  { day: text().notNull(), name: text({ enum: ["claimConflicts"] }).notNull(), count: integer().notNull() },
  (t) => [primaryKey({ columns: [t.day, t.name] })],
);
