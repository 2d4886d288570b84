import { formatFullDate, MIN_DATE } from "../agenda/days";
import { moveRepeatPattern, type TaskRepeat } from "../agenda/repeat";
import { addDays, type Day } from "../agenda/time";
import { accept, type Decision, refuseField } from "../decision";
import { keysOf, pick, pickChangedFields } from "../values";
import {
  checkOccurrenceIsCurrent,
  currentOccurrence,
  decideDueDateAndRepeat,
  isAboutMissedOccurrence,
} from "./occurrence";
import {
  isRepeating,
  nextOccurrence,
  type Occurrence,
  occurrencePatch,
  ownChanges,
  scheduledDay,
  withoutOwnChanges,
  withOwnChanges,
} from "./series";
import {
  OCCURRENCE_FIELDS,
  type OccurrenceFields,
  type OccurrenceScope,
  type RepeatException,
  type Task,
  type TaskPatch,
} from "./task";

export interface OccurrenceEdit extends OccurrenceFields {
  repeat?: TaskRepeat | null;
  occurrence?: Day;
  scope?: OccurrenceScope;
}

/** An occurrence that the task has not reached, and the day by which its exception is kept. */
interface LaterOccurrence {
  on: Day;
  occurrence: Occurrence;
}

const SERIES_FIELDS = [...OCCURRENCE_FIELDS, "repeat"] as const;
const ONE_OCCURRENCE_KEYS: string[] = [...OCCURRENCE_FIELDS, "occurrence", "scope"];
const MAX_EXCEPTIONS = 200;

/** Decides a task's repeat, and the fields in which its occurrences can differ. `present` is undefined for a new task. */
export function decideOccurrenceEdit(
  present: Task | undefined,
  asked: OccurrenceEdit,
  today: Day,
): Decision<TaskPatch> {
  const later = present && findLaterOccurrence(present, asked.occurrence, today);
  if (later) return editLaterOccurrence(present, later, asked, today);
  const named = present ? checkOccurrenceIsCurrent(present, asked.occurrence, today) : accept();
  if (!named.ok) return named;
  if (present && isRepeating(present) && asked.repeat !== null)
    return editCurrentOccurrence(present, asked, today);
  const fields = decideSeriesFields(present, asked, today);
  return fields.ok && asked.repeat === null
    ? accept({ ...fields.value, series: null, exceptions: null, missedOn: null })
    : fields;
}

/** Returns the later occurrence that a request names, if it names one. */
export function findLaterOccurrence(
  task: Task,
  named: Day | undefined,
  today: Day,
): LaterOccurrence | undefined {
  if (!named || !isRepeating(task) || task.repeat.from === "completion") return undefined;
  if (checkOccurrenceIsCurrent(task, named, today).ok) return undefined;
  const current = currentOccurrence(task, today);
  const moved = current.exceptions?.find(
    ({ on, only, onward }) => [on, onward?.dueOn].includes(named) && (only?.dueOn ?? onward?.dueOn),
  );
  const on = moved?.on ?? named;
  // Look at the series as it would be if neither this occurrence nor an earlier one had been changed on its own.
  const exceptions = current.exceptions?.map((one) => ({ ...one, only: undefined })) ?? null;
  const day = moved?.onward?.dueOn ?? on;
  const occurrence = nextOccurrence({ ...current, exceptions }, day);
  return occurrence?.dueOn === day ? { on, occurrence } : undefined;
}

/** Skips an occurrence that the task has not reached or, with the scope "later", ends the repeat before it. */
export function skipLaterOccurrence(
  task: Task,
  { on }: LaterOccurrence,
  scope: OccurrenceScope | undefined,
): Decision<TaskPatch> {
  if (scope !== "later") return withException(task, { ...exceptionOn(task, on), skipped: true });
  const end = (repeat: TaskRepeat) => ({ ...repeat, until: addDays(on, -1) });
  const exceptions = (task.exceptions ?? [])
    .filter((one) => one.on < on)
    .map((one) =>
      one.onward?.repeat ? { ...one, onward: { ...one.onward, repeat: end(one.onward.repeat) } } : one,
    );
  return accept({
    repeat: task.repeat && end(task.repeat),
    exceptions: exceptions.length > 0 ? exceptions : null,
  });
}

function editCurrentOccurrence(task: Occurrence, asked: OccurrenceEdit, today: Day): Decision<TaskPatch> {
  const { scope, dueOn, repeat } = asked;
  const allowed = scope === "this" ? checkOnlyFields(asked, [...ONE_OCCURRENCE_KEYS, "plannedOn"]) : accept();
  if (!allowed.ok) return allowed;
  const current = (scope ?? dueOn) ? occurrenceToEdit(task, asked, today) : task;
  const isPostponed = scope === undefined && dueOn !== undefined && repeat === undefined;
  const only = pick(
    asked,
    scope === "this" ? OCCURRENCE_FIELDS : isPostponed ? (["dueOn", "dueAt"] as const) : [],
  );
  // A repeat that counts from completion has no fixed days to return to.
  if (only.dueOn === null || task.repeat.from === "completion") delete only.dueOn;

  const plain = withoutOwnChanges(current);
  const forSeries = decideSeriesFields(plain, omit(asked, only), today);
  if (!forSeries.ok) return forSeries;
  const series = {
    ...plain,
    ...forSeries.value,
    exceptions: withoutOnward(plain.exceptions, forSeries.value),
  };
  const kept = omit(ownChanges(current), {
    ...omit(asked, only),
    ...pickChangedFields<Task>(plain, forSeries.value),
  });
  const edited = isRepeating(series) ? occurrencePatch(withOwnChanges(series, { ...kept, ...only })) : {};
  return accept(
    pickChangedFields<Task>(task, { ...edited, ...(dueOn && dueOn !== task.dueOn && { missedOn: null }) }),
  );
}

/** Giving a new day to a repeat that has just lapsed postpones the missed occurrence, and leaves the next alone. */
function occurrenceToEdit(
  task: Occurrence,
  { dueOn, occurrence, scope }: OccurrenceEdit,
  today: Day,
): Occurrence {
  const current = currentOccurrence(task, today);
  const { missedOn, series } = current;
  return missedOn &&
    dueOn &&
    !series &&
    scope !== "later" &&
    dueOn < current.dueOn &&
    isAboutMissedOccurrence(current, dueOn, occurrence)
    ? { ...current, dueOn: missedOn }
    : current;
}

function editLaterOccurrence(
  task: Task,
  { on, occurrence }: LaterOccurrence,
  asked: OccurrenceEdit,
  today: Day,
): Decision<TaskPatch> {
  const isOnward = asked.scope === "later" || (asked.scope === undefined && asked.repeat !== undefined);
  const allowed = checkOnlyFields(asked, isOnward ? [...ONE_OCCURRENCE_KEYS, "repeat"] : ONE_OCCURRENCE_KEYS);
  if (!allowed.ok) return allowed;
  if (asked.repeat === null || asked.dueOn === null)
    return refuseField(
      asked.dueOn === null ? "dueOn" : "repeat",
      "A later occurrence keeps its day and its repeat.",
      "Skip it instead.",
    );
  // A task reaches its occurrences in order, so one that was moved before another would not be shown on its day.
  const earliest =
    asked.dueOn && isRepeating(task)
      ? dayOfOccurrenceBefore(currentOccurrence(task, today), occurrence, asked.dueOn)
      : undefined;
  if (earliest)
    return refuseField(
      "dueOn",
      `It cannot come before the occurrence on ${formatFullDate(earliest)}.`,
      "Move that one instead.",
    );

  const { only, onward } = exceptionOn(task, on);
  if (!isOnward)
    return withException(task, {
      on,
      ...(onward && { onward }),
      only: { ...only, ...pick(asked, OCCURRENCE_FIELDS) },
    });
  const fields = decideSeriesFields(occurrence, asked, today);
  if (!fields.ok) return fields;
  const { repeat, ...rest } = fields.value;
  const exceptions = withoutOnward(task.exceptions, rest, on);
  return withException(
    { ...task, exceptions },
    { on, only: omit(only ?? {}, rest), onward: { ...onward, ...rest, ...(repeat && { repeat }) } },
  );
}

/** Returns the day of an occurrence that comes before `later` in the series, but is due after `day`. */
function dayOfOccurrenceBefore(current: Occurrence, later: Occurrence, day: Day): Day | undefined {
  const passed = current.dueOn > day ? current : nextOccurrence(current, addDays(day, 1));
  return passed && scheduledDay(passed) < later.dueOn ? passed.dueOn : undefined;
}

/** Decides the fields of a task that does not repeat, or of a whole series. */
function decideSeriesFields(
  present: Task | undefined,
  asked: OccurrenceEdit,
  today: Day,
): Decision<OccurrenceFields & Pick<TaskPatch, "repeat">> {
  const moved =
    present && isRepeating(present) && asked.dueOn && asked.repeat === undefined
      ? { ...present, repeat: moveRepeatPattern(present.repeat, present.dueOn, asked.dueOn) }
      : present;
  const dates = decideDueDateAndRepeat(moved, pick(asked, ["dueOn", "repeat"]), today);
  if (!dates.ok) return dates;
  const fields = { ...pick(asked, SERIES_FIELDS), ...dates.value };
  const { dueOn = present?.dueOn } = fields;
  if (dueOn) return accept(fields);
  if (asked.dueAt) return refuseField("dueAt", "A time of day needs a day.", "Give it a deadline as well.");
  return accept({ ...fields, ...(present?.dueAt && { dueAt: null }) });
}

function checkOnlyFields(asked: OccurrenceEdit, allowed: string[]): Decision {
  const other = keysOf(pick(asked, keysOf(asked))).find((key) => !allowed.includes(key));
  return other
    ? refuseField(other, "It is the same for every occurrence.", "Change it for the whole series.")
    : accept();
}

function exceptionOn({ exceptions }: Task, on: Day): RepeatException {
  return exceptions?.find((one) => one.on === on) ?? { on };
}

function withException({ exceptions }: Task, changed: RepeatException): Decision<TaskPatch> {
  const others = exceptions?.filter(({ on }) => on !== changed.on) ?? [];
  if (others.length >= MAX_EXCEPTIONS)
    return refuseField(
      "occurrence",
      `At most ${MAX_EXCEPTIONS} later occurrences can be changed.`,
      "Change the series instead.",
    );
  return accept({ exceptions: [...others, changed].sort((a, b) => a.on.localeCompare(b.on)) });
}

/** A change to all later occurrences replaces the changes to the same fields that were to begin after it. */
function withoutOnward(exceptions: Task["exceptions"], changed: object, after: Day = MIN_DATE) {
  return (
    exceptions?.map((one) =>
      one.onward && one.on > after ? { ...one, onward: omit(one.onward, changed) } : one,
    ) ?? null
  );
}

/** Leaves out the fields to which `others` gives a value. */
function omit<T extends object>(value: T, others: object): Partial<T> {
  const given = Object.entries(others).flatMap(([key, other]) => (other === undefined ? [] : key));
  return pick<Partial<T>, keyof T>(
    value,
    keysOf(value).filter((key) => !given.includes(key)),
  );
}
