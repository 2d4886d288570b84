import { isNull } from "drizzle-orm";
import { cachedStatement } from "@/db/queries";
import { claims } from "@/db/schema";
import type { Instant } from "@/lib/domain/agenda/time";
import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/grants/sensitivity";
import { getLeaseHealth } from "@/lib/domain/leases/lease";
import type { ReadContext } from "../context";
import { taskRows } from "../tables";

const liveClaimsQuery = cachedStatement((db) =>
  db.select().from(claims).where(isNull(claims.endedAt)).prepare(),
);

/**
 * Returns the lowest sensitivity among tasks whose lease health has changed since the given time, or undefined. Going
 * stale records no event, so the caller uses this to notify the readers who may see those leases.
 */
export function lowestSensitivityOfNewlyStale(
  { db, settings, now }: ReadContext,
  since: Instant,
): Sensitivity | undefined {
  const levels = liveClaimsQuery(db)
    .all()
    .filter(
      (claim) =>
        getLeaseHealth(claim, settings.staleSeconds, since) !==
        getLeaseHealth(claim, settings.staleSeconds, now),
    )
    .map((claim) => taskRows.get(db, claim.taskId).sensitivity);
  return SENSITIVITIES.find((level) => levels.includes(level));
}
