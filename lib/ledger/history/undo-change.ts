import { and, asc, desc, eq, gt, gte } from "drizzle-orm";
import { claims, dependencies, events } from "@/db/schema";
import { isInBrowser } from "@/lib/domain/authority/actor";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { fail, must, refuse } from "@/lib/domain/decision";
import { AGENDA_STREAM, type Fields, VAULT_STREAM } from "@/lib/domain/history/event";
import { cannotUndo, decideUndo, isReversible } from "@/lib/domain/history/undo";
import { atLeast } from "@/lib/domain/values";
import { type Case, checkNothingLeftOpen, ENDED_LANES } from "@/lib/domain/work/case";
import { POLICY_FIELDS } from "@/lib/domain/work/policy";
import { isDone, type Task, type TaskPatch } from "@/lib/domain/work/task";
import { restoreAppointment } from "../appointments/change";
import { changeCase, changeTask } from "../cards/change";
import { findCase, findTask } from "../cards/find";
import { restoreLines } from "../cases/lists";
import { positionNear } from "../cases/position";
import { openTasksOf, passDownToTasks } from "../cases/tasks-of-case";
import type { Command, Writing } from "../context";
import { revokeIfHidden } from "../leases/end-run";
import { caseRows, noteWriteRows, submissionRows, taskRows } from "../tables";
import { dependenciesOf, setDependencies } from "../tasks/dependencies";
import { queueUndo, viewWrite } from "../vault/note-writes";
import { payloadOf } from "./record";

type Event = typeof events.$inferSelect;

export const undoChange: Command<"undoChange"> = {
  run(tx, { id }) {
    if (!isInBrowser(tx.actor))
      fail(refuse("human_required", "Only a person can undo a change.", "Make the opposite edit instead."));
    const change = tx.db
      .select()
      .from(events)
      .where(eq(events.correlationId, id))
      .orderBy(desc(events.position))
      .all();
    if (!change.some((event) => tx.actor.role === "owner" || event.actorId === tx.actor.id)) {
      fail(
        refuse("not_found", `You made no change "${id}".`, "Use the correlationId of one of your events."),
      );
    }
    if (!isReversible(change.map((event) => event.type)))
      fail(cannotUndo("it did more than edit or move cards"));

    const onCards = change.filter(({ stream }) => stream !== VAULT_STREAM && stream !== AGENDA_STREAM);
    for (const event of change) if (event.stream === AGENDA_STREAM) restoreAppointment(tx, payloadOf(event));
    for (const event of onCards)
      if (event.type === "list.changed")
        restoreLines(tx, event.stream, payloadOf(event), event.correlationId);
      else (event.type.startsWith("case.") ? restoreCase : restoreTask)(tx, event);
    const streams = [...new Set(onCards.map((event) => event.stream))];
    for (const stream of streams) checkStillSound(tx, stream);
    const writeIds = change.flatMap((event) =>
      event.type === "note.queued" ? [String(payloadOf(event).data?.writeId)] : [],
    );
    return {
      streams,
      noteWrites: writeIds.map((writeId) => queueUndo(tx, noteWriteRows.get(tx.db, writeId))),
    };
  },
  finish: (ctx, { streams, noteWrites }) => ({
    streams,
    noteWrites: noteWrites.map(({ id }) => viewWrite(ctx, noteWriteRows.get(ctx.db, id))),
  }),
};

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

export function restoreCase(tx: Writing, event: Event): void {
  const card = findCase(tx, event.stream);
  const patch: Partial<Case> = fieldsToRestore(tx, { ...card }, event);
  if (patch.lane ?? patch.position)
    patch.position = positionNear(tx, card, patch.lane ?? card.lane, patch.position ?? card.position);
  if (patch.lane && ENDED_LANES.includes(patch.lane)) must(checkNothingLeftOpen(card, openTasksOf(tx, card)));
  changeCase(tx, card, patch, undoing(event));
}

export function restoreTask(tx: Writing, event: Event): void {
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

/** Old values can be wrong in new surroundings. */
function checkStillSound(tx: Writing, id: string): void {
  const restored = caseRows.findBy(tx.db, "id", id);
  const card = restored ?? taskRows.get(tx.db, id);
  if (!tx.settings.domains.includes(card.domain)) fail(cannotUndo(`the domain "${card.domain}" is gone`));
  if ("lane" in card) {
    passDownToTasks(tx, card);
    return;
  }
  revokeIfHidden(tx, card);
  const parent = card.caseId === null ? undefined : caseRows.get(tx.db, card.caseId);
  if (
    parent &&
    (parent.domain !== card.domain || !atLeast(SENSITIVITIES, card.sensitivity, parent.sensitivity))
  ) {
    fail(cannotUndo("its case has changed since"));
  }
  if (
    card.status === "submitted" &&
    card.submissionId &&
    submissionRows.get(tx.db, card.submissionId).contextVersion !== card.contextVersion
  ) {
    fail(cannotUndo("the change of policy made its submission void"));
  }
}
