import type { Sensitivity } from "@/lib/domain/grants/sensitivity";
import type { Entity } from "@/lib/domain/intake/planner-context";
import { targetsOfStep, titleKey } from "@/lib/domain/intake/step-targets";
import type { IntakeStep } from "@/lib/domain/intake/steps";
import { throwNotFound, throwRefusal } from "@/lib/domain/decision";
import { formatCaseRef, formatTaskRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { refuseMissingNote } from "@/lib/domain/work/note-ref";
import { isTodo } from "@/lib/domain/work/policy";
import type { Task } from "@/lib/domain/work/task";
import { type Appointment, findAppointment } from "../appointments/change";
import { findCase, findTask } from "../cards/find";
import type { ReadContext } from "../context";
import { fail } from "../fail";
import { getEntitySensitivity } from "./planner-context";
import { findEntityAt } from "./steps/people";

export interface FoundTargets {
  cases: Case[];
  todos: Task[];
  appointments: Appointment[];
  notes: Sensitivity[];
}

export interface TargetLookup {
  entities: Entity[];
  /** The `titleKey` of each case that earlier steps open. */
  opened: Set<string>;
  /** The ids, refs and note paths that the planner was shown. Any other is treated as if it did not exist. */
  shown: ReadonlySet<string> | undefined;
  /** Runs one lookup, and keeps its refusal for later. */
  attempt: <T>(find: () => T) => T | undefined;
}

/** Looks up the records that a step names, as far as the actor may see them. */
export function findStepTargets(
  ctx: ReadContext,
  step: IntakeStep,
  { entities, opened, shown, attempt }: TargetLookup,
): FoundTargets {
  const { cases, todos, appointments, notes } = targetsOfStep(step);
  const wasShown = (...names: string[]) => !shown || names.some((name) => shown.has(name));
  const findAll = <T>(names: string[], find: (name: string) => T) =>
    names.map((name) => attempt(() => find(name))).filter((found) => found !== undefined);
  const isNew = (name: string) =>
    step.kind !== "ask" && step.kind !== "change_case" && opened.has(titleKey(name));

  return {
    cases: findAll(
      cases.filter((name) => !isNew(name)),
      (name) => {
        const card = findCase(ctx, name);
        return wasShown(card.id, formatCaseRef(card)) ? card : throwNotFound("case", name);
      },
    ),
    todos: findAll(todos, (name) => {
      const task = findTask(ctx, name);
      if (!wasShown(task.id, formatTaskRef(task))) throwNotFound("task", name);
      if (isTodo(task)) return task;
      const detail = `${formatTaskRef(task)} is not a to-do, so intake cannot move it.`;
      return fail("forbidden", detail, "Leave it out of the plan.");
    }),
    appointments: findAll(appointments, (id) =>
      wasShown(id) ? findAppointment(ctx, id) : throwNotFound("appointment", id),
    ),
    notes: findAll(notes, (path) =>
      wasShown(path)
        ? getEntitySensitivity(ctx, findEntityAt(ctx, entities, path))
        : throwRefusal(refuseMissingNote(path)),
    ),
  };
}
