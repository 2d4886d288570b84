import { ne } from "drizzle-orm";
import type { Db } from "@/db/queries";
import { sources } from "@/db/schema";
import type { Instant } from "@/lib/domain/agenda/time";
import { DOCKET_SOURCE } from "@/lib/domain/guardrails/finding";
import type { GuardrailRunResult } from "@/lib/domain/guardrails/source";
import type { WriteContext } from "../context";
import { bindingRows, sourceRows } from "../tables";
import { syncFindingsWithDetections, getCardLocations } from "./findings";

export function lastGuardrailRunAt(db: Db): Instant | null {
  return sourceRows.findBy(db, "id", DOCKET_SOURCE)?.board.takenAt ?? null;
}

export function storeGuardrailRun(
  tx: WriteContext,
  { rules, detections, boards, bound }: GuardrailRunResult,
): void {
  const unavailable = boards.filter(({ problem }) => problem !== null).map(({ source }) => source);
  // Drop detections about unknown cards. The ledger may have been restored to an older state since the job read it.
  const holding = detections.filter(
    ({ cardIds }) => getCardLocations(tx.db, cardIds).length === cardIds.length,
  );
  syncFindingsWithDetections(tx, rules, holding, unavailable);

  tx.db.delete(sources).where(ne(sources.id, DOCKET_SOURCE)).run();
  for (const board of boards)
    tx.db
      .insert(sources)
      .values({ id: board.source, board })
      .onConflictDoUpdate({ target: sources.id, set: { board } })
      .run();

  for (const [id, { source, externalId, counterpart }] of Object.entries(bound)) {
    const binding = bindingRows.findBy(tx.db, "id", id);
    if (binding?.source === source && binding.externalId === externalId)
      bindingRows.update(tx.db, id, { counterpart });
  }
  // Refresh every open page. Each run of the guardrails does this, so the refresh reveals nothing about hidden work.
  tx.trace.transientChange = "normal";
}
