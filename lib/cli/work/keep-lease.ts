import { setTimeout as sleep } from "node:timers/promises";
import type { ApiClient } from "@/lib/client/client";
import type { ClaimView } from "@/lib/contracts/views/runs";
import { getRefusalFromError } from "@/lib/domain/decision";
import { isUnreachableError } from "../connect";

/**
 * The longest gap between heartbeats. It is short because a heartbeat is also how the runner learns of a revoked
 * claim.
 */
const MAX_HEARTBEAT_INTERVAL_MS = 3000;
/** How long an agent's command may keep running to clean up after it has submitted or released its task. */
const CLEANUP_GRACE_MS = 60_000;

/** Keeps renewing the lease with heartbeats. Resolves, with the reason, when the agent's command should be stopped. */
export async function keepLeaseAlive(
  client: ApiClient,
  claim: ClaimView,
  until: AbortSignal,
): Promise<string> {
  const pause = (ms: number) => sleep(ms, undefined, { signal: until });
  const every = Math.min((claim.leaseSeconds * 1000) / 3, MAX_HEARTBEAT_INTERVAL_MS);
  for (let { leaseUntil } = claim; ;) {
    const left = leaseUntil === null ? Infinity : Date.parse(leaseUntil) - Date.now();
    try {
      const signal = AbortSignal.timeout(Math.ceil(Math.max(every, Math.min(left, 10_000))));
      ({ leaseUntil } = await client("heartbeat", { id: claim.id }, { signal }));
    } catch (error) {
      const refusal = getRefusalFromError(error);
      if (refusal?.code === "claim_ended")
        return pause(CLEANUP_GRACE_MS).then(() => "It ran on after its claim had ended.");
      if (refusal && refusal.code !== "plan_required" && !isTransientError(error)) return refusal.detail;
      if (left <= 0) return "The lease ran out while it could not be renewed.";
    }
    await pause(every);
  }
}

/** Whether a failed call is worth trying again. */
export function isTransientError(error: unknown): boolean {
  return (
    isUnreachableError(error) ||
    ["rate_limited", "ledger_unavailable"].includes(getRefusalFromError(error)?.code ?? "")
  );
}
