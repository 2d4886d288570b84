import { and, eq, isNotNull, lt } from "drizzle-orm";
import { absences, batches, events, tasks, WHERE } from "@/db/schema";
import type { Output } from "@/lib/contracts/operations";
import { absenceUntil, catchUpMode } from "@/lib/domain/agenda/catch-up";
import { spellDay, weekOf } from "@/lib/domain/agenda/days";
import { dayIn } from "@/lib/domain/agenda/time";
import { SYSTEM } from "@/lib/domain/authority/actor";
import { taskRef } from "@/lib/domain/work/card";
import { atOccurrence } from "@/lib/domain/work/occurrence";
import { lapsed } from "../agenda/dated-cards";
import { joined, scopeOf } from "../agenda/section";
import { freezeWeek } from "../agenda/week";
import { changeAppointment } from "../appointments/change";
import { passedIn } from "../appointments/occurrences";
import { changeTask } from "../cards/change";
import { actingAs, type Command, type Reading, type Writing } from "../context";
import { payloadOf } from "../history/record";
import { did, inBatch } from "../intake/batch";
import { participantRows, taskRows } from "../tables";
import { GROUPS } from "./groups";

type Event = typeof events.$inferSelect;

/** Looking is not history, so by itself this writes no event. Only the owner's look sets anything off. */
export const markSeen: Command<"markSeen"> = {
  run(tx) {
    const { lastSeenAt } = participantRows.get(tx.db, tx.actor.id);
    participantRows.update(tx.db, tx.actor.id, { lastSeenAt: tx.now });
    if (tx.actor.role !== "owner") return { seenAt: tx.now, tidied: null };

    // As Docket, so that none of it is taken for the owner's own decision.
    const docket = actingAs(tx, SYSTEM);
    const visited = lastSeenAt && weekOf(dayIn(tx.settings.timeZone, lastSeenAt));
    if (visited && visited < weekOf(tx.today)) freezeWeek(docket, visited);
    const absence = absenceUntil(lastSeenAt, tx.now);
    if (absence) tx.db.insert(absences).values(absence).onConflictDoNothing().run();

    const overdue = joined(GROUPS.overdue(scopeOf(docket, { limit: 0 }), tx.today), 0).count;
    return { seenAt: tx.now, tidied: tidy(docket, catchUpMode(lastSeenAt, overdue, tx.now) === "return") };
  },
};

/** Deadlines, carrying repeats and what is owed are left for the owner to decide. */
function tidy(tx: Writing, isReturn: boolean): Output<"markSeen">["tidied"] {
  const scope = scopeOf(tx, { limit: 0 });
  const putBack = undoneTidying(tx);
  const isFree = (id: string, field: string, value: unknown) =>
    !putBack.has(`${id} ${field} ${String(value)}`);

  const passed = isReturn
    ? passedIn(tx, scope.focus, tx.today).filter(({ id }) => isFree(id, "state", "planned"))
    : [];
  const behind = lapsed(scope, tx.today).filter(({ id }) =>
    isFree(id, "dueOn", taskRows.get(tx.db, id).dueOn),
  );
  const unplanned = tx.db
    .select()
    .from(tasks)
    .where(and(WHERE.taskPlanned, lt(tasks.plannedOn, tx.today)))
    .all()
    .filter(
      ({ id, plannedOn }) => isFree(id, "plannedOn", plannedOn) && !behind.some((task) => task.id === id),
    );
  const count = passed.length + behind.length + unplanned.length;
  if (count === 0) return null;

  return inBatch(
    tx,
    { kind: "tidy", title: isReturn ? "Tidied up for your return" : "Tidied up the days behind" },
    (batch) => {
      for (const appointment of passed) {
        changeAppointment(batch, appointment, { state: "unconfirmed" });
        did(batch, `Archived “${appointment.title}” as unconfirmed`, "Its day has passed");
      }
      for (const { id, dueOn, plannedOn } of behind) {
        const [task, next] = [taskRows.get(tx.db, id), dueOn ?? tx.today];
        const patch = {
          ...atOccurrence(task, next, tx.settings.timeZone),
          plannedOn: plannedOn && plannedOn >= tx.today ? plannedOn : null,
        };
        changeTask(batch, task, patch, { type: "task.edited", reason: "Its occurrence lapsed" });
        did(batch, `Moved “${task.title}” on to ${spellDay(next)}`, "It lapses when it is missed", {
          ref: taskRef(task),
        });
      }
      for (const task of unplanned) {
        changeTask(
          batch,
          task,
          { plannedOn: null },
          { type: "task.edited", reason: "Its planned day passed" },
        );
        did(
          batch,
          `Took “${task.title}” off its planned day`,
          task.dueOn ? "Its deadline stays" : "It is among the unplanned",
          { ref: taskRef(task) },
        );
      }
      return { batchId: batch.correlationId, count };
    },
  );
}

/** What the owner has put back is not tidied again. */
function undoneTidying({ db }: Reading): Set<string> {
  const undone = and(
    eq(batches.kind, "tidy"),
    isNotNull(batches.undoneAt),
    eq(events.correlationId, batches.id),
  );
  const keysIn = (event: Event) => {
    const { before = {}, data } = payloadOf(event);
    return Object.entries(before).map(
      ([field, value]) =>
        `${typeof data?.appointmentId === "string" ? data.appointmentId : event.stream} ${field} ${String(value)}`,
    );
  };
  return new Set(
    db
      .select({ event: events })
      .from(batches)
      .crossJoin(events)
      .where(undone)
      .all()
      .flatMap(({ event }) => keysIn(event)),
  );
}
