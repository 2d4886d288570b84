import { and, count, desc, eq, gte, isNotNull, lt, type SQL, sum } from "drizzle-orm";
import { createTableAccessor, type Db, ROWID } from "@/db/queries";
import { modelRequests } from "@/db/schema";
import type { ModelUsageView } from "@/lib/contracts/views/model";
import { addDays, startOfDay } from "@/lib/domain/agenda/time";
import { type ModelPurpose, UNKNOWN_USAGE } from "@/lib/domain/model/call";
import type { ReadContext } from "../context";

export const modelRequestRows = createTableAccessor(modelRequests);

/** Adds up Docket's own calls to the model that meet the condition. */
export function sumModelUsage(db: Db, where: SQL | undefined): ModelUsageView {
  const totals = db
    .select({
      calls: count(),
      inputTokens: sum(modelRequests.inputTokens).mapWith(Number),
      outputTokens: sum(modelRequests.outputTokens).mapWith(Number),
      costUsd: sum(modelRequests.costUsd).mapWith(Number),
    })
    .from(modelRequests)
    .where(where)
    .get();
  return totals ?? { calls: 0, ...UNKNOWN_USAGE };
}

export function modelUsageToday(
  { db, settings, today }: ReadContext,
  purpose?: ModelPurpose,
): ModelUsageView {
  return sumModelUsage(
    db,
    and(
      gte(modelRequests.createdAt, startOfDay(settings.timeZone, today)),
      lt(modelRequests.createdAt, startOfDay(settings.timeZone, addDays(today, 1))),
      purpose && eq(modelRequests.purpose, purpose),
    ),
  );
}

export function findLastModelOutcome(db: Db) {
  return db
    .select()
    .from(modelRequests)
    .where(isNotNull(modelRequests.outcome))
    .orderBy(desc(ROWID))
    .limit(1)
    .get()?.outcome;
}
