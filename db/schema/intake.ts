import { sql } from "drizzle-orm";
import { check, index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { INTAKE_CHANNELS, type Item } from "@/lib/domain/routing/item";
import {
  BATCH_KINDS,
  type BatchStep,
  CORRECTED_FIELDS,
  INBOX_STAGES,
  MESSAGE_STATES,
} from "@/lib/domain/routing/message";
import type { Plan, Question } from "@/lib/domain/routing/plan";
import { RULE_STATES, type Then, type When } from "@/lib/domain/routing/rule";
import { cardColumns, cases, tasks } from "./cards";
import { isOneOf, json, ranked } from "./columns";
import { participant } from "./participants";

export const PROPOSED = sql`state = 'proposed'`;

export const messages = sqliteTable(
  "messages",
  {
    number: integer().primaryKey(),
    id: text().notNull().unique(),
    channel: text({ enum: INTAKE_CHANNELS }).notNull(),
    /** Its external id in one spelling, by which it is filed only once. */
    key: text().notNull(),
    thread: text().notNull(),
    occurredAt: text().notNull(),
    state: text({ enum: MESSAGE_STATES }).notNull(),
    domain: text().notNull(),
    sensitivity: ranked(SENSITIVITIES).notNull(),
    caseId: text().references(() => cases.id),
    openedCaseId: text().references(() => cases.id),
    taskIds: json<string[]>().notNull(),
    sourceNote: text(),
    entityNotes: json<string[]>().notNull(),
    createdBy: participant().notNull(),
    createdAt: text().notNull(),
    title: text().notNull(),
    /** Its text is in its source note, or waits in the home folder. */
    item: json<Omit<Item, "text">>().notNull(),
    plan: json<Plan>(),
  },
  (t) => [
    uniqueIndex("messages_once").on(t.channel, t.key),
    index("messages_thread")
      .on(t.thread)
      .where(sql`case_id is not null`),
    index("messages_case").on(t.caseId),
    index("messages_opened").on(t.openedCaseId),
    index("messages_occurred").on(t.channel, t.occurredAt),
    index("messages_filed").on(t.createdAt),
    index("messages_proposed").on(t.number).where(PROPOSED),
    check("message_state_is_known", isOneOf(t.state, MESSAGE_STATES)),
    check("proposal_has_plan", sql`(${t.state} = 'proposed') = (${t.plan} is not null)`),
  ],
);

export function message() {
  return text().references(() => messages.id);
}

/** Changes that are listed and undone together. Its id is the correlation id of its events. */
export const batches = sqliteTable(
  "batches",
  {
    number: integer().primaryKey(),
    id: text().notNull().unique(),
    kind: text({ enum: BATCH_KINDS }).notNull(),
    messageId: message(),
    createdBy: participant().notNull(),
    createdAt: text().notNull(),
    undoneAt: text(),
    title: text().notNull(),
    steps: json<BatchStep[]>().notNull(),
    /** What undoing it puts back on the message. */
    messageBefore: json<Partial<typeof messages.$inferSelect>>(),
  },
  (t) => [index("batches_message").on(t.messageId), index("batches_kind").on(t.kind, t.undoneAt)],
);

export const inboxItems = sqliteTable(
  "inbox_items",
  {
    ...cardColumns(),
    stage: text({ enum: INBOX_STAGES }).notNull(),
    messageId: message(),
    /** What it was turned into. */
    caseId: text().references(() => cases.id),
    taskId: text().references(() => tasks.id),
    question: json<Question>(),
    summary: text().notNull(),
  },
  (t) => [
    index("inbox_items_stage").on(t.stage),
    index("inbox_items_case").on(t.caseId),
    index("inbox_items_task").on(t.taskId),
    index("inbox_items_message").on(t.messageId),
    check("inbox_stage_is_known", isOneOf(t.stage, INBOX_STAGES)),
  ],
);

export const corrections = sqliteTable(
  "corrections",
  {
    id: text().primaryKey(),
    messageId: message().notNull(),
    field: text({ enum: CORRECTED_FIELDS }).notNull(),
    was: text(),
    became: text().notNull(),
    createdAt: text().notNull(),
  },
  (t) => [
    uniqueIndex("corrections_message").on(t.messageId, t.field),
    index("corrections_alike").on(t.field, t.became),
    index("corrections_made").on(t.createdAt),
  ],
);

export const rules = sqliteTable("rules", {
  id: text().primaryKey(),
  state: text({ enum: RULE_STATES }).notNull(),
  when: json<When>().notNull(),
  then: json<Then>().notNull(),
  createdAt: text().notNull(),
});
