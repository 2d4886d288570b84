import type { Moment } from "../agenda/time";
import { type EffectRequest, effectState } from "../authority/effect-request";
import { accept, type Decision } from "../decision";
import { enter, type Task, type TaskPatch } from "../work/task";
import { blockForOwner, completeWait, STRIKES, type WaitRequest } from "../work/wait";
import type { Ending } from "./claim";

export const HANDOFF_WARNING =
  "This run did not finish, so what it changed outside Docket is unknown. Check before repeating any step.";

/** Where a task goes when its run ends without a submission. */
export function afterRun(task: Task, ending: Exclude<Ending, "submitted">, moment: Moment): TaskPatch {
  const failedRuns = ending === "expired" || ending === "failed" ? task.failedRuns + 1 : 0;
  const next =
    failedRuns >= STRIKES
      ? blockForOwner(`${failedRuns} runs in a row expired or failed`, moment)
      : enter("ready");
  return { ...next, failedRuns };
}

export function decideRelease(
  task: Task,
  asked: { failed?: boolean; wait?: WaitRequest },
  askedInRun: EffectRequest[],
  moment: Moment,
): Decision<TaskPatch> {
  const next = afterRun(task, asked.failed ? "failed" : "released", moment);
  if (!asked.wait) return accept(next);
  const wait = completeWait(task, asked.wait, moment);
  if (!wait.ok) return wait;
  if (asked.failed) return accept({ ...next, status: "blocked", wait: wait.value });
  return accept(
    wasJustApproved(askedInRun, moment) ? next : { ...next, status: "waiting", wait: wait.value },
  );
}

/** The decision that would end the wait came while the holder was giving up on it. */
function wasJustApproved(requests: EffectRequest[], { now }: Moment): boolean {
  const states = requests.map((request) => effectState(request, now));
  return states.includes("approved") && !states.includes("pending");
}
