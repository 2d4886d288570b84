import { must } from "@/lib/domain/decision";
import type { Claim } from "@/lib/domain/leases/claim";
import { decideRelease } from "@/lib/domain/leases/end-run";
import { checkLive } from "@/lib/domain/leases/lease";
import type { Command, Writing } from "../context";
import { effectsOf } from "../effects/of-task";
import { claimRows, taskRows } from "../tables";
import { findClaim, findHeldClaim, liveClaims } from "./claims";
import { endRun } from "./end-run";
import { viewClaim } from "./run-views";

export const releaseClaim: Command<"releaseClaim"> = {
  run(tx, { id, reason, ...how }) {
    const [claim, held] = findHeldClaim(tx, id);
    const askedInRun = effectsOf(tx, held).filter(({ claimId }) => claimId === claim.id);
    const task = endRun(tx, claim, held, {
      ending: how.failed ? "failed" : "released",
      reason,
      next: must(decideRelease(held, how, askedInRun, tx)),
    });
    return { ...viewClaim(tx, claimRows.get(tx.db, claim.id), task), taskStatus: task.status };
  },
};

export const revokeClaim: Command<"revokeClaim"> = {
  run(tx, { id, reason = `${tx.actor.name} revoked the claim` }) {
    const [claim, held] = findClaim(tx, id);
    must(checkLive(claim, tx.now));
    const task = endRun(tx, claim, held, { ending: "revoked", reason });
    return viewClaim(tx, claimRows.get(tx.db, claim.id), task);
  },
};

export function revokeClaims(tx: Writing, isWanted: (claim: Claim) => boolean, reason: string): void {
  for (const claim of liveClaims(tx.db).filter(isWanted))
    endRun(tx, claim, taskRows.get(tx.db, claim.taskId), { ending: "revoked", reason });
}
