import { addDays } from "@/lib/domain/agenda/time";
import { describeDay } from "@/lib/domain/intake/step-dates";
import { formatTaskRef } from "@/lib/domain/work/card";
import { enterStatusPatch, isWaitingOrBlocked } from "@/lib/domain/work/task";
import { DEFAULT_CHASE_DAYS, type TaskWait } from "@/lib/domain/work/wait";
import { changeTask } from "../../cards/change";
import { failField } from "../../fail";
import { type Filing, priorityOfStep, recordStep, type StepHandlers } from "./filing";
import { addTaskForStep } from "./new-tasks";
import { findPerson, toShortName } from "./people";
import { openTodoOfStep, requireOpenTodo, sensitivityWithWords, tickTodo } from "./todos";
import type { StepOf } from "@/lib/domain/intake/steps";

export const WAIT_STEPS: StepHandlers<"wait" | "end_wait"> = {
  wait: {
    check(ctx, { todo }) {
      if (todo && requireOpenTodo(ctx, todo).status === "draft")
        failField("plan.steps", `${todo} is a draft, and cannot wait.`, 'Leave "todo" out.');
    },
    apply(filing, step) {
      const { batch, entities } = filing;
      const wait = {
        on: step.title,
        who: toShortName(findPerson(batch, entities, step.who)?.name ?? step.who),
        until: null,
        lastVerifiedAt: batch.now,
        chaseOn: step.chaseOn ?? addDays(batch.today, DEFAULT_CHASE_DAYS),
      };
      const task = step.todo
        ? holdUpTodo(filing, step, step.todo, wait)
        : addTaskForStep(filing, step, { priority: priorityOfStep(filing, {}) }, { status: "waiting", wait });
      const did = `Waiting on ${wait.who ?? step.who} for “${wait.on}”, to chase on ${describeDay(wait.chaseOn, batch.today)}`;
      if (task) recordStep(filing, step, did, formatTaskRef(task));
    },
  },
  end_wait: {
    apply(filing, step) {
      const task = openTodoOfStep(filing, step, step.todo);
      if (!task || !(step.done || isWaitingOrBlocked(task.status))) return;
      // A card that is named for what it waits on holds nothing for the owner to do.
      const isDone = step.done ?? task.wait?.on === task.title;
      if (isDone) tickTodo(filing, task, step);
      else
        changeTask(filing.batch, task, enterStatusPatch("ready"), {
          type: "task.moved",
          reason: step.reason,
        });
      const did = `${isDone ? "Ended the wait for" : "Brought back"} “${task.title}”`;
      recordStep(filing, step, did, formatTaskRef(task));
    },
  },
};

function holdUpTodo(filing: Filing, step: StepOf<"wait">, idOrRef: string, wait: TaskWait) {
  const task = openTodoOfStep(filing, step, idOrRef);
  if (!task) return undefined;
  const status = enterStatusPatch(task.status === "blocked" ? "blocked" : "waiting");
  const patch = { ...status, wait, sensitivity: sensitivityWithWords(filing, task) };
  return changeTask(filing.batch, task, patch, { type: "task.moved" });
}
