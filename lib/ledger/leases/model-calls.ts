import { count, desc, eq, sql } from "drizzle-orm";
import { prepared, ROWID, rowCount } from "@/db/rows";
import { modelCalls } from "@/db/schema";
import { DEFAULT_PAGE } from "@/lib/contracts/limits";
import { modelCallView } from "@/lib/contracts/views/runs";
import type { Command, Reading } from "../context";
import { record } from "../history/record";
import { newId } from "../ids";
import { modelCallRows } from "../tables";
import { project } from "../views";
import { findHeldClaim } from "./claims";

export const reportModelCall: Command<"reportModelCall"> = {
  run(tx, { id, ...reported }) {
    const [claim, task] = findHeldClaim(tx, id);
    const call = { id: newId("call", tx.now), claimId: claim.id, ...reported, createdAt: tx.now };
    modelCallRows.insert(tx.db, call);
    record(tx, task.id, "run.model_called", { data: { claimId: claim.id, ...reported } });
    return project(modelCallView, call);
  },
};

const ofClaim = eq(modelCalls.claimId, sql.placeholder("id"));

const statements = prepared((db) => ({
  latest: db
    .select()
    .from(modelCalls)
    .where(ofClaim)
    .orderBy(desc(ROWID))
    .limit(rowCount(DEFAULT_PAGE))
    .prepare(),
  totals: db
    .select({
      calls: count(),
      inputTokens: sql<number>`total(${modelCalls.inputTokens})`,
      outputTokens: sql<number>`total(${modelCalls.outputTokens})`,
      costUsd: sql<number | null>`round(sum(${modelCalls.costUsd}), 6)`,
    })
    .from(modelCalls)
    .where(ofClaim)
    .prepare(),
}));

export function modelCallsOf({ db }: Reading, id: string) {
  const { latest, totals } = statements(db);
  const calls = latest.all({ id }).reverse();
  return {
    modelCalls: calls.map((call) => project(modelCallView, call)),
    usage: calls.length > 0 ? (totals.get({ id }) ?? null) : null,
  };
}
