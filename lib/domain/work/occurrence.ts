import { addMonths, daysBetween, formatFullDate } from "../agenda/days";
import {
  anchorToMonthDay,
  checkRepeatPattern,
  nextOccurrenceAfter,
  firstDayMatchingRepeat,
  isMonthlyOrYearly,
  occurrenceOnOrBefore,
  owesEachOccurrence,
} from "../agenda/repeat";
import { addDays, type Day, isDay, laterTime, startOfDay } from "../agenda/time";
import { accept, type Decision, refuse, refuseField } from "../decision";
import { pick } from "../values";
import { formatTaskRef } from "./card";
import { isTodo } from "./policy";
import {
  isPastEnd,
  isRepeating,
  nextOccurrence,
  type Occurrence,
  occurrencePatch,
  scheduledDay,
  withoutOwnChanges,
} from "./series";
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
 * Decides a series' due date and repeat after an edit. A repeating task always has a due date. Changing that date also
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
  if (isPastEnd(repeat, first))
    return refuseField("repeat.until", "The repeat would end before its first day.", "Give it a later end.");
  if (repeat.from === "completion" || unanchored.positions || unanchored.monthDays)
    return accept({ repeat: unanchored, dueOn: first });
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

/** Returns a repeating task as of today, past any occurrences that have lapsed. One whose last has lapsed stays there. */
export function currentOccurrence(task: Occurrence, today: Day): Occurrence {
  const { repeat, dueOn, status, exceptions } = task;
  if (dueOn >= today || repeat.missed !== "lapse" || !LAPSABLE_STATUSES.includes(status)) return task;
  const next = nextOccurrence(task, today);
  if (!next) return task;
  const missedOn = occurrenceOnOrBefore(repeat, scheduledDay(task), addDays(today, -1));
  const isOpenToTick =
    missedOn < scheduledDay(next) && !exceptions?.some(({ on, skipped }) => skipped && on === missedOn);
  return { ...next, missedOn: isOpenToTick ? missedOn : null };
}

export function currentDueDate(task: Task, today: Day): Day | null {
  return isRepeating(task) ? currentOccurrence(task, today).dueOn : task.dueOn;
}

/**
 * Whether something that is done on `day` is for the occurrence that lapsed. It is for the current one only from that
 * one's day on, or if it names that one when it is upcoming and the nearer of the two.
 */
export function isAboutMissedOccurrence(current: Occurrence, day: Day, named: Day | undefined): boolean {
  const { missedOn, dueOn, leadDays } = current;
  if (missedOn === null) return false;
  if (named === missedOn) return true;
  const early = daysBetween(day, dueOn);
  return early > 0 && !(named && early <= leadDays && early < daysBetween(missedOn, day));
}

/**
 * Refuses to complete or skip a repeating task if the caller names an occurrence that is no longer current. This stops
 * a repeated request from affecting the next occurrence.
 */
export function checkOccurrenceIsCurrent(task: Task, named: Day | undefined, today: Day): Decision {
  const due = currentDueDate(task, today);
  const current = isRepeating(task) ? currentOccurrence(task, today) : undefined;
  const names = [task.dueOn, due, current?.series?.dueOn, current?.missedOn];
  if (named === undefined || names.includes(named)) return accept();
  const now = due === null ? "has no deadline now" : `is now due on ${formatFullDate(due)}`;
  return refuse(
    "version_conflict",
    `${formatTaskRef(task)} ${now}. What was due on ${formatFullDate(named)} has been done, skipped or moved.`,
    "Nothing was changed. Look at it again.",
    { facts: { occurrence: due } },
  );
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
export function taskPatchForOccurrence(next: Occurrence, timeZone: string): TaskPatch {
  return {
    ...occurrencePatch(next),
    plannedOn: null,
    ...(next.executionMode !== "human_only" && { notBefore: startOfDay(timeZone, next.dueOn) }),
  };
}

export interface OccurrenceEnding {
  /** The day on which it was completed, or null if it was skipped. */
  doneOn: Day | null;
  /** The occurrence that the request named. */
  named?: Day | undefined;
  /** True if all later occurrences are skipped too. */
  endsRepeat?: boolean;
}

/** Decides which occurrence is completed or skipped, and moves the task to its next. After the last, the task ends. */
export function decideNextOccurrence(
  task: Task,
  { doneOn, named, endsRepeat }: OccurrenceEnding,
  today: Day,
  timeZone: string,
): Decision<{ occurrence: Day; patch: TaskPatch }> {
  if (!isRepeating(task))
    return refuse(
      "illegal_transition",
      `${formatTaskRef(task)} does not repeat.`,
      "Give it another day, or cancel it.",
    );
  const current = currentOccurrence(task, today);
  const { missedOn, repeat, dueOn } = current;
  const isLate =
    missedOn !== null && (doneOn ? isAboutMissedOccurrence(current, doneOn, named) : named === missedOn);
  const occurrence = isLate ? missedOn : dueOn;
  const lastDoneOn = doneOn ? laterTime(doneOn, task.lastDoneOn ?? doneOn) : task.lastDoneOn;
  const staysPut = isLate && !(doneOn && repeat.from === "completion");
  const following = staysPut ? { ...current, missedOn: null } : occurrenceAfterEnding(current, doneOn, today);
  if (!following && !repeat.until && !isDay(nextOccurrenceAfter(repeat, dueOn)))
    return refuseField("repeat", "Its next occurrence would fall after the year 9999.", "End the repeat.");
  if (!following || endsRepeat) {
    const ended = doneOn
      ? { ...enterStatusPatch("closed"), completedOn: doneOn }
      : enterStatusPatch("cancelled");
    return accept({ occurrence, patch: { ...(task.status !== "accepted" && ended), lastDoneOn } });
  }
  const patch = {
    ...enterStatusPatch(task.status === "draft" && !isTodo(task) ? "draft" : "ready"),
    ...taskPatchForOccurrence(following, timeZone),
    ...(staysPut && { plannedOn: task.plannedOn && task.plannedOn > today ? task.plannedOn : null }),
    lastDoneOn,
    pastRuns: task.fence,
  };
  return accept({ occurrence, patch });
}

function occurrenceAfterEnding(current: Occurrence, doneOn: Day | null, today: Day): Occurrence | undefined {
  const { repeat, dueOn } = current;
  if (repeat.from === "completion") {
    // If it is skipped early, the next occurrence is counted from its due date.
    const day = nextOccurrenceAfter(repeat, doneOn ?? laterTime(dueOn, today));
    const next = { ...withoutOwnChanges(current), dueOn: day, missedOn: null };
    return isPastEnd(repeat, day) ? undefined : { ...currentOccurrence(next, today), missedOn: null };
  }
  if (owesEachOccurrence(repeat)) return nextOccurrence(current);
  // A tick covers every occurrence up to its day. A skip covers the missed ones, and leaves today's to be done.
  const from = doneOn ? addDays(doneOn, 1) : laterTime(addDays(dueOn, 1), today);
  return nextOccurrence(current, repeat.missed === "lapse" ? laterTime(from, today) : from);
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
