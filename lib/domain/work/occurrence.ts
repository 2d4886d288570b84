import { addMonths } from "../agenda/days";
import {
  anchored,
  checkRhythm,
  dueAfter,
  firstFitting,
  isByMonths,
  occurrenceFrom,
  occurrenceUpTo,
} from "../agenda/repeat";
import { type Day, isDay, latest, startOfDay } from "../agenda/time";
import { accept, type Decision, refuse, refuseField } from "../decision";
import { pick } from "../values";
import { taskRef } from "./card";
import { isTodo } from "./policy";
import { enter, isDone, isOpen, type Status, type Task, type TaskPatch } from "./task";

type Dates = Pick<Task, "dueOn" | "repeat">;

/** Only an occurrence that nobody has taken up can lapse. */
export const LAPSING_STATUSES: readonly Status[] = ["draft", "ready"];

/** A repeat always has a current occurrence. Moving that by hand moves the anchor, unless the new day fits it. */
export function decideDates(
  present: Dates | undefined,
  asked: Partial<Dates>,
  today: Day,
): Decision<Partial<Dates>> {
  const { repeat = present?.repeat, dueOn = present?.dueOn } = asked;
  if (!repeat || (asked.repeat === undefined && asked.dueOn === undefined))
    return accept(pick(asked, ["repeat"]));
  if (asked.dueOn === null && asked.repeat === undefined)
    return refuseField(
      "dueOn",
      "A repeating task is always due on some day.",
      "Give another day, or end the repeat as well.",
    );
  const checked = checkRhythm(repeat);
  if (!checked.ok) return checked;

  const { monthDay, ...loose } = checked.value;
  const isKept = asked.dueOn === undefined && !asked.repeat;
  const first = asked.dueOn ?? (isKept && dueOn ? dueOn : firstFitting(checked.value, dueOn ?? today));
  if (repeat.from === "completion") return accept({ repeat: loose, dueOn: first });
  const anchor = monthDay ?? present?.repeat?.monthDay;
  const holds = asked.repeat?.monthDay !== undefined || addMonths(first, 0, anchor) === first;
  return accept({
    repeat: anchored(holds && isByMonths(loose) ? { ...loose, monthDay: anchor } : loose, first),
    dueOn: first,
  });
}

/** The day on which it is due, as seen from today. */
export function currentDue({ repeat, dueOn, status }: Dates & Pick<Task, "status">, today: Day): Day | null {
  return dueOn !== null && repeat?.missed === "lapse" && LAPSING_STATUSES.includes(status)
    ? occurrenceFrom(repeat, dueOn, today)
    : dueOn;
}

/** Which occurrence is done on that day: for a lapsing repeat, the last that had come round. */
export function occurrenceDone({ repeat, dueOn }: Dates, doneOn: Day): Day | null {
  return dueOn !== null && repeat?.missed === "lapse" ? occurrenceUpTo(repeat, dueOn, doneOn) : dueOn;
}

/** The start that an occurrence gave a task moves with its day. One that somebody set stays. */
export function startAfterMove(task: Task, dueOn: Day | null | undefined, timeZone: string): TaskPatch {
  const isGiven =
    task.repeat &&
    task.dueOn &&
    dueOn &&
    task.notBefore &&
    task.notBefore === startOfDay(timeZone, task.dueOn);
  return isGiven ? { notBefore: startOfDay(timeZone, dueOn) } : {};
}

/** Its fields at another occurrence. An agent cannot claim that before its day. */
export function atOccurrence(task: Task, dueOn: Day, timeZone: string): TaskPatch {
  return {
    dueOn,
    plannedOn: null,
    ...(task.executionMode !== "human_only" && { notBefore: startOfDay(timeZone, dueOn) }),
  };
}

/** Ends the current occurrence, done on a day or else skipped, and opens the next. */
export function decideNextOccurrence(
  task: Task,
  doneOn: Day | null,
  today: Day,
  timeZone: string,
): Decision<TaskPatch> {
  const { repeat, dueOn } = task;
  if (!repeat || dueOn === null)
    return refuse(
      "illegal_transition",
      `${taskRef(task)} does not repeat.`,
      "Give it another day, or cancel it.",
    );
  const standing = currentDue(task, today) ?? dueOn;
  // Skipped ahead of its day, one that counts from completion counts from that day.
  const next = doneOn ? dueAfter(repeat, dueOn, doneOn) : dueAfter(repeat, standing, latest(standing, today));
  if (!isDay(next))
    return refuseField("repeat", "Its next occurrence would fall after the year 9999.", "End the repeat.");
  return accept({
    ...enter(task.status === "draft" && !isTodo(task) ? "draft" : "ready"),
    ...atOccurrence(task, repeat.missed === "lapse" ? occurrenceFrom(repeat, next, today) : next, timeZone),
    lastDoneOn: doneOn ?? task.lastDoneOn,
    pastRuns: task.fence,
  });
}

/** A repeat never stays done, so its dependants wait for one occurrence. */
export function meetsDependency({ status, lastDoneOn }: Pick<Task, "status" | "lastDoneOn">): boolean {
  return isDone(status) || lastDoneOn !== null;
}

export function isSkippable(task: Pick<Task, "repeat" | "status" | "executionMode" | "reviewGate">): boolean {
  return (
    task.repeat !== null && (isTodo(task) ? isOpen(task.status) : LAPSING_STATUSES.includes(task.status))
  );
}
