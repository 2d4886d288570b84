import { addMonths, formatFullDate } from "../agenda/days";
import {
  anchorToMonthDay,
  checkRepeatPattern,
  nextRepeatDueDate,
  firstDayMatchingRepeat,
  isMonthlyOrYearly,
  occurrenceOnOrAfter,
  occurrenceOnOrBefore,
} from "../agenda/repeat";
import { type Day, isDay, laterTime, startOfDay } from "../agenda/time";
import { accept, type Decision, refuse, refuseField } from "../decision";
import { pick } from "../values";
import { formatTaskRef } from "./card";
import { isTodo } from "./policy";
import {
  enterStatusPatch,
  isDoneStatus,
  isOpenStatus,
  type TaskStatus,
  type Task,
  type TaskPatch,
} from "./task";

type DueDateAndRepeat = Pick<Task, "dueOn" | "repeat">;

/** The statuses in which a repeating task's missed occurrence can lapse: those in which nobody has started it. */
export const LAPSABLE_STATUSES: readonly TaskStatus[] = ["draft", "ready"];

/**
 * Decides a task's due date and repeat after an edit. A repeating task always has a due date. Changing that date also
 * changes the repeat's day of the month, unless the new date already fits it.
 */
export function decideDueDateAndRepeat(
  present: DueDateAndRepeat | undefined,
  asked: Partial<DueDateAndRepeat>,
  today: Day,
): Decision<Partial<DueDateAndRepeat>> {
  const { repeat = present?.repeat, dueOn = present?.dueOn } = asked;
  if (!repeat || (asked.repeat === undefined && asked.dueOn === undefined))
    return accept(pick(asked, ["repeat"]));
  if (asked.dueOn === null && asked.repeat === undefined)
    return refuseField(
      "dueOn",
      "A repeating task is always due on some day.",
      "Give another day, or end the repeat as well.",
    );
  const checked = checkRepeatPattern(repeat);
  if (!checked.ok) return checked;

  const { monthDay, ...unanchored } = checked.value;
  const isKept = asked.dueOn === undefined && !asked.repeat;
  const first =
    asked.dueOn ?? (isKept && dueOn ? dueOn : firstDayMatchingRepeat(checked.value, dueOn ?? today));
  if (repeat.from === "completion") return accept({ repeat: unanchored, dueOn: first });
  const anchor = monthDay ?? present?.repeat?.monthDay;
  const keepsAnchor = asked.repeat?.monthDay !== undefined || addMonths(first, 0, anchor) === first;
  return accept({
    repeat: anchorToMonthDay(
      keepsAnchor && isMonthlyOrYearly(unanchored) ? { ...unanchored, monthDay: anchor } : unanchored,
      first,
    ),
    dueOn: first,
  });
}

/** Returns a task's due date as of today, skipping any missed occurrences of a repeat that have lapsed. */
export function currentDueDate(
  { repeat, dueOn, status }: DueDateAndRepeat & Pick<Task, "status">,
  today: Day,
): Day | null {
  return dueOn !== null && repeat?.missed === "lapse" && LAPSABLE_STATUSES.includes(status)
    ? occurrenceOnOrAfter(repeat, dueOn, today)
    : dueOn;
}

/**
 * Refuses to complete or skip a repeating task if the caller names an occurrence that is no longer current. This stops
 * a repeated request from affecting the next occurrence.
 */
export function checkOccurrenceIsCurrent(task: Task, named: Day | undefined, today: Day): Decision {
  const due = currentDueDate(task, today);
  if (named === undefined || named === task.dueOn || named === due) return accept();
  const now = due === null ? "has no deadline now" : `is now due on ${formatFullDate(due)}`;
  return refuse(
    "version_conflict",
    `${formatTaskRef(task)} ${now}. What was due on ${formatFullDate(named)} has been done, skipped or moved.`,
    "Nothing was changed. Look at it again.",
    { facts: { occurrence: due } },
  );
}

/**
 * Returns the due date of the occurrence that is completed on `doneOn`. For a lapsing repeat, that is the latest
 * occurrence on or before that day.
 */
export function occurrenceCompletedOn({ repeat, dueOn }: DueDateAndRepeat, doneOn: Day): Day | null {
  return dueOn !== null && repeat?.missed === "lapse" ? occurrenceOnOrBefore(repeat, dueOn, doneOn) : dueOn;
}

/** Moves a repeating task's start time along with its due date, if the repeat set it. A start set by hand is kept. */
export function moveStartWithDueDate(task: Task, dueOn: Day | null | undefined, timeZone: string): TaskPatch {
  const isFromRepeat =
    task.repeat &&
    task.dueOn &&
    dueOn &&
    task.notBefore &&
    task.notBefore === startOfDay(timeZone, task.dueOn);
  return isFromRepeat ? { notBefore: startOfDay(timeZone, dueOn) } : {};
}

/** Returns the changes that move a repeating task to another occurrence. An agent cannot claim it before that day. */
export function taskPatchForOccurrence(task: Task, dueOn: Day, timeZone: string): TaskPatch {
  return {
    dueOn,
    plannedOn: null,
    ...(task.executionMode !== "human_only" && { notBefore: startOfDay(timeZone, dueOn) }),
  };
}

/** Moves a repeating task to its next occurrence. `doneOn` is the day it was completed, or null if it was skipped. */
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
      `${formatTaskRef(task)} does not repeat.`,
      "Give it another day, or cancel it.",
    );
  const current = currentDueDate(task, today) ?? dueOn;
  // If a repeat that counts from completion is skipped early, the next occurrence is counted from its due date.
  const next = doneOn
    ? nextRepeatDueDate(repeat, dueOn, doneOn)
    : nextRepeatDueDate(repeat, current, laterTime(current, today));
  if (!isDay(next))
    return refuseField("repeat", "Its next occurrence would fall after the year 9999.", "End the repeat.");
  return accept({
    ...enterStatusPatch(task.status === "draft" && !isTodo(task) ? "draft" : "ready"),
    ...taskPatchForOccurrence(
      task,
      repeat.missed === "lapse" ? occurrenceOnOrAfter(repeat, next, today) : next,
      timeZone,
    ),
    lastDoneOn: doneOn ?? task.lastDoneOn,
    pastRuns: task.fence,
  });
}

/**
 * Whether a task no longer blocks those that depend on it. A repeating task never stays done, so one completed
 * occurrence is enough.
 */
export function satisfiesDependency({ status, lastDoneOn }: Pick<Task, "status" | "lastDoneOn">): boolean {
  return isDoneStatus(status) || lastDoneOn !== null;
}

export function canSkipOccurrence(
  task: Pick<Task, "repeat" | "status" | "executionMode" | "reviewGate">,
): boolean {
  return (
    task.repeat !== null &&
    (isTodo(task) ? isOpenStatus(task.status) : LAPSABLE_STATUSES.includes(task.status))
  );
}
