import { and, eq, lt, lte, sql } from "drizzle-orm";
import { cases, CHASE_ON, dependencies, tasks, WHERE } from "@/db/schema";
import { isOneOf } from "@/db/schema/columns";
import type { Page } from "@/lib/contracts/fields";
import type { CatchUpItem } from "@/lib/contracts/views/catch-up";
import type { CatchUpGroup } from "@/lib/domain/agenda/catch-up";
import type { Day } from "@/lib/domain/agenda/time";
import { OPEN_STATUSES } from "@/lib/domain/work/task";
import { listHandoffs, listStaleLeases } from "../leases/list-leases";
import { listReviewQueue } from "../review/queue";
import { newcomers } from "./findings";
import { appointmentsOn, inVaultInbox, proposedRules, unfiled } from "./intake";
import { casesWhere, type Scope, type Section, tasksWhere } from "./section";

/** Where each group's items come from. */
export const GROUPS: Record<CatchUpGroup, (scope: Scope, today: Day) => Section[]> = {
  reviews: ({ ctx, focus: { domain }, limit }) => [
    fromList(
      listReviewQueue(ctx, { domain, limit }),
      ({ kind, id, asks, submittedBy: { name }, submittedAt }) => ({
        kind,
        id,
        detail: {
          submission: `Submitted by ${name}`,
          effect: `${name} asks to ${asks ?? ""}`,
          proposal: "A plan for filing it awaits you",
          dispute: "Its reviewers disagree",
        }[kind],
        at: submittedAt,
      }),
    ),
  ],

  leases: ({ ctx, focus: { domain }, limit }) => [
    fromList(listStaleLeases(ctx, { domain, limit }), ({ claimId, holder, lastHeartbeatAt }) => ({
      kind: "lease",
      id: claimId,
      detail: `${holder.name} has gone quiet`,
      at: lastHeartbeatAt,
    })),
    fromList(listHandoffs(ctx, { domain, limit }), ({ id, holder, reason, createdAt }) => ({
      kind: "handoff",
      id,
      detail: `${holder.name} left a handoff: ${reason}`,
      at: createdAt,
    })),
  ],

  overdue: (scope, today) => [
    tasksWhere(scope, { where: and(WHERE.taskDue, lt(tasks.dueOn, today)), orderBy: tasks.dueOn, say: due }),
    casesWhere(scope, { where: and(WHERE.caseDue, lt(cases.dueOn, today)), orderBy: cases.dueOn, say: due }),
  ],

  today: (scope, today) => [
    appointmentsOn(scope, today),
    tasksWhere(scope, {
      where: and(WHERE.taskDue, eq(tasks.dueOn, today)),
      orderBy: tasks.priority,
      say: due,
    }),
    tasksWhere(scope, {
      where: and(WHERE.taskPlanned, eq(tasks.plannedOn, today), sql`${tasks.dueOn} is not ${today}`),
      orderBy: tasks.priority,
      say: () => ({ detail: "Planned", on: today, dated: "plannedOn" }),
    }),
    casesWhere(scope, {
      where: and(WHERE.caseDue, eq(cases.dueOn, today)),
      orderBy: cases.priority,
      say: due,
    }),
  ],

  chase: (scope, today) => [
    tasksWhere(scope, {
      where: and(WHERE.toChase, lte(CHASE_ON, today)),
      orderBy: CHASE_ON,
      say: ({ wait }) => ({
        detail: `Waiting on ${wait?.on ?? ""}${wait?.who ? ` (${wait.who})` : ""}`,
        on: wait?.chaseOn,
      }),
    }),
  ],

  inbox: (scope) => [unfiled(scope), inVaultInbox(scope)],
  findings: (scope) =>
    scope.ctx.actor.role === "owner"
      ? [stuck(scope), stranded(scope), proposedRules(scope), newcomers(scope.ctx, scope.limit)]
      : [],
};

function stuck(scope: Scope): Section {
  return tasksWhere(scope, {
    where: WHERE.needsOwner,
    orderBy: tasks.movedAt,
    say: ({ wait }) => ({ detail: wait?.on ?? "On hold until you change its mode" }),
  });
}

function stranded(scope: Scope): Section {
  const behindCancelled = sql`${tasks.id} in (
    select link.task_id from ${tasks} needed cross join ${dependencies} link
    where needed.status = 'cancelled' and link.depends_on = needed.id)`;
  return tasksWhere(scope, {
    where: and(behindCancelled, isOneOf(sql`+status`, OPEN_STATUSES)),
    orderBy: sql`+${tasks.number}`,
    say: () => ({ detail: "It depends on a task that was cancelled" }),
  });
}

function due({ dueOn }: { dueOn: Day | null }) {
  return { detail: "Due", on: dueOn ?? undefined, dated: "dueOn" as const };
}

function fromList<T extends { taskId?: string; taskRef?: string; title: string }>(
  { total, items }: Page<T>,
  say: (item: T) => Omit<CatchUpItem, "title">,
): Section {
  return {
    total,
    items: items.map((item) => ({ title: item.title, ref: item.taskRef, taskId: item.taskId, ...say(item) })),
  };
}
