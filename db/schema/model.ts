import { index, integer, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { MODEL_FAILURE_CAUSES, MODEL_PURPOSES } from "@/lib/domain/model/call";

/** Docket's own calls to the model, without their words. The calls that agents report are in `modelCalls`. */
export const modelRequests = sqliteTable(
  "model_requests",
  {
    id: text().primaryKey(),
    createdAt: text().notNull(),
    purpose: text({ enum: MODEL_PURPOSES }).notNull(),
    messageId: text(),
    batchId: text(),
    /** Null until the call has ended, and for good if Docket was stopped first. */
    outcome: text({ enum: ["answered", ...MODEL_FAILURE_CAUSES] }),
    inputTokens: integer(),
    outputTokens: integer(),
    costUsd: real(),
  },
  (t) => [index("model_requests_made").on(t.createdAt), index("model_requests_message").on(t.messageId)],
);
