import { addSeconds, earliest, type Instant } from "../agenda/time";
import type { Actor } from "../authority/actor";
import { type Grant, reachesRisk } from "../authority/grant";
import { accept, type Decision, refuse, type Refused } from "../decision";
import { pick } from "../values";
import { taskRef } from "../work/card";
import { type Lane, RESTING_LANES } from "../work/case";
import { isTodo, POLICY_FIELDS } from "../work/policy";
import type { Task } from "../work/task";
import { type Claim, scopeOf } from "./claim";

/** What surrounds a task when somebody reaches for it. */
export interface Surroundings {
  held: { claimId: string; holder: { id: string; name: string }; leaseUntil: Instant | null } | undefined;
  caseLane: Lane | undefined;
  /** Refs of unfinished dependencies; null for one that the claimer may not see. */
  unmet: (string | null)[];
  /** Asked only when it matters, since it looks at the vault. */
  missingNote: () => string | undefined;
}

export function checkClaimable(task: Task, around: Surroundings, actor: Actor, now: Instant): Decision {
  const barred = whyBarred(task, actor);
  if (barred) return notEligible(task, barred);
  if (around.held) return conflict(task, around.held, actor);
  if (task.status !== "ready") {
    return refuse(
      "illegal_transition",
      `${taskRef(task)} is ${task.status}, and only a ready task can be claimed.`,
      TAKE_ANOTHER,
    );
  }
  const early = whyNotYet(task, around, actor, now);
  return early ? notEligible(task, early) : accept();
}

export function checkNotPaused(actor: Actor): Decision {
  return actor.paused
    ? refuse("not_eligible", "The owner has paused you.", "Wait until the owner resumes you.")
    : accept();
}

interface Terms {
  leaseSeconds: number;
  runCapSeconds: number;
  /** The highest fence that may have been given out before a restore. */
  fenceFloor: number;
}

export function newClaim(
  task: Task,
  grant: Grant,
  { leaseSeconds, runCapSeconds, fenceFloor }: Terms,
  now: Instant,
): Omit<Claim, "id"> {
  const cap = task.executionMode === "human_only" ? null : addSeconds(now, runCapSeconds);
  const runDeadline = cap && grant.expiresAt ? earliest(cap, grant.expiresAt) : (cap ?? grant.expiresAt);
  return {
    taskId: task.id,
    holderId: grant.holderId,
    grantId: grant.id,
    fence: Math.max(task.fence, fenceFloor) + 1,
    scope: scopeOf(task.executionMode),
    contextVersion: task.contextVersion,
    policy: pick(task, POLICY_FIELDS),
    leaseSeconds,
    leasedAt: now,
    leaseUntil: cap && runDeadline ? earliest(addSeconds(now, leaseSeconds), runDeadline) : runDeadline,
    runDeadline,
    lastHeartbeatAt: now,
    progress: null,
    plan: null,
    endedAt: null,
    ending: null,
  };
}

/** Only its first claim does, so a case that the owner moved back stays there. */
export function startsItsCase(task: Task, parent: { lane: Lane }): boolean {
  return task.fence === 0 && parent.lane === "todo";
}

const TAKE_ANOTHER = "Take another task: POST /claims gives you the next one that you may do.";

function whyBarred(task: Task, actor: Actor): string | undefined {
  if (task.executionMode === "human_only" && actor.kind === "agent") return "it is for a person";
  if (isTodo(task)) return "it is a to-do, which is simply ticked off";
  if (task.executionMode === "blocked_until_user") return "it is on hold until a person changes its mode";
  if (!reachesRisk(actor, task.effectiveRisk)) return `its risk is ${task.effectiveRisk}, beyond your grant`;
  return undefined;
}

function whyNotYet(task: Task, around: Surroundings, actor: Actor, now: Instant): string | undefined {
  if (task.assignee && task.assignee !== actor.id) return "it is assigned to somebody else";
  if (task.someday) return "it is set aside for someday";
  if (task.notBefore && now < task.notBefore) return `it does not start before ${task.notBefore}`;
  if (around.caseLane && RESTING_LANES.includes(around.caseLane)) return `its case is ${around.caseLane}`;
  if (around.unmet.length > 0) {
    const named = around.unmet.filter((ref) => ref !== null);
    return named.length > 0
      ? `it depends on ${named.join(", ")}, not yet accepted`
      : "it is not available yet";
  }
  const missing = actor.kind === "agent" && task.effectiveRisk !== "low" ? around.missingNote() : undefined;
  return missing && `its risk is ${task.effectiveRisk} and its note "${missing}" cannot be read`;
}

function notEligible(task: Task, why: string): Refused {
  return refuse("not_eligible", `You cannot claim ${taskRef(task)}: ${why}.`, TAKE_ANOTHER);
}

function conflict(
  task: Task,
  { claimId, ...held }: NonNullable<Surroundings["held"]>,
  actor: Actor,
): Refused {
  const until = held.leaseUntil ? ` until ${held.leaseUntil}` : "";
  // A worker that has restarted may have lost its claim's id.
  const hint = held.holder.id === actor.id ? `That is you. Go on with your claim, ${claimId}.` : TAKE_ANOTHER;
  return refuse("claim_conflict", `${held.holder.name} holds ${taskRef(task)}${until}.`, hint, {
    facts: held,
  });
}
