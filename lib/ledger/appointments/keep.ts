import { LIMITS } from "@/lib/contracts/limits";
import { lastDayOf } from "@/lib/domain/agenda/schedule";
import { addDays, dayOfTime } from "@/lib/domain/agenda/time";
import type { Item } from "@/lib/domain/routing/item";
import { readAddresses } from "@/lib/domain/routing/planner/addresses";
import { clip } from "@/lib/domain/text";
import { changesTo, keysOf, pick } from "@/lib/domain/values";
import { taskRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { isTodo } from "@/lib/domain/work/policy";
import { enter, isOpen, type Task } from "@/lib/domain/work/task";
import { occurrencesOf } from "@/lib/intake/recurrence";
import { changeTask } from "../cards/change";
import { wasSetByHand } from "../history/by-hand";
import { type Batch, did } from "../intake/batch";
import { appointmentFor, type Message } from "../intake/messages";
import { taskRows } from "../tables";
import { addTask } from "../tasks/create-task";
import { changeAppointment, insertAppointment } from "./change";
import { LOOK_AHEAD_DAYS } from "./occurrences";

type Made = Pick<Task, "domain" | "sensitivity" | "noteRefs" | "sourceRefs">;

/** Makes or updates a calendar item's appointment, and gives the id of its preparation task if it has one. */
export function keepAppointment(
  batch: Batch,
  message: Message,
  item: Item,
  card: Case | undefined,
  made: Made,
): string[] {
  const { event } = item;
  if (!event) return [];
  const { timeZone, ownAddresses } = batch.settings;
  const known = appointmentFor(batch, event);
  const everybody = [item.from, ...(item.to ?? [])].flatMap((address) => readAddresses(address ?? ""));
  const others = everybody.filter(({ email = "" }) => !ownAddresses.includes(email));
  const fields = {
    ...pick(message, ["title", "domain", "sensitivity"]),
    state: event.cancelled ? ("cancelled" as const) : ("planned" as const),
    caseId: card?.id ?? known?.caseId ?? null,
    lastOn: event.recurrence ? null : lastDayOf(event, timeZone),
    messageId: message.id,
    people: [...new Map(others.map(({ name, email }) => [email ?? name, name ?? email ?? ""])).values()],
    place: event.place ?? null,
    schedule: null,
    event,
  };
  const words = event.cancelled ? "Cancelled" : known ? "Updated" : "Made";
  did(batch, `${words} the appointment “${fields.title}”`, undefined);

  // Without the owner's addresses, an organiser alone is taken to be the owner.
  const hasOthers = fields.people.length > (ownAddresses.length === 0 && item.from ? 1 : 0);
  const isPartOfSeries =
    event.recurrenceId !== undefined &&
    appointmentFor(batch, { ...event, recurrenceId: undefined }) !== undefined;
  const [next] = event.cancelled
    ? []
    : occurrencesOf(
        event,
        batch.today,
        event.recurrence ? addDays(batch.today, LOOK_AHEAD_DAYS) : (fields.lastOn ?? batch.today),
        timeZone,
      );
  const wanted = next && {
    title: clip(`Prepare for ${fields.title}`, LIMITS.title),
    dueOn: dayOfTime(timeZone, next.start),
  };

  let preparationId = known?.preparationId ?? null;
  if (preparationId) followEvent(batch, taskRows.get(batch.db, preparationId), event.cancelled, wanted);
  else if (wanted && hasOthers && !isPartOfSeries) {
    const task = addTask(batch, { ...made, ...wanted, caseId: card?.id });
    did(batch, `Added the to-do “${task.title}”, due ${wanted.dueOn}`, "Others will be there", {
      ref: taskRef(task),
    });
    preparationId = task.id;
  }

  if (known) changeAppointment(batch, known, { ...fields, preparationId });
  else insertAppointment(batch, { ...fields, kind: "appointment", exported: false, preparationId });
  return preparationId ? [preparationId] : [];
}

function followEvent(
  batch: Batch,
  task: Task,
  cancelled: boolean,
  wanted: Pick<Task, "title" | "dueOn"> | undefined,
): void {
  const ref = taskRef(task);
  const isByHand = (field: string) => wasSetByHand(batch, task, field);
  if (!isTodo(task)) return;
  if (cancelled && isOpen(task.status) && !isByHand("status")) {
    changeTask(batch, task, enter("cancelled"), { type: "task.moved", reason: "Its event was cancelled" });
    did(batch, `Cancelled “${task.title}”`, "Its event was cancelled", { ref });
  }
  if (!wanted) return;
  const isBack = task.status === "cancelled" && !isByHand("status");
  const open = isBack
    ? changeTask(batch, task, enter("ready"), { type: "task.moved", reason: "Its event is on again" })
    : task;
  const patch = changesTo<Task>(
    open,
    pick(
      wanted,
      keysOf(wanted).filter((field) => !isByHand(field)),
    ),
  );
  if (!isOpen(open.status) || keysOf(patch).length === 0) return;
  changeTask(batch, open, patch, { type: "task.edited", reason: "Its event changed" });
  did(batch, `Brought “${wanted.title}” into line`, "Its event changed", { ref });
}
