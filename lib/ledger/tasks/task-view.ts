import { type TaskRow, taskRow, type TaskView, taskView } from "@/lib/contracts/views/cards";
import { maySee } from "@/lib/domain/authority/sight";
import { isOpenLine, type TaskLine } from "@/lib/domain/notes/task-line";
import { caseRef, taskRef } from "@/lib/domain/work/card";
import type { Task, TrackedLine } from "@/lib/domain/work/task";
import { cardDetail } from "../cards/detail";
import { findTask } from "../cards/find";
import type { Query, Reading } from "../context";
import { effectsOf, viewEffect } from "../effects/of-task";
import { liveClaimOn } from "../leases/claims";
import { modelCallsOf } from "../leases/model-calls";
import { viewClaim, viewHandoff, viewLease, viewRun } from "../leases/run-views";
import { staleSince } from "../packets/staleness";
import { recheck } from "../review/check-evidence";
import { viewEvidence, viewReview, viewSubmission } from "../review/review-views";
import { claimRows, evidenceRows, handoffRows, reviewRows, submissionRows } from "../tables";
import { project } from "../views";
import { seesCaseOf, visibleCase } from "../visibility";
import { dependenciesOf } from "./dependencies";
import { nextActions } from "./next-actions";

export const getTask: Query<"getTask"> = async (ctx, { id }) => {
  const view = viewTask(ctx, findTask(ctx, id));
  if (view.status !== "submitted" || view.submissionId === null) return view;
  const since = await recheck(ctx, submissionRows.get(ctx.db, view.submissionId));
  return {
    ...view,
    evidence: view.evidence.map((item) => ({ ...item, sinceCheck: since.get(item.id) ?? null })),
  };
};

export function viewTaskRow(ctx: Reading, task: Task, claim = liveClaimOn(ctx, task)): TaskRow {
  return project(taskRow, {
    ...task,
    caseId: seesCaseOf(ctx, task) ? task.caseId : null,
    ref: taskRef(task),
    lease: claim ? viewLease(ctx, claim, task) : null,
  });
}

export function viewTask(ctx: Reading, task: Task): TaskView {
  const parent = visibleCase(ctx, task.caseId) ?? null;
  const claim = liveClaimOn(ctx, task);
  const held = claim ? viewClaim(ctx, claim, task) : null;
  const dependencies = dependenciesOf(ctx, task)
    .filter((other) => maySee(ctx.actor, other))
    .map((other) => ({ id: other.id, ref: taskRef(other), title: other.title, status: other.status }));

  return project(taskView, {
    ...task,
    ...viewTaskRow(ctx, task, claim),
    ...cardDetail(ctx, task),
    ...workOn(ctx, task),
    case: parent && { id: parent.id, ref: caseRef(parent), title: parent.title },
    dependsOn: dependencies.map(({ id }) => id),
    dependencies,
    claim: held,
    staleSince: held ? held.staleSince : staleSince(ctx, task),
    trackedLine: task.trackedLine && { ...task.trackedLine, status: statusOfLine(ctx, task.trackedLine) },
    nextActions: nextActions(ctx, task, claim),
  });
}

/** A tick in the note is shown on the card, and moves nothing. */
function statusOfLine({ vault }: Reading, { path, text }: TrackedLine): TaskLine["status"] | null {
  const lines = vault?.read(path)?.taskLines.filter((line) => line.text === text) ?? [];
  return (lines.find(isOpenLine) ?? lines[0])?.status ?? null;
}

function workOn(ctx: Reading, task: Task) {
  const { db } = ctx;
  return {
    runs: claimRows
      .allBy(db, "taskId", task.id)
      .map((run) => ({ ...viewRun(ctx, run), ...modelCallsOf(ctx, run.id) })),
    effects: effectsOf(ctx, task).map((effect) => viewEffect(ctx, effect)),
    handoffs: handoffRows.allBy(db, "taskId", task.id).map((handoff) => viewHandoff(ctx, handoff, task)),
    evidence: evidenceRows.allBy(db, "taskId", task.id).map((evidence) => viewEvidence(ctx, evidence)),
    submissions: submissionRows
      .allBy(db, "taskId", task.id)
      .map((submission) => viewSubmission(ctx, submission)),
    reviews: reviewRows.allBy(db, "taskId", task.id).map((review) => viewReview(ctx, review)),
  };
}
