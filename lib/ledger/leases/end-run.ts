import { maySee } from "@/lib/domain/authority/sight";
import type { EventType } from "@/lib/domain/history/event";
import type { Claim, Ending } from "@/lib/domain/leases/claim";
import { afterRun } from "@/lib/domain/leases/end-run";
import type { Task, TaskPatch } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import type { Writing } from "../context";
import { chainOf } from "../grants/chains";
import { newId } from "../ids";
import { claimRows, grantRows, handoffRows } from "../tables";
import { liveClaimOn } from "./claims";

type Unfinished = Exclude<Ending, "submitted">;

const EVENT_OF: Record<Unfinished, EventType> = {
  released: "claim.released",
  failed: "claim.released",
  expired: "lease.expired",
  revoked: "claim.revoked",
};

/** Every run that ends without a submission ends here, so none can miss its handoff or keep its lock. */
export function endRun(
  tx: Writing,
  claim: Claim,
  task: Task,
  { ending, reason, next }: { ending: Unfinished; reason: string; next?: TaskPatch },
): Task {
  claimRows.update(tx.db, claim.id, { endedAt: tx.now, ending });
  const handoffId = newId("handoff", tx.now);
  handoffRows.insert(tx.db, {
    id: handoffId,
    taskId: task.id,
    claimId: claim.id,
    reason,
    notes: [],
    createdAt: tx.now,
  });
  const data = { claimId: claim.id, handoffId, ending };
  return changeTask(tx, task, next ?? afterRun(task, ending, tx), { type: EVENT_OF[ending], reason, data });
}

/** A holder who can no longer see its task could neither finish it nor give it back. */
export function revokeIfHidden(tx: Writing, task: Task): Task {
  const claim = liveClaimOn(tx, task);
  if (!claim || maySee({ sight: [chainOf(tx.db, grantRows.get(tx.db, claim.grantId))] }, task)) return task;
  return endRun(tx, claim, task, {
    ending: "revoked",
    reason: "The task is no longer within its holder's grant",
  });
}
