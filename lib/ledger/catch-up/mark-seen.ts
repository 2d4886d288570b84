import { and, eq, isNotNull, lt } from "drizzle-orm";
import { selectAll } from "@/db/queries";
import { absences, batches, events, tasks, CARD_INDEX_CONDITIONS } from "@/db/schema";
import { detectAbsence, chooseCatchUpMode } from "@/lib/domain/agenda/catch-up";
import { formatFullDate, toIsoWeek } from "@/lib/domain/agenda/days";
import { dayInTimeZone } from "@/lib/domain/agenda/time";
import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import { formatTaskRef } from "@/lib/domain/work/card";
import { taskPatchForOccurrence } from "@/lib/domain/work/occurrence";
import { enterStatusPatch } from "@/lib/domain/work/task";
import { listLapsedRepeats } from "../agenda/dated-cards";
import { mergeSections, createAgendaQuery } from "../agenda/section";
import { saveWeekSnapshot } from "../agenda/week";
import { changeAppointment } from "../appointments/change";
import { listPastAppointments } from "../appointments/occurrences";
import { changeTask } from "../cards/change";
import { contextForActor, type CommandHandler, type ReadContext, type WriteContext } from "../context";
import { parseEventPayload } from "../history/record";
import { addBatchStep, runInBatch } from "../intake/batch";
import { participantRows, taskRows } from "../tables";
import { CATCH_UP_SECTIONS } from "./groups";

/**
 * Records when the actor last looked at the catch-up, without an event. For the owner, it also snapshots the last
 * visited week, records any absence and tidies up past items.
 */
export const markSeen: CommandHandler<"markSeen"> = {
  run(tx) {
    const { lastSeenAt } = participantRows.get(tx.db, tx.actor.id);
    participantRows.update(tx.db, tx.actor.id, { lastSeenAt: tx.now });
    if (tx.actor.role !== "owner") return { seenAt: tx.now, tidied: null };

    // Tidy as the system actor, so that these changes are not mistaken for the owner's manual edits.
    const docket = contextForActor(tx, SYSTEM_ACTOR);
    const visited = lastSeenAt && toIsoWeek(dayInTimeZone(tx.settings.timeZone, lastSeenAt));
    if (visited && visited < toIsoWeek(tx.today)) saveWeekSnapshot(docket, visited);
    const absence = detectAbsence(lastSeenAt, tx.now);
    if (absence) tx.db.insert(absences).values(absence).onConflictDoNothing().run();

    const sections = CATCH_UP_SECTIONS.overdue(createAgendaQuery(docket, { limit: 0 }), tx.today);
    const mode = chooseCatchUpMode(lastSeenAt, mergeSections(sections, 0).count, tx.now);
    return { seenAt: tx.now, tidied: tidyPastItems(docket, mode === "return") };
  },
};

/**
 * Advances lapsed repeats, clears planned days that have passed and, after an absence, archives past appointments.
 * Deadlines, repeats that carry over and tasks owed to somebody are left for the owner to decide.
 */
function tidyPastItems(tx: WriteContext, isReturn: boolean) {
  const scope = createAgendaQuery(tx, { limit: 0 });
  const putBack = listUndoneTidyKeys(tx);
  const isFree = (id: string, field: string, value: unknown) =>
    !putBack.has(`${id} ${field} ${String(value)}`);

  const passed = isReturn
    ? listPastAppointments(tx, scope.focus, tx.today).filter(({ id }) => isFree(id, "state", "planned"))
    : [];
  const behind = listLapsedRepeats(scope, tx.today).filter(
    ({ id, status }) => isFree(id, "dueOn", taskRows.get(tx.db, id).dueOn) && isFree(id, "status", status),
  );
  const plannedEarlier = and(CARD_INDEX_CONDITIONS.taskPlanned, lt(tasks.plannedOn, tx.today));
  const unplanned = selectAll(tx.db, tasks, plannedEarlier, tasks.plannedOn, tasks.number).filter(
    ({ id, plannedOn }) => isFree(id, "plannedOn", plannedOn) && !behind.some((task) => task.id === id),
  );
  const count = passed.length + behind.length + unplanned.length;
  if (count === 0) return null;

  const title = isReturn ? "Tidied up for your return" : "Tidied up the days behind";
  return runInBatch(tx, { kind: "tidy", title }, (batch) => {
    for (const appointment of passed) {
      changeAppointment(batch, appointment, { state: "unconfirmed" });
      addBatchStep(batch, `Archived “${appointment.title}” as unconfirmed`, "Its day has passed");
    }
    for (const current of behind) {
      const { id, dueOn: next, plannedOn } = current;
      const task = taskRows.get(tx.db, id);
      if (next < tx.today) {
        const reason = "Its last occurrence lapsed";
        changeTask(batch, task, enterStatusPatch("cancelled"), { type: "task.moved", reason });
        addBatchStep(batch, `Ended “${task.title}”`, reason, { ref: formatTaskRef(task) });
        continue;
      }
      const patch = {
        ...taskPatchForOccurrence(current, tx.settings.timeZone),
        plannedOn: plannedOn && plannedOn >= tx.today ? plannedOn : null,
      };
      changeTask(batch, task, patch, { type: "task.edited", reason: "Its occurrence lapsed" });
      const did = `Moved “${task.title}” on to ${formatFullDate(next)}`;
      addBatchStep(batch, did, "It lapses when it is missed", { ref: formatTaskRef(task) });
    }
    for (const task of unplanned) {
      changeTask(batch, task, { plannedOn: null }, { type: "task.edited", reason: "Its planned day passed" });
      const why = task.dueOn ? "Its deadline stays" : "It is among the unplanned";
      addBatchStep(batch, `Took “${task.title}” off its planned day`, why, { ref: formatTaskRef(task) });
    }
    return { batchId: batch.correlationId, count };
  });
}

/** Returns a key for each automatic tidying change that the owner has undone, so that the change is not made again. */
function listUndoneTidyKeys({ db }: ReadContext): Set<string> {
  const undone = and(
    eq(batches.kind, "tidy"),
    isNotNull(batches.undoneAt),
    eq(events.correlationId, batches.id),
  );
  const rows = db.select({ event: events }).from(batches).crossJoin(events).where(undone).all();
  const keys = rows.flatMap(({ event }) => {
    const { before = {}, data } = parseEventPayload(event);
    const id = typeof data?.appointmentId === "string" ? data.appointmentId : event.stream;
    return Object.entries(before).map(
      ([field, value]) => `${id} ${field} ${typeof value === "string" ? value : ""}`,
    );
  });
  return new Set(keys);
}
