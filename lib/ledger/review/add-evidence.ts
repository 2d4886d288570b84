import { unwrapOrThrow } from "@/lib/domain/decision";
import type { Claim } from "@/lib/domain/leases/claim";
import { checkMayGiveEvidence, type Evidence } from "@/lib/domain/review/evidence";
import type { CommandHandler, WriteContext } from "../context";
import { recordEvent } from "../history/record";
import { newId } from "../ids";
import { findOwnLiveClaim } from "../leases/claims";
import { markTaskActive } from "../leases/heartbeat";
import { evidenceRows } from "../tables";
import { type CheckedEvidenceInput, checkEvidenceInput } from "./check-evidence";
import { viewEvidence } from "./review-views";

export const addEvidence: CommandHandler<"addEvidence", CheckedEvidenceInput> = {
  inspect: (ctx, { id, ...offered }) => checkEvidenceInput(ctx, findOwnLiveClaim(ctx, id)[1], offered),
  run(tx, { id }, checked) {
    const [claim, task] = findOwnLiveClaim(tx, id);
    markTaskActive(tx, claim, task);
    return viewEvidence(tx, storeEvidence(tx, claim, checked));
  },
};

export function storeEvidence(tx: WriteContext, claim: Claim, checked: CheckedEvidenceInput): Evidence {
  unwrapOrThrow(checkMayGiveEvidence(tx.actor, checked.type));
  const id = newId("evidence", tx.now);
  const evidence = {
    id,
    taskId: claim.taskId,
    claimId: claim.id,
    exitCode: null,
    digest: null,
    ...checked,
    createdBy: tx.actor.id,
    createdAt: tx.now,
  };
  evidenceRows.insert(tx.db, evidence);
  const { checkedNote: _local, ...said } = checked;
  recordEvent(tx, claim.taskId, "evidence.added", { data: { evidenceId: id, claimId: claim.id, ...said } });
  return evidence;
}
