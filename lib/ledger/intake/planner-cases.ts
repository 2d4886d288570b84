import { and, desc, eq, sql } from "drizzle-orm";
import { cachedStatement } from "@/db/queries";
import { cases, messages, noteLinks, tasks } from "@/db/schema";
import { CHANNEL_TRAITS } from "@/lib/domain/intake/channels";
import type { CandidateCase, PlannerCase, PlannerTask } from "@/lib/domain/intake/planner-context";
import { distinct, pick } from "@/lib/domain/values";
import { formatCaseRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { isTodo } from "@/lib/domain/work/policy";
import type { Task } from "@/lib/domain/work/task";
import type { ReadContext } from "../context";
import { caseRows } from "../tables";
import { whereCardOpen } from "../vault/cards-of-note";
import { type VisibilityFilter, visibilityFilterFor, whereVisible } from "../visibility";
import { readMessageText } from "./messages";

// Loads cases and to-dos for the intake planner. The planner examines dozens per item, so only needed columns are
// read.

const PLANNER_READ_LIMITS = { cases: 20, subjects: 10, tasks: 50, waiting: 200 };

const CASE_COLUMNS = pick(cases, ["id", "number", "title", "summary", "lane", "domain", "priority"]);
const MESSAGE_COLUMNS = pick(messages, ["id", "channel", "title", "sourceNote"]);
const TASK_COLUMNS = pick(tasks, [
  "id",
  "title",
  "caseId",
  "wait",
  "noteRefs",
  "executionMode",
  "reviewGate",
]);

const plannerQueries = cachedStatement((db, focus: VisibilityFilter) => {
  const caseId = sql.placeholder("caseId");
  return {
    candidates: db
      .select(CASE_COLUMNS)
      .from(noteLinks)
      .crossJoin(cases)
      .where(
        and(
          eq(noteLinks.path, sql.placeholder("path")),
          eq(cases.id, noteLinks.cardId),
          whereCardOpen(cases),
          whereVisible(cases, focus),
        ),
      )
      // Ids start with a timestamp, so this sorts newest first using the index.
      .orderBy(desc(noteLinks.cardId))
      .limit(PLANNER_READ_LIMITS.cases)
      .prepare(),
    open: db
      .select(TASK_COLUMNS)
      .from(tasks)
      .where(and(eq(tasks.caseId, caseId), whereCardOpen(tasks), whereVisible(tasks, focus)))
      .limit(PLANNER_READ_LIMITS.tasks)
      .prepare(),
    latestMessages: db
      .select(MESSAGE_COLUMNS)
      .from(messages)
      .where(and(eq(messages.caseId, caseId), whereVisible(messages, focus)))
      .orderBy(desc(messages.number))
      .limit(PLANNER_READ_LIMITS.subjects)
      .prepare(),
    waiting: db
      .select(TASK_COLUMNS)
      .from(tasks)
      .where(and(eq(tasks.status, "waiting"), whereVisible(tasks, focus)))
      .limit(PLANNER_READ_LIMITS.waiting)
      .prepare(),
  };
});

function plannerQueriesFor({ db, actor }: ReadContext) {
  return plannerQueries(db, visibilityFilterFor(actor));
}

/** Returns the newest open cases that link to the note. */
export function listCandidateCases(ctx: ReadContext, path: string): CandidateCase[] {
  const { candidates, latestMessages } = plannerQueriesFor(ctx);
  return candidates.all({ path }).map((row) => {
    const card = toPlannerCase(ctx, row);
    const subjects = latestMessages
      .all({ caseId: card.id })
      .map((message) =>
        CHANNEL_TRAITS[message.channel].hasTopicInText
          ? (readMessageText(ctx, message)?.slice(0, 400) ?? message.title)
          : message.title,
      );
    return Object.assign(card, { errands: card.tasks.map(({ title, wait }) => ({ title, wait })), subjects });
  });
}

export function listWaitingTodos(ctx: ReadContext): PlannerTask[] {
  return plannerQueriesFor(ctx).waiting.all().filter(isTodo).map(toPlannerTask);
}

/** Converts a case for the planner. Its tasks and notes are loaded when they are first read. */
export function toPlannerCase(ctx: ReadContext, card: Pick<Case, keyof typeof CASE_COLUMNS>): PlannerCase {
  const { id, title, summary, lane, domain, priority } = card;
  let open: PlannerTask[] | undefined;
  return {
    id,
    ref: formatCaseRef(card),
    title,
    summary,
    lane,
    domain,
    priority,
    get tasks() {
      return (open ??= plannerQueriesFor(ctx).open.all({ caseId: id }).map(toPlannerTask));
    },
    get notes() {
      const own = caseRows.get(ctx.db, id).noteRefs.map(({ path }) => path);
      return distinct([...own, ...this.tasks.flatMap(({ notes }) => notes)]);
    },
  };
}

function toPlannerTask(task: Pick<Task, keyof typeof TASK_COLUMNS>): PlannerTask {
  return {
    ...pick(task, ["id", "title", "caseId", "wait"]),
    todo: isTodo(task),
    notes: task.noteRefs.map(({ path }) => path),
  };
}
