import { asc, eq, gt, sql } from "drizzle-orm";
import { type Db, prepared } from "@/db/rows";
import { cases, events, tasks } from "@/db/schema";
import { spellRepeat } from "@/lib/domain/agenda/repeat";
import type { CardMention, CardRecord } from "@/lib/domain/keeping/card-record";
import { pick } from "@/lib/domain/values";
import { type CardKind, caseRef, taskRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import type { Task } from "@/lib/domain/work/task";
import { listsOf } from "../cases/lists";
import {
  caseRows,
  commentRows,
  evidenceRows,
  participantRows,
  reviewRows,
  submissionRows,
  taskRows,
} from "../tables";
import { dependenciesOf } from "../tasks/dependencies";

const BATCH = 500;

/** What a redacted export says of a card. One that is highly restricted gives nothing at all. */
export type Exported = CardRecord | { type: CardKind; ref: string } | { type: "restricted" };

/** Every case and then every task, a few in memory at a time. */
export function* cardRecords(db: Db, { redacted }: { redacted: boolean }): Generator<Exported> {
  for (const table of [cases, tasks])
    for (
      let after = 0, batch;
      (batch = db
        .select()
        .from(table)
        .where(gt(table.number, after))
        .orderBy(asc(table.number))
        .limit(BATCH)
        .all() as (Case | Task)[]).length > 0;
    )
      for (const card of batch) {
        after = card.number;
        const type = "lane" in card ? "case" : "task";
        if (!redacted || card.sensitivity === "normal") yield recordOf(db, card, redacted);
        else if (card.sensitivity === "private") yield { type, ref: refOf(card) };
        else if (card.sensitivity === "restricted") yield { type: "restricted" };
      }
}

function refOf(card: Case | Task): string {
  return "lane" in card ? caseRef(card) : taskRef(card);
}

const historyOf = prepared((db) =>
  db
    .select({ at: events.at, by: events.actorId, type: events.type })
    .from(events)
    .where(eq(events.stream, sql.placeholder("id")))
    .orderBy(asc(events.sequence))
    .prepare(),
);

/** Built field by field, so that nothing new enters a redacted export unasked. */
function recordOf(db: Db, card: Case | Task, redacted: boolean): CardRecord {
  const task = "status" in card ? card : undefined;
  const nameOf = (id: string) => participantRows.get(db, id).name;
  const mention = (other: Case | Task): CardMention[] => {
    if (!redacted || other.sensitivity === "normal") return [{ ref: refOf(other), title: other.title }];
    return other.sensitivity === "private" ? [{ ref: refOf(other) }] : [];
  };
  const properties = {
    status: "lane" in card ? card.lane : card.status,
    ...pick(card, ["domain", "priority", "sensitivity", "tags"]),
    project: card.projectKey,
    due: card.dueOn,
    planned: task?.plannedOn,
    repeats: task?.repeat && spellRepeat(task.repeat),
    context: task?.context,
    assignee: task?.assignee && nameOf(task.assignee),
    waiting_on: task?.wait?.on,
    chase: task?.wait?.chaseOn,
    next_action: task?.nextAction,
    created: card.createdAt,
    completed: task?.completedOn,
  };
  return {
    type: task ? "task" : "case",
    ref: refOf(card),
    title: card.title,
    properties: Object.fromEntries(
      Object.entries(properties).flatMap(([name, value]) => (value?.length ? [[name, value]] : [])),
    ),
    summary: card.summary,
    case: task?.caseId ? (mention(caseRows.get(db, task.caseId))[0] ?? null) : null,
    tasks: task ? [] : taskRows.allBy(db, "caseId", card.id).flatMap(mention),
    dependsOn: task ? dependenciesOf({ db }, task).flatMap(({ id }) => mention(taskRows.get(db, id))) : [],
    // A note can be more sensitive than a card that links it, and its path says what it is.
    notes: redacted ? [] : card.noteRefs.map(({ path }) => path),
    lists: task
      ? []
      : listsOf({ db }, card.id).map(({ heading, lines }) => ({
          heading,
          lines: lines.map((line) => pick(line, ["text", "done"])),
        })),
    definitionOfDone: task?.definitionOfDone ?? [],
    comments: commentRows
      .allBy(db, "cardId", card.id)
      .map(({ authorId, createdAt, text }) => ({ by: nameOf(authorId), at: createdAt, text })),
    submissions: submissionRows
      .allBy(db, "taskId", card.id)
      .map(({ id, claimId, createdBy, createdAt, summary, outcome, verification }) => ({
        by: nameOf(createdBy),
        at: createdAt,
        text: summary,
        outcome,
        verification,
        evidence: evidenceRows
          .allBy(db, "taskId", card.id)
          .filter((item) => item.claimId === claimId)
          .map((item) => ({
            ...pick(item, ["type", "description", "check"]),
            location: redacted ? "" : item.location,
          })),
        reviews: reviewRows
          .allBy(db, "taskId", card.id)
          .filter((review) => review.submissionId === id)
          .map((review) => ({
            by: nameOf(review.reviewerId),
            at: review.createdAt,
            decision: review.decision,
            text: review.comment,
          })),
      })),
    history: historyOf(db)
      .all({ id: card.id })
      .map((event) => ({ ...event, by: nameOf(event.by) })),
  };
}
