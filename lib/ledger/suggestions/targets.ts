import { maySeeCard } from "@/lib/domain/grants/visibility";
import { targetsOfStep } from "@/lib/domain/intake/step-targets";
import type { SuggestedStep } from "@/lib/domain/intake/suggestion";
import type { Note } from "@/lib/domain/notes/note";
import { isInNow } from "@/lib/domain/notes/now";
import { keysOf, pickChangedFields, pick } from "@/lib/domain/values";
import { type Case, ENDED_LANES } from "@/lib/domain/work/case";
import { isOpenStatus, isWaitingOrBlocked, type Task } from "@/lib/domain/work/task";
import type { Appointment } from "../appointments/change";
import { getAppointmentSchedule } from "../appointments/read";
import { isRecurring } from "../appointments/series";
import { findVisibleCardName } from "../cards/find";
import type { ReadContext } from "../context";
import { withFullVisibility } from "../intake/batch";
import { appointmentRows, caseRows, taskRows } from "../tables";
import { isHiddenNote } from "../vault/hidden-links";
import { readNow } from "../vault/now";

/** What a step names, as it stands now and whoever may see it. */
export interface Targets {
  task: Task | undefined;
  appointment: Appointment | undefined;
  /** The case that the step names. A case that is named by its title is not looked up. */
  namedCase: Case | undefined;
  note: Note | undefined;
}

export function readTargets(reader: ReadContext, step: SuggestedStep): Targets {
  const ctx = withFullVisibility(reader);
  const idOf = (name: string | undefined) => findVisibleCardName(ctx, name ?? null)?.id ?? null;
  return {
    task: "todo" in step ? taskRows.find(ctx.db, idOf(step.todo)) : undefined,
    appointment: "appointment" in step ? appointmentRows.find(ctx.db, step.appointment) : undefined,
    namedCase: "case" in step ? caseRows.find(ctx.db, idOf(step.case)) : undefined,
    note: step.kind === "record_fact" && step.note ? ctx.vault?.read(step.note) : undefined,
  };
}

export function maySeeTargets(ctx: ReadContext, step: SuggestedStep, targets: Targets): boolean {
  const { task, appointment, namedCase } = targets;
  const notes = [step, step.opens ?? {}].flatMap((one) => targetsOfStep(one).notes);
  return (
    [task, appointment, namedCase].every((card) => !card || maySeeCard(ctx.actor, card)) &&
    !notes.some((path) => isHiddenNote(ctx, path))
  );
}

/** Whether a step has nothing left to do, because what it is about has ended or is as the step would leave it. */
export function isPointless(ctx: ReadContext, step: SuggestedStep, targets: Targets): boolean {
  const { task, appointment, namedCase, note } = targets;
  if (task && (!isOpenStatus(task.status) || (step.meantOn && step.meantOn !== task.dueOn))) return true;
  if (appointment && appointment.state !== "planned") return true;
  if (namedCase && ENDED_LANES.includes(namedCase.lane)) return true;

  const changesNothing = <T extends object>(present: T, wanted: Partial<T>) =>
    keysOf(pickChangedFields(present, wanted)).length === 0;
  if (step.kind === "end_wait") return !task || !isWaitingOrBlocked(task.status);
  if (step.kind === "change_todo" && task) {
    const present = { ...task, dueOn: task.dueOn ?? task.wait?.chaseOn ?? null };
    return (
      changesNothing<Task>(present, pick(step, ["title", "dueOn", "dueAt", "priority"])) &&
      task.summary.includes(step.details ?? "") &&
      (step.case === undefined || namedCase?.id === task.caseId) &&
      !(step.noDay && task.dueOn) &&
      !step.repeat
    );
  }
  if (step.kind === "move_appointment" && appointment && !isRecurring(appointment))
    return (
      changesNothing(
        getAppointmentSchedule(ctx, appointment),
        pick(step, ["on", "at", "lastOn", "minutes"]),
      ) && (step.place ?? appointment.place) === appointment.place
    );
  if (step.kind === "change_case" && namedCase)
    return (
      changesNothing<Case>(namedCase, pick(step, ["title", "lane", "domain", "priority"])) &&
      [step.project ?? [], step.people ?? []]
        .flat()
        .every((wanted) => namedCase.noteRefs.some(({ path }) => path === wanted))
    );
  if (step.kind === "record_fact" && note && step.now) {
    const now = readNow(withFullVisibility(ctx), note.path);
    return step.replaces ? !isInNow(now, step.replaces) : isInNow(now, step.now);
  }
  return false;
}
