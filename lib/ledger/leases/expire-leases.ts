import { and, isNull, lte, sql } from "drizzle-orm";
import { prepared } from "@/db/rows";
import { claims } from "@/db/schema";
import { enter } from "@/lib/domain/work/task";
import type { Reading, Writing } from "../context";
import { taskRows } from "../tables";
import { endRun } from "./end-run";

const runOut = prepared((db) =>
  db
    .select()
    .from(claims)
    .where(and(isNull(claims.endedAt), lte(claims.leaseUntil, sql.placeholder("now"))))
    .prepare(),
);

export function anyLeaseRunOut({ db, now }: Pick<Reading, "db" | "now">): boolean {
  return runOut(db).get({ now }) !== undefined;
}

export function expireLeases(tx: Writing): void {
  for (const claim of runOut(tx.db).all({ now: tx.now })) {
    const task = taskRows.get(tx.db, claim.taskId);
    // Nobody could have sent a heartbeat, so the run does not count against the task.
    if (tx.host.sleptThrough(claim.leaseUntil ?? "")) {
      endRun(tx, claim, task, {
        ending: "expired",
        reason: "The lease ran out while the machine slept",
        next: enter("ready"),
      });
      continue;
    }
    const reason =
      claim.leaseUntil === claim.runDeadline
        ? "The run reached its time limit"
        : "The lease ran out without a heartbeat";
    endRun(tx, claim, task, { ending: "expired", reason });
  }
}
