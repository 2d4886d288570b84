import { and, desc, eq, gte } from "drizzle-orm";
import { selectAll } from "@/db/queries";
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
import { nearestFreePosition } from "../cases/position";
import { listOpenTasksOfCase } from "../cases/tasks-of-case";
import type { WriteContext } from "../context";
import { undoSensitivityRaise } from "../intake/raise-sensitivity";
import { listTaskDependencies, setTaskDependencies } from "../tasks/dependencies";
import { type EventRow, listLaterEventsInStream, parseEventPayload } from "./record";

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
export function listEventsOfChange({ db }: WriteContext, correlationId: string) {
  return selectAll(db, events, eq(events.correlationId, correlationId), desc(events.position));
}

function fieldsToRestore({ db }: WriteContext, present: FieldValues, event: EventRow): FieldValues {
  const later = listLaterEventsInStream(db, event).map((next) => ({
    ...parseEventPayload(next),
    type: next.type,
  }));
  return unwrapOrThrow(decideUndo(present, parseEventPayload(event), later));
}

export function undoEventDetails(event: EventRow) {
  return { type: "change.undone", data: { undoes: event.correlationId } } as const;
}

function undoCaseEvent(tx: WriteContext, event: EventRow) {
  const card = findCase(tx, event.stream);
  const patch: Partial<Case> = fieldsToRestore(tx, { ...card }, event);
  const { lane = card.lane, position = card.position } = patch;
  if (patch.lane ?? patch.position) patch.position = nearestFreePosition(tx, card, lane, position);
  if (patch.lane && ENDED_LANES.includes(patch.lane))
    unwrapOrThrow(checkNoOpenTasks(card, listOpenTasksOfCase(tx, card)));
  changeCase(tx, card, patch, undoEventDetails(event));
}

function undoTaskEvent(tx: WriteContext, event: EventRow) {
  const task = findTask(tx, event.stream);
  const present = { ...task, dependsOn: listTaskDependencies(tx, task).map(({ id }) => id) };
  const { dependsOn, ...patch }: TaskPatch & { dependsOn?: string[] } = fieldsToRestore(tx, present, event);
  const reopens = patch.status && isDoneStatus(task.status) && !isDoneStatus(patch.status);
  if (reopens && wasDependantClaimedSince(tx, task, event)) {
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

function wasDependantClaimedSince({ db }: WriteContext, task: Task, event: EventRow) {
  const claimedSince = and(eq(claims.taskId, dependencies.taskId), gte(claims.leasedAt, event.at));
  const claimed = db.select({ id: claims.id }).from(dependencies).innerJoin(claims, claimedSince);
  return claimed.where(eq(dependencies.dependsOn, task.id)).get() !== undefined;
}
