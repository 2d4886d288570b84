import { formatRepeat } from "@/lib/domain/agenda/repeat";
import { earlierTime } from "@/lib/domain/agenda/time";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { isShorthand } from "@/lib/domain/intake/expand-plan";
import type { IntakeItem } from "@/lib/domain/intake/item";
import { describeDay } from "@/lib/domain/intake/step-dates";
import type { StepOf } from "@/lib/domain/intake/steps";
import { maxOnScale, pick } from "@/lib/domain/values";
import { formatTaskRef } from "@/lib/domain/work/card";
import { decideOccurrenceEdit } from "@/lib/domain/work/edit-occurrence";
import { enterStatusPatch, isOpenStatus, type Task } from "@/lib/domain/work/task";
import { changeTask } from "../../cards/change";
import { findTask } from "../../cards/find";
import type { ReadContext } from "../../context";
import { failField } from "../../fail";
import { checkBoundFieldsEditable } from "../../guardrails/binding";
import { completeOrSkipOccurrence } from "../../tasks/occurrences";
import { resolveTaskFields } from "../../tasks/resolve-request";
import { type Filing, findStepCase, recordStep, type StepHandlers, touchCase, whenSaid } from "./filing";
import { timesOfTodo } from "./new-tasks";

type TodoStep = StepOf<"change_todo" | "tick_todo" | "cancel_todo" | "end_wait" | "wait">;

export const TODO_STEPS: StepHandlers<"change_todo" | "tick_todo" | "cancel_todo"> = {
  change_todo: {
    check(ctx, step, item) {
      const task = requireOpenTodo(ctx, step.todo);
      if (step.noDay && step.dueOn) failField("plan.steps", "Give either dueOn or noDay.");
      const edit = editOfStep(ctx, task, step, item);
      checkBoundFieldsEditable(ctx, task, edit);
      unwrapOrThrow(decideOccurrenceEdit(task, edit, ctx.today));
    },
    apply: changeTodo,
  },
  tick_todo: {
    apply(filing, step) {
      const task = openTodoOfStep(filing, step, step.todo);
      if (task)
        recordStep(filing, step, `Ticked off “${tickTodo(filing, task, step).title}”`, formatTaskRef(task));
    },
  },
  cancel_todo: {
    apply(filing, step) {
      const task = openTodoOfStep(filing, step, step.todo);
      if (!task) return;
      // Ending a whole series is too much to read into a few words.
      if (task.repeat) completeOrSkipOccurrence(filing.batch, task, { doneOn: null });
      else
        changeTask(filing.batch, task, enterStatusPatch("cancelled"), {
          type: "task.moved",
          reason: "It is no longer needed",
        });
      const did = task.repeat ? `Skipped “${task.title}” this time` : `Cancelled “${task.title}”`;
      recordStep(filing, step, did, formatTaskRef(task));
    },
  },
};

export function requireOpenTodo(ctx: ReadContext, idOrRef: string): Task {
  const task = findTask(ctx, idOrRef);
  return isOpenStatus(task.status)
    ? task
    : failField(
        "plan.steps",
        `${formatTaskRef(task)} is ${task.status} already.`,
        "Leave it out of the plan.",
      );
}

/** Returns the to-do that a step names, unless it has ended. The message will show on its case. */
export function openTodoOfStep(filing: Filing, step: TodoStep, idOrRef: string): Task | undefined {
  const task = findTask(filing.batch, idOrRef);
  if (!isShorthand(step)) touchCase(filing, task.caseId, step);
  return isOpenStatus(task.status) ? task : undefined;
}

export function tickTodo({ batch, item }: Filing, task: Task, { reason }: TodoStep): Task {
  const completedOn = earlierTime(whenSaid(batch, item).today, batch.today);
  if (task.repeat) completeOrSkipOccurrence(batch, task, { doneOn: completedOn }, reason);
  else
    changeTask(batch, task, { ...enterStatusPatch("closed"), completedOn }, { type: "task.moved", reason });
  return task;
}

/** A to-do that takes words from an item becomes as sensitive as the item. */
export function sensitivityWithWords({ message }: Filing, task: Task) {
  return maxOnScale(SENSITIVITIES, task.sensitivity, message.sensitivity);
}

/** A wait with no deadline has only one day to move: the day to chase. */
function movesChaseDay(task: Task, { dueOn, repeat }: StepOf<"change_todo">): boolean {
  return Boolean(task.wait && !task.dueOn && dueOn && !repeat);
}

function editOfStep(ctx: ReadContext, task: Task, step: StepOf<"change_todo">, item: IntakeItem) {
  return {
    ...pick(step, ["title", "priority"]),
    ...(step.details && { summary: `${task.summary}\n\n${step.details}`.trim() }),
    ...(!movesChaseDay(task, step) && timesOfTodo(ctx, step, item)),
    ...(step.noDay && { dueOn: null }),
  };
}

function changeTodo(filing: Filing, step: StepOf<"change_todo">): void {
  const { batch, item } = filing;
  const before = openTodoOfStep(filing, step, step.todo);
  if (!before) return;
  const parent = step.case === undefined ? undefined : findStepCase(filing, step.case);
  touchCase(filing, parent?.id, step);
  const edit = {
    ...editOfStep(batch, before, step, item),
    ...(parent && { caseId: parent.id }),
    ...((step.title ?? step.details) && { sensitivity: sensitivityWithWords(filing, before) }),
  };
  const wait = before.wait && {
    ...before.wait,
    ...(movesChaseDay(before, step) && { chaseOn: step.dueOn }),
    ...(step.title && before.wait.on === before.title && { on: step.title }),
  };
  const task = changeTask(
    batch,
    before,
    { ...resolveTaskFields(batch, edit, before), wait },
    { type: "task.edited" },
  );

  const name = `“${task.title}”`;
  const isMoved = task.dueOn !== before.dueOn || task.dueAt !== before.dueAt;
  const lines = [
    task.title !== before.title && `Renamed “${before.title}” to ${name}`,
    isMoved && task.dueOn && `Moved ${name} to ${describeDay(task.dueOn, batch.today, task.dueAt)}`,
    isMoved && !task.dueOn && `Took the deadline off ${name}`,
    wait &&
      wait.chaseOn !== before.wait?.chaseOn &&
      `Will chase ${name} on ${describeDay(wait.chaseOn, batch.today)}`,
    step.repeat && task.repeat && `Set ${name} to repeat: ${formatRepeat(task.repeat)}`,
    task.priority !== before.priority && `Gave ${name} priority ${task.priority}`,
    parent && task.caseId !== before.caseId && `Moved ${name} into “${parent.title}”`,
    task.summary !== before.summary && `Added details to ${name}`,
    task.sensitivity !== before.sensitivity && `Made ${name} ${task.sensitivity.replace("_", " ")}`,
  ];
  for (const did of lines) if (did) recordStep(filing, step, did, formatTaskRef(task));
}
