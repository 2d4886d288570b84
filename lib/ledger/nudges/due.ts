import { and, between, eq, gt, isNull, sql } from "drizzle-orm";
import { CHASE_ON, handoffs, tasks, WHERE } from "@/db/schema";
import { digest } from "@/lib/auth/secrets";
import { instantAt } from "@/lib/domain/agenda/clock";
import { spellDay } from "@/lib/domain/agenda/days";
import {
  addDays,
  addSeconds,
  DAY,
  type Day,
  HOUR,
  type Instant,
  secondsBetween,
  startOfDay,
} from "@/lib/domain/agenda/time";
import type { Nudge, NudgeKind } from "@/lib/domain/nudges/nudge";
import { taskRef } from "@/lib/domain/work/card";
import { isHumanGate } from "@/lib/domain/work/policy";
import type { Task } from "@/lib/domain/work/task";
import { findOwner } from "../access/directory";
import { getCatchUp } from "../catch-up/get-catch-up";
import type { Reading } from "../context";
import { listReviewQueue } from "../review/queue";
import { taskRows } from "../tables";

type About = Pick<Task, "id" | "number" | "title" | "sensitivity">;
type Cause = Pick<Nudge, "says" | "expiresAt"> & { cause: string; task?: About; page?: string };

const WAITING_SECONDS = 7 * DAY;
const CHASE_DAYS = 3;
const MORNING_SECONDS = 6 * HOUR;
/** Of each kind. So many are sent as one notice anyway. */
const MOST = 200;

const ABOUT = { id: tasks.id, number: tasks.number, title: tasks.title, sensitivity: tasks.sensitivity };

/** Nudges are worked out from what stands, so none is lost to a crash, and none outlives its cause. */
export function dueNudges(ctx: Reading): Nudge[] {
  const ownerId = findOwner(ctx).id;
  return ctx.settings.nudgeKinds.flatMap((kind) =>
    CAUSES[kind](ctx)
      .filter(({ expiresAt }) => ctx.now < expiresAt)
      .map(({ cause, task, page, ...said }) => ({
        ...said,
        // The owner's id keeps two Dockets apart at one destination.
        key: nudgeKey([ownerId, kind, cause]),
        kind,
        sensitivity: task?.sensitivity ?? "normal",
        taskId: task?.id ?? null,
        ref: task ? taskRef(task) : null,
        title: task?.title ?? null,
        page: page ?? (task ? `/t/${taskRef(task)}` : "/"),
      })),
  );
}

export function nudgeKey(parts: string[]): string {
  return `docket-${digest(JSON.stringify(parts)).slice(0, 24)}`;
}

const CAUSES: Record<NudgeKind, (ctx: Reading) => Cause[]> = {
  review(ctx) {
    return listReviewQueue(ctx, { limit: MOST }).items.flatMap(
      ({ kind, id, taskId, reviewGate, submittedAt }) => {
        // A peer's review is another agent's to give, for a while.
        const isForPeers =
          kind === "submission" &&
          !isHumanGate(reviewGate) &&
          secondsBetween(submittedAt, ctx.now) < ctx.settings.staleSeconds;
        if (!taskId || isForPeers) return [];
        const says =
          kind === "effect"
            ? "An agent asks for approval"
            : kind === "dispute"
              ? "Reviewers disagree"
              : "Waiting for review";
        return {
          cause: id,
          task: taskRows.get(ctx.db, taskId),
          says,
          page: "/review",
          expiresAt: addSeconds(submittedAt, WAITING_SECONDS),
        };
      },
    );
  },

  handoff({ db, now }) {
    const open = and(
      isNull(handoffs.settledAt),
      eq(tasks.id, handoffs.taskId),
      sql`+${tasks.status} <> 'submitted'`,
      gt(handoffs.createdAt, addSeconds(now, -WAITING_SECONDS)),
    );
    return db
      .select({ id: handoffs.id, at: handoffs.createdAt, task: ABOUT })
      .from(handoffs)
      .crossJoin(tasks)
      .where(open)
      .limit(MOST)
      .all()
      .map(({ id, at, task }) => ({
        cause: id,
        task,
        says: "Handed off",
        expiresAt: addSeconds(at, WAITING_SECONDS),
      }));
  },

  deadline(ctx) {
    const { db, today } = ctx;
    const near = and(
      WHERE.taskDue,
      between(tasks.dueOn, today, addDays(today, 1)),
      eq(tasks.dueKind, "hard"),
    );
    return db
      .select({ on: sql<Day>`${tasks.dueOn}`, task: ABOUT })
      .from(tasks)
      .where(near)
      .limit(MOST)
      .all()
      .filter(({ on }) => morningOf(ctx, addDays(on, -1)) <= ctx.now)
      .map(({ on, task }) => ({
        cause: `${task.id} ${on}`,
        task,
        says: `Hard deadline on ${spellDay(on)}`,
        expiresAt: startOfDay(ctx.settings.timeZone, addDays(on, 1)),
      }));
  },

  chase(ctx) {
    const near = and(WHERE.toChase, between(CHASE_ON, addDays(ctx.today, -CHASE_DAYS), ctx.today));
    return ctx.db
      .select({ on: CHASE_ON, task: ABOUT })
      .from(tasks)
      .where(near)
      .limit(MOST)
      .all()
      .filter(({ on }) => morningOf(ctx, on) <= ctx.now)
      .map(({ on, task }) => ({
        cause: `${task.id} ${on}`,
        task,
        says: "Time to chase",
        expiresAt: morningOf(ctx, addDays(on, CHASE_DAYS)),
      }));
  },

  morning(ctx) {
    const { today, now, settings } = ctx;
    const from = morningOf(ctx, today);
    const expiresAt = addSeconds(from, MORNING_SECONDS);
    const hasLooked = (findOwner(ctx).lastSeenAt ?? "") >= startOfDay(settings.timeZone, today);
    if (now < from || now >= expiresAt || hasLooked || getCatchUp(ctx, { limit: 1 }).groups.length === 0)
      return [];
    return [{ cause: today, says: "Your catch-up is ready", expiresAt }];
  },
};

function morningOf({ settings }: Reading, day: Day): Instant {
  return instantAt(settings.timeZone, day, settings.morningAt);
}
