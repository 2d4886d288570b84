import { checkReadbackEvidence } from "@/lib/domain/effects/effect-request";
import { unwrapOrThrow } from "@/lib/domain/decision";
import {
  taskPatchesAfterSubmission,
  checkSubmissionComplete,
  evidenceForSubmission,
  resolveClauseAnswers,
} from "@/lib/domain/review/submission";
import { changeTask } from "../cards/change";
import type { CommandHandler } from "../context";
import { listEffectRequests } from "../effects/task-effects";
import { newId } from "../ids";
import { findOwnLiveClaim } from "../leases/claims";
import { markTaskActive } from "../leases/heartbeat";
import { claimRows, evidenceRows, submissionRows } from "../tables";
import { filterToCurrentOccurrence, advanceRepeatIfAccepted } from "../tasks/occurrences";
import { storeEvidence } from "./add-evidence";
import { type CheckedEvidenceInput, checkEvidenceInput } from "./check-evidence";
import { viewEvidence, viewSubmission } from "./review-views";

export const submit: CommandHandler<"submit", CheckedEvidenceInput[]> = {
  async inspect(ctx, { id, evidence }) {
    const [, task] = findOwnLiveClaim(ctx, id);
    const checked: CheckedEvidenceInput[] = [];
    // Check one item at a time, because each check may load a file into memory or start a process.
    for (const item of evidence) checked.push(await checkEvidenceInput(ctx, task, item));
    return checked;
  },

  run(tx, { id, evidence: _offered, clauses: answers, ...report }, checked) {
    const [claim, held] = findOwnLiveClaim(tx, id);
    let task = markTaskActive(tx, claim, held);
    const fresh = checked.map((item) => storeEvidence(tx, claim, item));
    const all = filterToCurrentOccurrence(tx, task, evidenceRows.allBy(tx.db, "taskId", task.id));
    const clauses = unwrapOrThrow(resolveClauseAnswers(claim.policy, answers, fresh, all));
    const submission = {
      id: newId("submission", tx.now),
      taskId: task.id,
      claimId: claim.id,
      contextVersion: claim.contextVersion,
      ...report,
      clauses,
      createdBy: tx.actor.id,
      createdAt: tx.now,
    };
    if (report.outcome === "complete") {
      const offered = evidenceForSubmission(submission, all);
      unwrapOrThrow(checkSubmissionComplete(claim.policy, submission, offered));
      const effects = filterToCurrentOccurrence(tx, task, listEffectRequests(tx, task));
      const hint =
        "Read the result from its target and add that as readback evidence, or cite an earlier run's.";
      unwrapOrThrow(checkReadbackEvidence(effects, offered, hint));
    }

    submissionRows.insert(tx.db, submission);
    claimRows.update(tx.db, claim.id, { endedAt: tx.now, ending: "submitted" });
    const [first, ...then] = taskPatchesAfterSubmission(task, submission, tx);
    task = changeTask(tx, task, first, {
      type: "task.submitted",
      data: { submissionId: submission.id, claimId: claim.id, ...report, clauses },
    });
    for (const move of then)
      task = changeTask(tx, task, move, { type: "task.moved", reason: "It has no review gate" });

    return {
      ...viewSubmission(tx, submission),
      taskStatus: advanceRepeatIfAccepted(tx, task).status,
      evidence: fresh.map((item) => viewEvidence(tx, item)),
    };
  },
};
