import { selectAll } from "@/db/queries";
import { tasks } from "@/db/schema";
import { DEFAULT_PAGE_SIZE } from "@/lib/contracts/limits";
import { addDays, type Day } from "@/lib/domain/agenda/time";
import {
  REVIEW_LOOKAHEAD_DAYS,
  pickAsideTasksToReview,
  type WeeklyReviewForm,
  type WeeklyReviewStep,
  REVIEW_STEPS_BY_FORM,
  weekToPlan,
} from "@/lib/domain/agenda/weekly-review";
import { AGENDA_STREAM } from "@/lib/domain/history/event";
import { sum } from "@/lib/domain/values";
import { listsWithTickedLinesSection } from "../cases/lists";
import { CATCH_UP_SECTIONS } from "../catch-up/groups";
import type { CommandHandler, QueryHandler, WriteContext } from "../context";
import { failField } from "../fail";
import { recordEvent } from "../history/record";
import { newId } from "../ids";
import { weeklyReviewRows } from "../tables";
import { casesNeedingAttention } from "./active-cases";
import { listAgendaItems } from "./days";
import { isWeeklyReviewDueOn, findLastReview, findUnfinishedReview, type WeeklyReview } from "./review-state";
import { mergeSections, type AgendaQuery, createAgendaQuery, type AgendaSection, toSection } from "./section";
import { listTimeEntriesBetween } from "./time-entries";
import { WHERE_PUT_ASIDE, putAsideTasksSection, AGENDA_SECTIONS } from "./views";

/** Builds the sections shown at each step of the weekly review. The plan step's week is fetched separately. */
const SECTIONS_BY_REVIEW_STEP: Record<
  WeeklyReviewStep,
  (scope: AgendaQuery, today: Day, offered: number[]) => AgendaSection[]
> = {
  inbox: CATCH_UP_SECTIONS.inbox,
  done: AGENDA_SECTIONS.done,
  cases: (scope) => [casesNeedingAttention(scope)],
  waiting: CATCH_UP_SECTIONS.chase,
  ahead: (scope, today) => [toSection(listAgendaItems(scope, today, addDays(today, REVIEW_LOOKAHEAD_DAYS)))],
  someday: (scope, today, offered) => [
    putAsideTasksSection(scope, offered),
    ...AGENDA_SECTIONS.someday(scope, today),
  ],
  plan: AGENDA_SECTIONS.unplanned,
  tidy: (scope, today) => [listsWithTickedLinesSection(scope), ...AGENDA_SECTIONS.passed(scope, today)],
};

export const getWeeklyReview = ((ctx, { step: asked, ...filter }) => {
  const [review, scope] = [findUnfinishedReview(ctx), createAgendaQuery(ctx, filter)];
  const keys = review ? REVIEW_STEPS_BY_FORM[review.form] : [];
  const steps = keys.map((key) => ({ key, state: review?.walked[key] ?? ("open" as const) }));
  const step = asked ?? steps.find(({ state }) => state === "open")?.key ?? null;
  const sections = step ? SECTIONS_BY_REVIEW_STEP[step](scope, ctx.today, review?.offered ?? []) : [];
  const tracked = ctx.settings.capacity ? listTimeEntriesBetween(ctx, addDays(ctx.today, -6), ctx.today) : [];
  return {
    due: isWeeklyReviewDueOn(ctx, ctx.today),
    lastFinishedOn: findLastReview(ctx)?.finishedOn ?? null,
    form: review?.form ?? null,
    steps,
    step,
    ...mergeSections(sections, filter.limit),
    asideCount: putAsideTasksSection({ ...scope, limit: 0 }).total,
    trackedMinutes: sum(tracked.map(({ minutes }) => minutes)),
    weekToPlan: weekToPlan(ctx.today),
  };
}) satisfies QueryHandler<"getWeeklyReview">;

export const walkWeeklyReview: CommandHandler<"walkWeeklyReview"> = {
  run(tx, asked) {
    const { start, done, skip } = asked;
    const review =
      findUnfinishedReview(tx) ??
      (start
        ? startWeeklyReview(tx, start)
        : failField("start", "No weekly review is under way.", 'Send "start": "full" or "short".'));
    const form = start ?? review.form;
    const stray = [done, skip].find((step) => step && !REVIEW_STEPS_BY_FORM[form].includes(step));
    if (stray)
      failField(
        stray === done ? "done" : "skip",
        `The short review has no step "${stray}".`,
        'Send "start": "full" with it.',
      );

    const walked = { ...review.walked, ...(skip && { [skip]: "skipped" }), ...(done && { [done]: "done" }) };
    const finishedOn = REVIEW_STEPS_BY_FORM[form].every((step) => walked[step]) ? tx.today : null;
    weeklyReviewRows.update(tx.db, review.id, { form, walked, finishedOn });
    recordEvent(tx, AGENDA_STREAM, "weekly_review.walked", {
      data: { reviewId: review.id, ...asked, finishedOn },
    });
    return getWeeklyReview(tx, { limit: DEFAULT_PAGE_SIZE });
  },
};

function startWeeklyReview(tx: WriteContext, form: WeeklyReviewForm): WeeklyReview {
  const aside = selectAll(tx.db, tasks, WHERE_PUT_ASIDE, tasks.number).map(({ number }) => number);
  const last = findLastReview(tx);
  // Continue after the put-aside tasks that the last review offered. If it skipped that step, offer the same tasks
  // again.
  const after = last?.walked.someday === "done" ? last.offered.at(-1) : (last?.offered[0] ?? 0) - 1;
  const offered = pickAsideTasksToReview(aside, after ?? 0);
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
