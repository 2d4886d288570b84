import { and, asc, desc, eq, gt, gte } from "drizzle-orm";
import { claims, dependencies, events } from "@/db/schema";
import { fail, must } from "@/lib/domain/decision";
import { type EventType, type Fields } from "@/lib/domain/history/event";
import { cannotUndo, decideUndo } from "@/lib/domain/history/undo";
import { type Case, checkNothingLeftOpen, ENDED_LANES } from "@/lib/domain/work/case";
import { POLICY_FIELDS } from "@/lib/domain/work/policy";
import { isDone, type Task, type TaskPatch } from "@/lib/domain/work/task";
import type { ReversibleType } from "@/lib/domain/history/undo";
import { restoreAppointment } from "../appointments/change";
import { changeCase, changeTask } from "../cards/change";
import { findCase, findTask } from "../cards/find";
import { restoreLines } from "../cases/lists";
import { positionNear } from "../cases/position";
import { openTasksOf } from "../cases/tasks-of-case";
import type { Writing } from "../context";
import { dependenciesOf, setDependencies } from "../tasks/dependencies";
import { payloadOf } from "./record";

export type Event = typeof events.$inferSelect;

export type TakeBack = (tx: Writing, event: Event) => void;

/** How each event of an edit is taken back, for a person's change and for a batch alike. */
export const RESTORE: Partial<Record<EventType, TakeBack>> = {
  "case.edited": restoreCase,
  "case.moved": restoreCase,
  "task.edited": restoreTask,
  "task.moved": restoreTask,
  "occurrence.completed": restoreTask,
  "occurrence.skipped": restoreTask,
  "list.changed": (tx, event) => restoreLines(tx, event.stream, payloadOf(event), event.correlationId),
  "appointment.created": (tx, event) => restoreAppointment(tx, payloadOf(event)),
  "appointment.edited": (tx, event) => restoreAppointment(tx, payloadOf(event)),
  // Its write is taken back through the outbox, by whoever undoes the whole.
  "note.queued": () => undefined,
} satisfies Record<ReversibleType, TakeBack>;

/** The latest first, which is the order to take them back in. */
export function eventsOfChange({ db }: Writing, correlationId: string): Event[] {
  return db
    .select()
    .from(events)
    .where(eq(events.correlationId, correlationId))
    .orderBy(desc(events.position))
    .all();
}

function fieldsToRestore({ db }: Writing, present: Fields, event: Event): Fields {
  const later = db
    .select()
    .from(events)
    .where(and(eq(events.stream, event.stream), gt(events.sequence, event.sequence)))
    .orderBy(asc(events.sequence))
    .all();
  return must(
    decideUndo(
      present,
      payloadOf(event),
      later.map((next) => ({ ...payloadOf(next), type: next.type })),
    ),
  );
}

export function undoing(event: Event) {
  return { type: "change.undone", data: { undoes: event.correlationId } } as const;
}

function restoreCase(tx: Writing, event: Event): void {
  const card = findCase(tx, event.stream);
  const patch: Partial<Case> = fieldsToRestore(tx, { ...card }, event);
  if (patch.lane ?? patch.position)
    patch.position = positionNear(tx, card, patch.lane ?? card.lane, patch.position ?? card.position);
  if (patch.lane && ENDED_LANES.includes(patch.lane)) must(checkNothingLeftOpen(card, openTasksOf(tx, card)));
  changeCase(tx, card, patch, undoing(event));
}

function restoreTask(tx: Writing, event: Event): void {
  const task = findTask(tx, event.stream);
  const present = { ...task, dependsOn: dependenciesOf(tx, task).map(({ id }) => id) };
  const { dependsOn, ...patch }: TaskPatch & { dependsOn?: string[] } = fieldsToRestore(tx, present, event);
  if (patch.status && isDone(task.status) && !isDone(patch.status) && wasBuiltOn(tx, task, event)) {
    fail(cannotUndo("a task that depends on this one has been claimed since"));
  }
  if (POLICY_FIELDS.some((field) => field in patch)) patch.contextVersion = task.contextVersion + 1;
  if ({ ...task, ...patch }.repeat && { ...task, ...patch }.dueOn === null)
    fail(cannotUndo("it has been made to repeat since"));
  changeTask(tx, task, patch, { ...undoing(event), ...(dependsOn && setDependencies(tx, task, dependsOn)) });
}

function wasBuiltOn({ db }: Writing, task: Task, event: Event): boolean {
  const claimedSince = and(eq(claims.taskId, dependencies.taskId), gte(claims.leasedAt, event.at));
  return (
    db
      .select({ id: claims.id })
      .from(dependencies)
      .innerJoin(claims, claimedSince)
      .where(eq(dependencies.dependsOn, task.id))
      .get() !== undefined
  );
}
