import { digest } from "@/lib/auth/secrets";
import { maySee } from "@/lib/domain/authority/sight";
import { accept, must } from "@/lib/domain/decision";
import type { Fields } from "@/lib/domain/history/event";
import type { Evidence } from "@/lib/domain/review/evidence";
import {
  checkCloses,
  checkIndependent,
  checkReview,
  checkReviewer,
  type Review,
} from "@/lib/domain/review/review";
import { offeredBy, type Submission } from "@/lib/domain/review/submission";
import { afterReview } from "@/lib/domain/review/verdict";
import { isHumanGate } from "@/lib/domain/work/policy";
import type { Task } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import { withTask } from "../cards/find";
import type { Command } from "../context";
import { effectsOf } from "../effects/of-task";
import { record } from "../history/record";
import { newId } from "../ids";
import { involvementIn } from "../leases/claims";
import { requirePasskey } from "../passkeys/require";
import { evidenceRows, reviewRows, submissionRows, taskRows } from "../tables";
import { transition } from "../tasks/move-task";
import { ofThisOccurrence, repeatIfAccepted } from "../tasks/occurrences";
import { queueWrite, stageCloseout, type Staged } from "../vault/note-writes";
import { recheck } from "./check-evidence";
import { viewReview } from "./review-views";

interface Seen {
  changedEvidenceIds: string[];
  logLines: Staged[];
}

export const reviewSubmission: Command<"reviewSubmission", Seen> = {
  async inspect(ctx, { id, closeout }) {
    const [submission, task] = withTask(ctx, submissionRows.findBy(ctx.db, "id", id), "submission", id);
    const changed = [...(await recheck(ctx, submission))].filter(
      ([, since]) => since === "changed" || since === "gone",
    );
    return {
      changedEvidenceIds: changed.map(([evidenceId]) => evidenceId),
      logLines: stageCloseout(ctx, task, closeout),
    };
  },

  run(tx, { id, closeout, ...asked }, { changedEvidenceIds, logLines }) {
    const [submission, judged] = withTask(tx, submissionRows.findBy(tx.db, "id", id), "submission", id);
    const earlier = reviewRows
      .allBy(tx.db, "taskId", judged.id)
      .filter((review) => review.submissionId === id);
    // A late review can be of an earlier occurrence.
    const relevant = <T extends { claimId: string }>(rows: T[]) =>
      judged.submissionId === id ? ofThisOccurrence(tx, judged, rows) : rows;
    const evidence = relevant(evidenceRows.allBy(tx.db, "taskId", judged.id));
    must(checkReviewer(judged, tx.actor, involvementIn(tx, judged)));
    must(
      checkReview(
        asked,
        {
          task: judged,
          submission,
          evidence,
          earlier,
          effects: relevant(effectsOf(tx, judged)),
        },
        tx.actor,
      ),
    );
    if (closeout) must(checkCloses(asked));

    const review: Review = {
      id: newId("review", tx.now),
      taskId: judged.id,
      submissionId: id,
      reviewerId: tx.actor.id,
      ...asked,
      late: judged.submissionId !== id,
      changedEvidenceIds,
      authenticatedBy:
        asked.decision === "approve" && isHumanGate(judged.reviewGate)
          ? requirePasskey(tx, approvalOf(submission, judged, evidence))
          : (tx.actor.credential?.kind ?? "system"),
      createdAt: tx.now,
    };
    reviewRows.insert(tx.db, review);
    record(tx, judged.id, "task.reviewed", {
      data: {
        reviewId: review.id,
        submissionId: id,
        ...asked,
        late: review.late,
        changedEvidenceIds,
        authenticatedBy: review.authenticatedBy,
      },
    });

    let task = judged;
    for (const move of afterReview(judged, review, earlier, tx.actor, tx))
      task = changeTask(tx, task, move, { type: "task.moved" });
    if (task.status === "accepted" && task.repeat) task = repeatIfAccepted(tx, task);
    else if (closeout) task = transition(tx, task, { to: "closed", closeout });
    for (const line of logLines) queueWrite(tx, line, task.id);
    return { ...viewReview(tx, review), taskStatus: task.status, disputed: task.disputed };
  },

  // A worker that tries to pass its own work should hear that no role would let it.
  explainDenial(ctx, { id = "" }) {
    const submission = submissionRows.findBy(ctx.db, "id", id);
    const task = submission && taskRows.get(ctx.db, submission.taskId);
    return task && maySee(ctx.actor, task) ? checkIndependent(task, involvementIn(ctx, task)) : accept();
  },
};

/** What a passkey signs. Evidence that Docket could not check is bound by its words. */
function approvalOf(submission: Submission, task: Task, evidence: Evidence[]): Fields {
  const digests = offeredBy(submission, evidence).map((item) => [
    item.id,
    item.checkedDigest ?? digest(JSON.stringify(item)),
  ]);
  return { approves: submission.id, version: task.version, evidence: Object.fromEntries(digests) };
}
