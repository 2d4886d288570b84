import { and, eq, isNull, sql } from "drizzle-orm";
import { prepared } from "@/db/rows";
import { handoffs } from "@/db/schema";
import type { EventType, Payload } from "@/lib/domain/history/event";
import { changesTo, keysOf, pick } from "@/lib/domain/values";
import type { Card } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { stepsFrom } from "@/lib/domain/work/lifecycle";
import { isTodo } from "@/lib/domain/work/policy";
import { loosens } from "@/lib/domain/work/policy-change";
import { isOpen, type Status, type Task, type TaskPatch } from "@/lib/domain/work/task";
import type { Writing } from "../context";
import { withdrawEffects } from "../effects/of-task";
import { record } from "../history/record";
import { requirePasskey } from "../passkeys/require";
import { caseRows, taskRows } from "../tables";

// Cards change only here, so a change cannot be written without its event.

/** `before` and `after` add fields that are kept outside the card's row. */
export type Happening = Payload & { type: EventType };

const TAKEN_UP: Status[] = ["claimed", "closed", "cancelled"];

const settleHandoffs = prepared((db) =>
  db
    .update(handoffs)
    .set({ settledAt: sql`${sql.placeholder("now")}` })
    .where(and(eq(handoffs.taskId, sql.placeholder("taskId")), isNull(handoffs.settledAt)))
    .prepare(),
);

export function changeTask(tx: Writing, task: Task, patch: TaskPatch, happening: Happening): Task {
  const changes = recordChanges(tx, task, patch, happening);
  if (!changes) return task;
  if (changes.status) {
    if (happening.type !== "change.undone") assertInLifecycle(task, changes.status);
    if (TAKEN_UP.includes(changes.status)) settleHandoffs(tx.db).run({ now: tx.now, taskId: task.id });
    changes.movedAt = tx.now;
  }
  taskRows.update(tx.db, task.id, changes);
  if (changes.contextVersion !== undefined || (changes.status && !isOpen(changes.status)))
    withdrawEffects(tx, task);
  return { ...task, ...changes };
}

export function changeCase(tx: Writing, card: Case, patch: Partial<Case>, happening: Happening): Case {
  const changes = recordChanges(tx, card, patch, happening);
  if (changes) caseRows.update(tx.db, card.id, changes);
  return { ...card, ...changes };
}

export function firstVersion({ actor, now }: Writing) {
  return { createdBy: actor.id, lastChangedBy: actor.id, createdAt: now, updatedAt: now, version: 1 };
}

function recordChanges<C extends Card>(
  tx: Writing,
  card: C,
  patch: Partial<C>,
  { type, ...said }: Happening,
): Partial<C> | undefined {
  const changes = changesTo(card, patch);
  const after = { ...changes, ...said.after };
  if (keysOf(after).length === 0) return undefined;
  if (loosens(card, { ...card, ...changes })) requirePasskey(tx, { card: card.id, version: card.version });
  record(tx, card.id, type, { ...said, before: { ...pick(card, keysOf(changes)), ...said.before }, after });
  return { ...changes, version: card.version + 1, updatedAt: tx.now, lastChangedBy: tx.actor.id };
}

function assertInLifecycle(task: Task, to: Status): void {
  if (!stepsFrom(task.status, isTodo(task)).some((step) => step.to === to)) {
    throw new Error(`The lifecycle has no step from ${task.status} to ${to}.`);
  }
}
