import { and, asc, desc, eq, gt, gte } from "drizzle-orm";
import { claims, dependencies, events } from "@/db/schema";
import { throwRefusal, unwrapOrThrow } from "@/lib/domain/decision";
import { type EventType, type FieldValues } from "@/lib/domain/history/event";
import { refuseUndo, decideUndo } from "@/lib/domain/history/undo";
import { type Case, checkNoOpenTasks, ENDED_LANES } from "@/lib/domain/work/case";
import { POLICY_FIELDS } from "@/lib/domain/work/policy";
import { isDoneStatus, type Task, type TaskPatch } from "@/lib/domain/work/task";
import type { UndoableEventType } from "@/lib/domain/history/undo";
import { undoAppointmentEvent } from "../appointments/change";
import { changeCase, changeTask } from "../cards/change";
import { findCase, findTask } from "../cards/find";
import { undoListChange } from "../cases/lists";
import { nearestFreeLanePosition } from "../cases/position";
import { listOpenTasksOfCase } from "../cases/tasks-of-case";
import type { WriteContext } from "../context";
import { undoSensitivityRaise } from "../intake/raise-sensitivity";
import { listTaskDependencies, setTaskDependencies } from "../tasks/dependencies";
import { type EventRow, parseEventPayload } from "./record";

export type EventUndoHandler = (tx: WriteContext, event: EventRow) => void;

/** Maps each type of edit event to the function that undoes it. Undoing a change and undoing a batch both use this. */
export const EDIT_UNDO_HANDLERS: Partial<Record<EventType, EventUndoHandler>> = {
  "case.edited": undoCaseEvent,
  "case.moved": undoCaseEvent,
  "task.edited": undoTaskEvent,
  "task.moved": undoTaskEvent,
  "occurrence.completed": undoTaskEvent,
  "occurrence.skipped": undoTaskEvent,
  "list.changed": (tx, event) =>
    undoListChange(tx, event.stream, parseEventPayload(event), event.correlationId),
  "appointment.created": (tx, event) => undoAppointmentEvent(tx, parseEventPayload(event)),
  "appointment.edited": (tx, event) => undoAppointmentEvent(tx, parseEventPayload(event)),
  "sensitivity.raised": (tx, event) => undoSensitivityRaise(tx, parseEventPayload(event)),
  // The caller undoes note writes separately, through the outbox.
  "note.queued": () => undefined,
} satisfies Record<UndoableEventType, EventUndoHandler>;

/** Returns all the events of one change, latest first, which is the order in which to undo them. */
export function listEventsOfChange({ db }: WriteContext, correlationId: string): EventRow[] {
  return db
    .select()
    .from(events)
    .where(eq(events.correlationId, correlationId))
    .orderBy(desc(events.position))
    .all();
}

function fieldsToRestore({ db }: WriteContext, present: FieldValues, event: EventRow): FieldValues {
  const later = db
    .select()
    .from(events)
    .where(and(eq(events.stream, event.stream), gt(events.sequence, event.sequence)))
    .orderBy(asc(events.sequence))
    .all();
  return unwrapOrThrow(
    decideUndo(
      present,
      parseEventPayload(event),
      later.map((next) => ({ ...parseEventPayload(next), type: next.type })),
    ),
  );
}

export function undoEventDetails(event: EventRow) {
  return { type: "change.undone", data: { undoes: event.correlationId } } as const;
}

function undoCaseEvent(tx: WriteContext, event: EventRow): void {
  const card = findCase(tx, event.stream);
  const patch: Partial<Case> = fieldsToRestore(tx, { ...card }, event);
  if (patch.lane ?? patch.position)
    patch.position = nearestFreeLanePosition(
      tx,
      card,
      patch.lane ?? card.lane,
      patch.position ?? card.position,
    );
  if (patch.lane && ENDED_LANES.includes(patch.lane))
    unwrapOrThrow(checkNoOpenTasks(card, listOpenTasksOfCase(tx, card)));
  changeCase(tx, card, patch, undoEventDetails(event));
}

function undoTaskEvent(tx: WriteContext, event: EventRow): void {
  const task = findTask(tx, event.stream);
  const present = { ...task, dependsOn: listTaskDependencies(tx, task).map(({ id }) => id) };
  const { dependsOn, ...patch }: TaskPatch & { dependsOn?: string[] } = fieldsToRestore(tx, present, event);
  if (
    patch.status &&
    isDoneStatus(task.status) &&
    !isDoneStatus(patch.status) &&
    wasDependantClaimedSince(tx, task, event)
  ) {
    throwRefusal(refuseUndo("a task that depends on this one has been claimed since"));
  }
  const { wasMovedAt } = parseEventPayload(event).data ?? {};
  if (typeof wasMovedAt === "string") patch.movedAt = wasMovedAt;
  if (POLICY_FIELDS.some((field) => field in patch)) patch.contextVersion = task.contextVersion + 1;
  if ({ ...task, ...patch }.repeat && { ...task, ...patch }.dueOn === null)
    throwRefusal(refuseUndo("it has been made to repeat since"));
  changeTask(tx, task, patch, {
    ...undoEventDetails(event),
    ...(dependsOn && setTaskDependencies(tx, task, dependsOn)),
  });
}

function wasDependantClaimedSince({ db }: WriteContext, task: Task, event: EventRow): boolean {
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
