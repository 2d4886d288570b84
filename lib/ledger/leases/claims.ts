import { and, eq, isNull, sql } from "drizzle-orm";
import { type Db, prepared } from "@/db/rows";
import { claims } from "@/db/schema";
import { maySee } from "@/lib/domain/authority/sight";
import { fail, must, refuse } from "@/lib/domain/decision";
import type { Claim } from "@/lib/domain/leases/claim";
import { checkLive } from "@/lib/domain/leases/lease";
import type { Surroundings } from "@/lib/domain/leases/take-claim";
import type { Involvement } from "@/lib/domain/review/review";
import { parseRef, taskRef } from "@/lib/domain/work/card";
import { meetsDependency } from "@/lib/domain/work/occurrence";
import type { Task } from "@/lib/domain/work/task";
import { withTask } from "../cards/find";
import type { Reading } from "../context";
import { kinOf } from "../grants/chains";
import { caseRows, claimRows } from "../tables";
import { dependenciesOf } from "../tasks/dependencies";
import { who } from "../views";

const onTask = eq(claims.taskId, sql.placeholder("taskId"));
const live = prepared((db) =>
  db
    .select()
    .from(claims)
    .where(and(onTask, isNull(claims.endedAt)))
    .prepare(),
);
export function liveClaimOn({ db }: Reading, task: Task): Claim | undefined {
  return task.status === "claimed" || task.status === "active"
    ? live(db).get({ taskId: task.id })
    : undefined;
}

export function liveClaims(db: Db): Claim[] {
  return db.select().from(claims).where(isNull(claims.endedAt)).all();
}

export function liveClaimsOf(db: Db, holderId: string): Claim[] {
  return liveClaims(db).filter((claim) => claim.holderId === holderId);
}

export function involvementIn(ctx: Reading, task: Task): Involvement {
  const kin = task.fence + task.policyAgents.length > 0 ? kinOf(ctx, ctx.actor.id) : [];
  return {
    claimed:
      task.fence > 0 &&
      claimRows.allBy(ctx.db, "taskId", task.id).some(({ holderId }) => kin.includes(holderId)),
    wrotePolicy: task.policyAgents.some((id) => kin.includes(id)),
  };
}

export function findClaim(ctx: Reading, id: string): [Claim, Task] {
  if (parseRef(id) ?? id.startsWith("task_"))
    fail(
      refuse(
        "not_found",
        `"${id}" names a card, and not a claim.`,
        "Use the id that starts with claim_, from when you claimed it.",
      ),
    );
  return withTask(ctx, claimRows.findBy(ctx.db, "id", id), "claim", id);
}

export function findOwnClaim(ctx: Reading, id: string): [Claim, Task] {
  const [claim, task] = findClaim(ctx, id);
  if (claim.holderId !== ctx.actor.id)
    fail(
      refuse(
        "forbidden",
        "That claim is somebody else's.",
        "Use the id that your own claim was answered with.",
      ),
    );
  return [claim, task];
}

export function findHeldClaim(ctx: Reading, id: string): [Claim, Task] {
  const [claim, task] = findOwnClaim(ctx, id);
  must(checkLive(claim, ctx.now));
  return [claim, task];
}

export function surroundingsOf(ctx: Reading, task: Task): Surroundings {
  const claim = liveClaimOn(ctx, task);
  return {
    held: claim && { claimId: claim.id, holder: who(ctx, claim.holderId), leaseUntil: claim.leaseUntil },
    caseLane: task.caseId === null ? undefined : caseRows.get(ctx.db, task.caseId).lane,
    unmet: dependenciesOf(ctx, task)
      .filter((other) => !meetsDependency(other))
      .map((other) => (maySee(ctx.actor, other) ? taskRef(other) : null)),
    missingNote: () => task.noteRefs.find(({ path }) => !ctx.vault?.read(path))?.path,
  };
}
