import { and, sql } from "drizzle-orm";
import { dependencies, tasks, WHERE } from "@/db/schema";
import { isOneOf } from "@/db/schema/columns";
import type { Page } from "@/lib/contracts/fields";
import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { BIRTHDAY_LEAD_DAYS } from "@/lib/domain/agenda/birthday";
import { type CatchUpGroup, LEAD_DAYS } from "@/lib/domain/agenda/catch-up";
import { FIRST_DAY, weekOf } from "@/lib/domain/agenda/days";
import { addDays, type Day } from "@/lib/domain/agenda/time";
import { OPEN_STATUSES } from "@/lib/domain/work/task";
import { dueOrPlanned, overdue, toChase, upcoming } from "../agenda/dated-cards";
import { birthdaysBetween, inVault } from "../agenda/in-vault";
import { isReviewDueOn, reviewUnderWay } from "../agenda/review-state";
import { type Scope, type Section, sectionOf, tasksWhere, urgently } from "../agenda/section";
import { appointmentsBetween } from "../appointments/read";
import { callingFindings } from "../guardrails/finding-view";
import { listHandoffs, listStaleLeases } from "../leases/list-leases";
import { listReviewQueue } from "../review/queue";
import { inVaultInbox, proposedRules, unfiled } from "./intake";

/** Where each group's items come from. */
export const GROUPS: Record<CatchUpGroup, (scope: Scope, today: Day) => Section[]> = {
  reviews: ({ ctx, focus: { domain }, limit }) =>
    [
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
    ].map(urgently),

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
    ...overdue(scope, today),
    inVault(scope, "dueOn", FIRST_DAY, addDays(today, -1)),
  ],
  today: (scope, today) =>
    [
      appointmentsBetween(scope, today, today),
      ...dueOrPlanned(scope, today),
      inVault(scope, "dueOn", today, today),
      inVault(scope, "plannedOn", today, today),
    ].map(urgently),
  upcoming: (scope, today) => [
    ...upcoming(scope, today),
    inVault(scope, "dueOn", addDays(today, 1), addDays(today, LEAD_DAYS)),
  ],
  birthdays(scope, today) {
    const { items } = birthdaysBetween(scope, today, addDays(today, BIRTHDAY_LEAD_DAYS));
    return [
      urgently(sectionOf(items.filter(({ on }) => on === today))),
      sectionOf(items.filter(({ on }) => on !== today)),
    ];
  },
  chase: (scope, today) => [toChase(scope, today), inVault(scope, "chaseOn", FIRST_DAY, today)],
  weeklyReview: ({ ctx }, today) => {
    if (!["owner", "operator"].includes(ctx.actor.role) || !isReviewDueOn(ctx, today)) return [];
    const detail = reviewUnderWay(ctx) ? "Go on where you left off" : "The short form takes a few minutes";
    return [sectionOf([{ kind: "weeklyReview", id: weekOf(today), title: "Look back and ahead", detail }])];
  },
  inbox: (scope) => [unfiled(scope), inVaultInbox(scope)],
  findings: (scope) =>
    scope.ctx.actor.role === "owner"
      ? [stuck(scope), stranded(scope), proposedRules(scope), callingFindings(scope)]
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

function fromList<T extends { taskId?: string; taskRef?: string; title: string }>(
  { total, items }: Page<T>,
  say: (item: T) => Omit<AgendaItem, "title">,
): Section {
  return {
    total,
    items: items.map((item) => ({ title: item.title, ref: item.taskRef, taskId: item.taskId, ...say(item) })),
  };
}
