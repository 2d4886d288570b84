import { asc } from "drizzle-orm";
import { tasks } from "@/db/schema";
import { DEFAULT_PAGE } from "@/lib/contracts/limits";
import { addDays, type Day } from "@/lib/domain/agenda/time";
import {
  AHEAD_DAYS,
  nextToOffer,
  type ReviewForm,
  type ReviewStep,
  STEPS_OF,
  weekToPlan,
} from "@/lib/domain/agenda/weekly-review";
import { fail, refuseField } from "@/lib/domain/decision";
import { AGENDA_STREAM } from "@/lib/domain/history/event";
import { sum } from "@/lib/domain/values";
import { tickedLists } from "../cases/lists";
import { GROUPS } from "../catch-up/groups";
import type { Command, Query, Writing } from "../context";
import { record } from "../history/record";
import { newId } from "../ids";
import { weeklyReviewRows } from "../tables";
import { casesToLookAt } from "./active-cases";
import { itemsBetween } from "./days";
import { isReviewDueOn, lastFinishedReview, reviewUnderWay, type WeeklyReview } from "./review-state";
import { joined, type Scope, scopeOf, type Section, sectionOf } from "./section";
import { timeEntriesBetween } from "./time-entries";
import { ASIDE, putAsideAmong, VIEWS } from "./views";

/** What each step shows. The plan is a week, which is read by itself. */
const SHOWN: Record<ReviewStep, (scope: Scope, today: Day, offered: number[]) => Section[]> = {
  inbox: GROUPS.inbox,
  done: VIEWS.done,
  cases: (scope) => [casesToLookAt(scope)],
  waiting: GROUPS.chase,
  ahead: (scope, today) => [sectionOf(itemsBetween(scope, today, addDays(today, AHEAD_DAYS)))],
  someday: (scope, today, offered) => [putAsideAmong(scope, offered), ...VIEWS.someday(scope, today)],
  plan: VIEWS.unplanned,
  tidy: (scope, today) => [tickedLists(scope), ...VIEWS.passed(scope, today)],
};

export const getWeeklyReview = ((ctx, { step: asked, ...filter }) => {
  const [review, scope] = [reviewUnderWay(ctx), scopeOf(ctx, filter)];
  const steps = review
    ? STEPS_OF[review.form].map((key) => ({ key, state: review.walked[key] ?? ("open" as const) }))
    : [];
  const step = asked ?? steps.find(({ state }) => state === "open")?.key ?? null;
  const tracked = ctx.settings.capacity ? timeEntriesBetween(ctx, addDays(ctx.today, -6), ctx.today) : [];
  return {
    due: isReviewDueOn(ctx, ctx.today),
    lastFinishedOn: lastFinishedReview(ctx)?.finishedOn ?? null,
    form: review?.form ?? null,
    steps,
    step,
    ...joined(step ? SHOWN[step](scope, ctx.today, review?.offered ?? []) : [], filter.limit),
    asideCount: putAsideAmong({ ...scope, limit: 0 }).total,
    trackedMinutes: sum(tracked.map(({ minutes }) => minutes)),
    weekToPlan: weekToPlan(ctx.today),
  };
}) satisfies Query<"getWeeklyReview">;

export const walkWeeklyReview: Command<"walkWeeklyReview"> = {
  run(tx, asked) {
    const { start, done, skip } = asked;
    const review =
      reviewUnderWay(tx) ??
      (start
        ? begin(tx, start)
        : fail(refuseField("start", "No weekly review is under way.", 'Send "start": "full" or "short".')));
    const form = start ?? review.form;
    const stray = [done, skip].find((step) => step && !STEPS_OF[form].includes(step));
    if (stray)
      fail(
        refuseField(
          stray === done ? "done" : "skip",
          `The short review has no step "${stray}".`,
          'Send "start": "full" with it.',
        ),
      );

    const walked = { ...review.walked, ...(skip && { [skip]: "skipped" }), ...(done && { [done]: "done" }) };
    const finishedOn = STEPS_OF[form].every((step) => walked[step]) ? tx.today : null;
    weeklyReviewRows.update(tx.db, review.id, { form, walked, finishedOn });
    record(tx, AGENDA_STREAM, "weekly_review.walked", {
      data: { reviewId: review.id, ...asked, finishedOn },
    });
    return getWeeklyReview(tx, { limit: DEFAULT_PAGE });
  },
};

function begin(tx: Writing, form: ReviewForm): WeeklyReview {
  const aside = tx.db
    .select({ number: tasks.number })
    .from(tasks)
    .where(ASIDE)
    .orderBy(asc(tasks.number))
    .all();
  const last = lastFinishedReview(tx);
  // Those that were never looked at are offered again.
  const after = last?.walked.someday === "done" ? last.offered.at(-1) : (last?.offered[0] ?? 0) - 1;
  const offered = nextToOffer(
    aside.map(({ number }) => number),
    after ?? 0,
  );
  const review = {
    id: newId("weekly", tx.now),
    form,
    startedAt: tx.now,
    finishedOn: null,
    walked: {},
    offered,
  };
  weeklyReviewRows.insert(tx.db, review);
  return review;
}
