import { and, isNull, lte, sql } from "drizzle-orm";
import { cachedSelect } from "@/db/queries";
import { claims } from "@/db/schema";
import { enterStatusPatch } from "@/lib/domain/work/task";
import type { ReadContext, WriteContext } from "../context";
import { taskRows } from "../tables";
import { endRunWithHandoff } from "./end-run";

const expiredClaimsQuery = cachedSelect(
  claims,
  and(isNull(claims.endedAt), lte(claims.leaseUntil, sql.placeholder("now"))),
  claims.leaseUntil,
);

export function hasLeasesToExpire({ db, now }: Pick<ReadContext, "db" | "now">) {
  return expiredClaimsQuery(db).get({ now }) !== undefined;
}

export function expireLeases(present: WriteContext) {
  for (const claim of expiredClaimsQuery(present.db).all({ now: present.now })) {
    // Date the expiry at the lease's end, however much later Docket notices it.
    const tx = { ...present, now: claim.leaseUntil ?? present.now };
    const task = taskRows.get(tx.db, claim.taskId);
    // No heartbeat could arrive while the machine slept, so the run does not count as a failure.
    if (tx.host.wasAsleepAt(tx.now)) {
      const reason = "The lease ran out while the machine slept";
      endRunWithHandoff(tx, claim, task, { ending: "expired", reason, next: enterStatusPatch("ready") });
      continue;
    }
    const reason =
      claim.leaseUntil === claim.runDeadline
        ? "The run reached its time limit"
        : "The lease ran out without a heartbeat";
    endRunWithHandoff(tx, claim, task, { ending: "expired", reason });
  }
}
