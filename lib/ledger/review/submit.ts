import { checkReadBack } from "@/lib/domain/authority/effect-request";
import { must } from "@/lib/domain/decision";
import { afterSubmission, checkComplete, offeredBy, readClauses } from "@/lib/domain/review/submission";
import { changeTask } from "../cards/change";
import type { Command } from "../context";
import { effectsOf } from "../effects/of-task";
import { newId } from "../ids";
import { findHeldClaim } from "../leases/claims";
import { startWork } from "../leases/heartbeat";
import { claimRows, evidenceRows, submissionRows } from "../tables";
import { ofThisOccurrence, repeatIfAccepted } from "../tasks/occurrences";
import { storeEvidence } from "./add-evidence";
import { type Checked, checkEvidence } from "./check-evidence";
import { viewEvidence, viewSubmission } from "./review-views";

export const submit: Command<"submit", Checked[]> = {
  async inspect(ctx, { id, evidence }) {
    const [, task] = findHeldClaim(ctx, id);
    const checked: Checked[] = [];
    // One at a time, since each may hold a file in memory or start a process.
    for (const item of evidence) checked.push(await checkEvidence(ctx, task, item));
    return checked;
  },

  run(tx, { id, evidence: _offered, clauses: answers, ...report }, checked) {
    const [claim, held] = findHeldClaim(tx, id);
    let task = startWork(tx, claim, held);
    const fresh = checked.map((item) => storeEvidence(tx, claim, item));
    const all = ofThisOccurrence(tx, task, evidenceRows.allBy(tx.db, "taskId", task.id));
    const clauses = must(readClauses(claim.policy, answers, fresh, all));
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
      const offered = offeredBy(submission, all);
      must(checkComplete(claim.policy, submission, offered));
      must(
        checkReadBack(
          ofThisOccurrence(tx, task, effectsOf(tx, task)),
          offered,
          "Read the result from its target and add that as readback evidence, or cite an earlier run's.",
        ),
      );
    }

    submissionRows.insert(tx.db, submission);
    claimRows.update(tx.db, claim.id, { endedAt: tx.now, ending: "submitted" });
    const [first, ...then] = afterSubmission(task, submission, tx);
    task = changeTask(tx, task, first, {
      type: "task.submitted",
      data: { submissionId: submission.id, claimId: claim.id, ...report, clauses },
    });
    for (const move of then)
      task = changeTask(tx, task, move, { type: "task.moved", reason: "It has no review gate" });

    return {
      ...viewSubmission(tx, submission),
      taskStatus: repeatIfAccepted(tx, task).status,
      evidence: fresh.map((item) => viewEvidence(tx, item)),
    };
  },
};
