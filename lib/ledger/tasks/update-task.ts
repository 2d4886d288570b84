import type { Parsed } from "@/lib/contracts/operations";
import { fail, must, refuseField } from "@/lib/domain/decision";
import { changesTo, keysOf } from "@/lib/domain/values";
import { checkVersion } from "@/lib/domain/work/card";
import { checkMayEdit } from "@/lib/domain/work/edit-task";
import { decidePolicyChange } from "@/lib/domain/work/policy-change";
import { enter, type Task, type TaskPatch } from "@/lib/domain/work/task";
import { completeWait } from "@/lib/domain/work/wait";
import { changeTask } from "../cards/change";
import { findTask } from "../cards/find";
import type { Command, Writing } from "../context";
import { checkBinding } from "../guardrails/binding";
import { noteCardCorrection } from "../intake/corrections";
import { involvementIn, liveClaimOn } from "../leases/claims";
import { endRun, revokeIfHidden } from "../leases/end-run";
import { setDependencies } from "./dependencies";
import { requestedFields, requestedPolicy } from "./read-request";
import { viewTask } from "./task-view";

type Edit = Omit<Parsed<"updateTask">, "id" | "expectedVersion">;

export const updateTask: Command<"updateTask"> = {
  run(tx, { id, expectedVersion, ...edit }) {
    const task = findTask(tx, id);
    must(checkVersion(task, expectedVersion));
    checkBinding(tx, task, edit);
    const edited = editTask(tx, task, edit);
    noteCardCorrection(tx, task, edited);
    return viewTask(tx, edited);
  },
};

export function editTask(tx: Writing, task: Task, edit: Edit): Task {
  const fields = changesTo<Task>(task, {
    ...requestedFields(tx, edit, task),
    ...editedWait(tx, task, edit.wait),
  });
  must(checkMayEdit(task, tx.actor, keysOf(fields).length === 0 && !edit.dependsOn));

  const asked = requestedPolicy(tx, edit, task.nextAction || (edit.title ?? task.title));
  const policy = must(
    decidePolicyChange(task, asked, tx.actor, involvementIn(tx, task).claimed, tx.settings.ownEffects),
  );
  const claim = policy.contextVersion === undefined ? undefined : liveClaimOn(tx, task);
  const released = claim
    ? endRun(tx, claim, task, { ending: "revoked", reason: "The policy changed", next: enter("ready") })
    : task;

  const linked = edit.dependsOn && setDependencies(tx, task, edit.dependsOn);
  return revokeIfHidden(
    tx,
    changeTask(tx, released, { ...fields, ...policy }, { type: "task.edited", ...linked }),
  );
}

function editedWait(tx: Writing, task: Task, asked: Edit["wait"]): TaskPatch {
  if (!asked) return {};
  if (!task.wait)
    fail(
      refuseField(
        "wait",
        "The task is not waiting.",
        "Move it to waiting, with the wait: POST /tasks/{id}/transitions.",
      ),
    );
  return { wait: must(completeWait(task, { ...task.wait, ...asked }, tx)) };
}
