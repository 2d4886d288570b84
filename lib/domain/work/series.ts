import { MIN_DATE } from "../agenda/days";
import { occurrenceOnOrAfter, type TaskRepeat, owesEachOccurrence } from "../agenda/repeat";
import { addDays, type Day, earlierTime, isDay, laterTime } from "../agenda/time";
import { keysOf, pick, pickChangedFields } from "../values";
import { OCCURRENCE_FIELDS, type OccurrenceFields, type Task, type TaskPatch } from "./task";

// Walks through a repeating task's occurrences. Each is given as the task that it would be on reaching that occurrence.

export type Occurrence = Task & { repeat: TaskRepeat; dueOn: Day };

export function isRepeating(task: Task): task is Occurrence {
  return task.repeat !== null && task.dueOn !== null;
}

/** The day that the repeat gives an occurrence. It names the occurrence, wherever that is moved. */
export function scheduledDay({ series, dueOn }: Occurrence): Day {
  return series?.dueOn ?? dueOn;
}

export function withoutOwnChanges(occurrence: Occurrence): Occurrence {
  return { ...occurrence, ...occurrence.series, series: null };
}

export function ownChanges(occurrence: Occurrence): OccurrenceFields {
  return pickChangedFields<OccurrenceFields>(
    withoutOwnChanges(occurrence),
    pick(occurrence, OCCURRENCE_FIELDS),
  );
}

/** Changes an occurrence that so far follows its series, and remembers the series' values. */
export function withOwnChanges(plain: Occurrence, asked: OccurrenceFields = {}): Occurrence {
  const changes = pickChangedFields<OccurrenceFields>(plain, asked);
  if (keysOf(changes).length === 0) return plain;
  const series = { ...pick(plain, keysOf(changes)), dueOn: plain.dueOn };
  return { ...plain, ...changes, dueOn: changes.dueOn ?? plain.dueOn, series };
}

/** The fields to store so that a task stands at this occurrence. */
export function occurrencePatch(occurrence: Occurrence): TaskPatch {
  return pick(occurrence, [...OCCURRENCE_FIELDS, "repeat", "series", "exceptions", "missedOn"]);
}

export function isPastEnd({ until }: TaskRepeat, day: Day): boolean {
  return !isDay(day) || (until !== undefined && day > until);
}

/** Returns the first later occurrence that is due on or after `from`, unless the repeat ends before that. */
export function nextOccurrence(current: Occurrence, from: Day = MIN_DATE): Occurrence | undefined {
  let plain: Occurrence = { ...withoutOwnChanges(current), missedOn: null };
  for (;;) {
    const { repeat, dueOn } = plain;
    const ahead = plain.exceptions?.filter(({ on }) => on > dueOn) ?? [];
    // Stop at each exception on the way, because it may change the series or move an occurrence into range.
    const stop = laterTime(earlierTime(from, ahead[0]?.on ?? from), addDays(dueOn, 1));
    const day = isDay(addDays(dueOn, 1)) ? occurrenceOnOrAfter(repeat, dueOn, stop) : "";
    if (isPastEnd(repeat, day)) return undefined;
    const { skipped, only, onward } = ahead.find(({ on }) => on === day) ?? {};
    const rest = ahead.filter(({ on }) => on > day);
    plain = { ...plain, ...onward, dueOn: onward?.dueOn ?? day, exceptions: rest.length > 0 ? rest : null };
    const occurrence = withOwnChanges(plain, only);
    if (!skipped && occurrence.dueOn >= from) return occurrence;
  }
}

/** Lists the later occurrences that are due in a range. Those of a repeat that counts from completion are not known. */
export function laterOccurrences(current: Occurrence, from: Day, to: Day): Occurrence[] {
  if (current.repeat.from === "completion") return [];
  // Unless each occurrence is owed, one that was postponed stands for those that it has passed.
  const first = owesEachOccurrence(current.repeat) ? from : laterTime(from, addDays(current.dueOn, 1));
  const found: Occurrence[] = [];
  for (
    let next = nextOccurrence(current, first);
    next && earlierTime(next.dueOn, scheduledDay(next)) <= to;
    next = nextOccurrence(next, first)
  )
    if (next.dueOn <= to) found.push(next);
  return found;
}
