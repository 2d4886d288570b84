import { isNull } from "drizzle-orm";
import { prepared } from "@/db/rows";
import { claims } from "@/db/schema";
import type { Instant } from "@/lib/domain/agenda/time";
import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/authority/sensitivity";
import { healthOf } from "@/lib/domain/leases/lease";
import type { Reading } from "../context";
import { taskRows } from "../tables";

const live = prepared((db) => db.select().from(claims).where(isNull(claims.endedAt)).prepare());

/** Going stale writes no event, so those who may see such a lease are told by a pulse. */
export function pulseOfGoneStale({ db, settings, now }: Reading, since: Instant): Sensitivity | undefined {
  const levels = live(db)
    .all()
    .filter(
      (claim) =>
        healthOf(claim, settings.staleSeconds, since) !== healthOf(claim, settings.staleSeconds, now),
    )
    .map((claim) => taskRows.get(db, claim.taskId).sensitivity);
  return SENSITIVITIES.find((level) => levels.includes(level));
}
