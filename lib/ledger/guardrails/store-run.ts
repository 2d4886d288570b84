import { ne } from "drizzle-orm";
import { type Db, deleteRows } from "@/db/queries";
import { sources } from "@/db/schema";
import { DOCKET_SOURCE } from "@/lib/domain/guardrails/finding";
import type { GuardrailRunResult } from "@/lib/domain/guardrails/source";
import type { WriteContext } from "../context";
import { bindingRows, sourceRows } from "../tables";
import { syncFindings, getCardLocations } from "./findings";

export function lastGuardrailRunAt(db: Db) {
  return sourceRows.find(db, DOCKET_SOURCE)?.board.takenAt ?? null;
}

export function storeGuardrailRun(
  tx: WriteContext,
  { rules, detections, boards, bound }: GuardrailRunResult,
) {
  const unavailable = boards.filter(({ problem }) => problem !== null).map(({ source }) => source);
  // Drop detections about unknown cards. The ledger may have been restored to an older state since the job read it.
  const holding = detections.filter(
    ({ cardIds }) => getCardLocations(tx.db, cardIds).length === cardIds.length,
  );
  syncFindings(tx, rules, holding, unavailable);

  deleteRows(tx.db, sources, ne(sources.id, DOCKET_SOURCE));
  for (const board of boards) sourceRows.upsert(tx.db, { id: board.source, board });

  for (const [id, { source, externalId, counterpart }] of Object.entries(bound)) {
    const binding = bindingRows.find(tx.db, id);
    if (binding?.source === source && binding.externalId === externalId)
      bindingRows.update(tx.db, id, { counterpart });
  }
  // Refresh every open page. Each run of the guardrails does this, so the refresh reveals nothing about hidden work.
  tx.trace.transientChange = "normal";
}
