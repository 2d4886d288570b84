import type { handoffs } from "@/db/schema";
import { claimView, handoffView, leaseView, runView } from "@/lib/contracts/views/runs";
import type { Claim } from "@/lib/domain/leases/claim";
import { HANDOFF_WARNING } from "@/lib/domain/leases/end-run";
import { getLeaseHealth } from "@/lib/domain/leases/lease";
import { pick } from "@/lib/domain/values";
import type { Task } from "@/lib/domain/work/task";
import type { ReadContext } from "../context";
import { listEffectRequests } from "../effects/task-effects";
import { packetStaleSince } from "../packets/staleness";
import { claimRows, evidenceRows } from "../tables";
import { taskIdRefAndTitle, pickViewFields, getParticipantSummary } from "../views";

type TaskNameFields = Pick<Task, "id" | "number" | "title">;

export function viewRun(ctx: ReadContext, claim: Claim) {
  return pickViewFields(runView, { ...claim, holder: getParticipantSummary(ctx, claim.holderId) });
}

export function viewClaim(ctx: ReadContext, claim: Claim, task: Task) {
  return pickViewFields(claimView, {
    ...claim,
    staleSince: packetStaleSince(ctx, task),
    ...taskIdRefAndTitle(task),
    holder: getParticipantSummary(ctx, claim.holderId),
  });
}

export function viewLease(ctx: ReadContext, claim: Claim, task: TaskNameFields) {
  return pickViewFields(leaseView, {
    ...claim,
    ...taskIdRefAndTitle(task),
    claimId: claim.id,
    holder: getParticipantSummary(ctx, claim.holderId),
    health: getLeaseHealth(claim, ctx.settings.staleSeconds, ctx.now),
  });
}

export function viewHandoff(ctx: ReadContext, handoff: typeof handoffs.$inferSelect, task: TaskNameFields) {
  const { holderId, ending, progress } = claimRows.get(ctx.db, handoff.claimId);
  const evidence = evidenceRows
    .allBy(ctx.db, "taskId", task.id)
    .filter((item) => item.claimId === handoff.claimId);
  return pickViewFields(handoffView, {
    ...handoff,
    ...taskIdRefAndTitle(task),
    holder: getParticipantSummary(ctx, holderId),
    ending: ending ?? "expired",
    progress,
    evidenceIds: evidence.map(({ id }) => id),
    usedEffects: listEffectRequests(ctx, task)
      .filter(({ usedInClaim }) => usedInClaim === handoff.claimId)
      .map((used) => pick(used, ["id", "effect", "target"])),
    warning: HANDOFF_WARNING,
  });
}
