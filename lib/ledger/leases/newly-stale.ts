import type { Instant } from "@/lib/domain/agenda/time";
import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/grants/sensitivity";
import type { Claim } from "@/lib/domain/leases/claim";
import { getLeaseHealth } from "@/lib/domain/leases/lease";
import type { ReadContext } from "../context";
import { taskRows } from "../tables";
import { listLiveClaims } from "./claims";

/**
 * Returns the lowest sensitivity among tasks whose lease health has changed since the given time, or undefined. Going
 * stale records no event, so the caller uses this to notify the readers who may see those leases.
 */
export function lowestSensitivityOfNewlyStale(
  { db, settings, now }: ReadContext,
  since: Instant,
): Sensitivity | undefined {
  const healthAt = (claim: Claim, at: Instant) => getLeaseHealth(claim, settings.staleSeconds, at);
  const levels = listLiveClaims(db)
    .filter((claim) => healthAt(claim, since) !== healthAt(claim, now))
    .map((claim) => taskRows.get(db, claim.taskId).sensitivity);
  return SENSITIVITIES.find((level) => levels.includes(level));
}
