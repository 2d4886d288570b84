import { unwrapOrThrow } from "@/lib/domain/decision";
import type { Claim } from "@/lib/domain/leases/claim";
import { checkRequiredPlanPosted, renewLease } from "@/lib/domain/leases/lease";
import type { Task } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import type { CommandHandler, WriteContext } from "../context";
import { recordEvent } from "../history/record";
import { claimRows } from "../tables";
import { findOwnLiveClaim, findOwnClaim } from "./claims";
import { viewClaim } from "./run-views";

export const heartbeat: CommandHandler<"heartbeat"> = {
  run(tx, { id, progress }) {
    const [claim, task] = findOwnClaim(tx, id);
    const renewed = { ...unwrapOrThrow(renewLease(claim, tx.now)), progress: progress ?? claim.progress };
    markTaskActive(tx, claim, task);
    claimRows.update(tx.db, claim.id, renewed);

    if (renewed.progress === claim.progress) tx.trace.transientChange = task.sensitivity;
    else recordEvent(tx, task.id, "run.progressed", { data: { claimId: claim.id, text: progress } });
    return viewClaim(tx, { ...claim, ...renewed }, task);
  },
};

export const postPlan: CommandHandler<"postPlan"> = {
  run(tx, { id, text }) {
    const [claim, task] = findOwnLiveClaim(tx, id);
    claimRows.update(tx.db, claim.id, { plan: text });
    recordEvent(tx, task.id, "run.planned", { data: { claimId: claim.id, text } });
    return viewClaim(tx, { ...claim, plan: text }, task);
  },
};

/** Moves a claimed task to active when its holder first works on it. Refuses if a plan is missing. */
export function markTaskActive(tx: WriteContext, claim: Claim, task: Task): Task {
  unwrapOrThrow(checkRequiredPlanPosted(claim));
  return changeTask(tx, task, { status: "active" }, { type: "run.started", data: { claimId: claim.id } });
}
