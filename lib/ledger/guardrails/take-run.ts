import { ne } from "drizzle-orm";
import type { Db } from "@/db/rows";
import { sources } from "@/db/schema";
import type { Instant } from "@/lib/domain/agenda/time";
import { OWN_SOURCE } from "@/lib/domain/guardrails/finding";
import type { GuardRun } from "@/lib/domain/guardrails/source";
import type { Writing } from "../context";
import { bindingRows, sourceRows } from "../tables";
import { keepFindings, placesOf } from "./findings";

export function lastGuardedAt(db: Db): Instant | null {
  return sourceRows.findBy(db, "id", OWN_SOURCE)?.board.takenAt ?? null;
}

export function takeRun(tx: Writing, { rules, detections, boards, bound }: GuardRun): void {
  const unavailable = boards.filter(({ problem }) => problem !== null).map(({ source }) => source);
  // The job may have read a ledger that has since been replaced by an older one.
  const holding = detections.filter(({ cardIds }) => placesOf(tx.db, cardIds).length === cardIds.length);
  keepFindings(tx, rules, holding, unavailable);

  tx.db.delete(sources).where(ne(sources.id, OWN_SOURCE)).run();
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
  // Every run has this pulse, so it tells nothing of hidden work.
  tx.trace.pulse = "normal";
}
