import { and, desc, eq, type SQL, sql } from "drizzle-orm";
import { prepared, rowCount } from "@/db/rows";
import { cases, messages, noteLinks, tasks } from "@/db/schema";
import type { Candidate, KnownCase, KnownTask } from "@/lib/domain/routing/knowledge";
import { distinct, pick } from "@/lib/domain/values";
import { caseRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { isTodo } from "@/lib/domain/work/policy";
import type { Task } from "@/lib/domain/work/task";
import type { Reading } from "../context";
import { caseRows } from "../tables";
import { isOpenCard } from "../vault/cards-of-note";
import { type Focus, focusOf, visible } from "../visibility";
import { textOf } from "./messages";

// Cases and to-dos as the planner sees them. It looks at dozens for each item, so no more is read than it needs.

const MOST = { cases: 20, subjects: 10, tasks: 50, waiting: 200 };

const OF_CASE = pick(cases, ["id", "number", "title", "summary", "lane", "domain", "priority"]);
const OF_TASK = pick(tasks, ["id", "title", "caseId", "wait", "noteRefs", "executionMode", "reviewGate"]);

/** A voice note has no subject line, so its opening stands for one. */
type Subject = string | { id: string; title: string; sourceNote: string | null };

const statements = prepared((db, focus: Focus) => {
  const isOpenIn = (caseId: SQL) => and(eq(tasks.caseId, caseId), isOpenCard(tasks), visible(tasks, focus));
  return {
    candidates: db
      .select({
        ...OF_CASE,
        errands: sql<string>`(
          select json_group_array(json_object('title', title, 'wait', json(wait)))
          from (select title, wait from ${tasks} where ${isOpenIn(sql`cases.id`)} limit ${sql.raw(String(MOST.tasks))}))`,
        subjects: sql<string>`(
          select json_group_array(iif(channel = 'voice', json_object('id', id, 'title', title, 'sourceNote', source_note), title))
          from (select id, channel, title, source_note from ${messages}
            where ${and(eq(messages.caseId, cases.id), visible(messages, focus))}
            order by number desc limit ${sql.raw(String(MOST.subjects))}))`,
      })
      .from(noteLinks)
      .crossJoin(cases)
      .where(
        and(
          eq(noteLinks.path, sql.placeholder("path")),
          eq(cases.id, noteLinks.cardId),
          isOpenCard(cases),
          visible(cases, focus),
        ),
      )
      // Ids start with the time, so this is the latest first, in the index's own order.
      .orderBy(desc(noteLinks.cardId))
      .limit(rowCount(MOST.cases))
      .prepare(),
    open: db
      .select(OF_TASK)
      .from(tasks)
      .where(isOpenIn(sql`${sql.placeholder("caseId")}`))
      .limit(rowCount(MOST.tasks))
      .prepare(),
    waiting: db
      .select(OF_TASK)
      .from(tasks)
      .where(and(eq(tasks.status, "waiting"), visible(tasks, focus)))
      .limit(rowCount(MOST.waiting))
      .prepare(),
  };
});

function statementsFor({ db, actor }: Reading) {
  return statements(db, focusOf(actor));
}

/** The latest open cases that link to the note. */
export function candidatesOf(ctx: Reading, path: string): Candidate[] {
  const wordsOf = (subject: Subject) =>
    typeof subject === "string" ? subject : (textOf(ctx, subject)?.slice(0, 400) ?? subject.title);
  return statementsFor(ctx)
    .candidates.all({ path })
    .map((card) =>
      Object.assign(knownCase(ctx, card), {
        errands: JSON.parse(card.errands) as Candidate["errands"],
        subjects: (JSON.parse(card.subjects) as Subject[]).map(wordsOf),
      }),
    );
}

export function waitingTodos(ctx: Reading): KnownTask[] {
  return statementsFor(ctx).waiting.all().filter(isTodo).map(knownTask);
}

/** Its tasks and notes are read when they are asked for, which is only of the one that is chosen. */
export function knownCase(ctx: Reading, card: Pick<Case, keyof typeof OF_CASE>): KnownCase {
  const { id, title, summary, lane, domain, priority } = card;
  let open: KnownTask[] | undefined;
  return {
    id,
    ref: caseRef(card),
    title,
    summary,
    lane,
    domain,
    priority,
    get tasks() {
      return (open ??= statementsFor(ctx).open.all({ caseId: id }).map(knownTask));
    },
    get notes() {
      const own = caseRows.get(ctx.db, id).noteRefs.map(({ path }) => path);
      return distinct([...own, ...this.tasks.flatMap(({ notes }) => notes)]);
    },
  };
}

function knownTask(task: Pick<Task, keyof typeof OF_TASK>): KnownTask {
  return {
    ...pick(task, ["id", "title", "caseId", "wait"]),
    todo: isTodo(task),
    notes: task.noteRefs.map(({ path }) => path),
  };
}
