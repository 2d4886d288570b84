import type { Instant } from "../agenda/time";
import { type Actor, isInBrowser } from "../authority/actor";
import { checkRisk } from "../authority/authorise";
import { checkReadBack, type EffectRequest } from "../authority/effect-request";
import { accept, type Decision, refuse, refuseField } from "../decision";
import { taskRef } from "../work/card";
import { isHumanGate } from "../work/policy";
import type { Task } from "../work/task";
import { counts, type Evidence } from "./evidence";
import type { Submission } from "./submission";

export const VERDICTS = ["approve", "request_changes", "reject"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Review {
  id: string;
  taskId: string;
  submissionId: string;
  reviewerId: string;
  decision: Verdict;
  comment: string;
  clauseComments: { clause: number; text: string }[];
  evidenceIds: string[];
  supersedes: string[];
  /** It came after the task had moved on, and changed nothing. */
  late: boolean;
  /** Checked evidence that was no longer as submitted when this was decided. */
  changedEvidenceIds: string[];
  authenticatedBy: string;
  createdAt: Instant;
}

export type ReviewRequest = Pick<
  Review,
  "decision" | "comment" | "clauseComments" | "evidenceIds" | "supersedes"
>;

const SOMEBODY_ELSE = "Leave it for another reviewer.";

/** Whether the reviewer, or a delegate, delegator or predecessor of theirs, had a hand in the task. */
export interface Involvement {
  claimed: boolean;
  wrotePolicy: boolean;
}

export function checkIndependent(task: Task, { claimed, wrotePolicy }: Involvement): Decision {
  if (!claimed && !wrotePolicy) return accept();
  const hand = claimed ? "worked on" : "wrote the policy of";
  return refuse(
    "self_review",
    `You, or your delegate, delegator or predecessor, ${hand} ${taskRef(task)}, so you cannot review it.`,
    SOMEBODY_ELSE,
  );
}

export function checkReviewer(task: Task, actor: Actor, involvement: Involvement): Decision {
  const independent = checkIndependent(task, involvement);
  if (!independent.ok) return independent;
  if (!isHumanGate(task.reviewGate) || isInBrowser(actor)) return checkRisk(actor, task.effectiveRisk);
  return refuse(
    "human_required",
    `${taskRef(task)} must be reviewed by a person in the browser.`,
    "You can leave your opinion as a comment.",
  );
}

interface Dossier {
  task: Task;
  submission: Submission;
  evidence: Evidence[];
  earlier: Review[];
  /** Those that were asked for on the task. */
  effects: EffectRequest[];
}

export function checkReview(asked: ReviewRequest, dossier: Dossier, actor: Actor): Decision {
  const { submission } = dossier;
  if (submission.outcome !== "complete") {
    return refuse(
      "illegal_transition",
      `This submission is ${submission.outcome}, so there is nothing to judge.`,
      "The owner can make the task ready again, or cancel it.",
    );
  }
  const stray = asked.clauseComments.find(({ clause }) => clause >= submission.clauses.length);
  if (stray)
    return refuseField(
      "clauseComments",
      `There is no clause at position ${stray.clause}; they count from 0.`,
    );
  const superseding = checkSupersedes(asked, dossier.earlier, actor);
  if (!superseding.ok) return superseding;

  const unknown = asked.evidenceIds.find((id) => !dossier.evidence.some((item) => item.id === id));
  if (unknown) return refuse("evidence_missing", `"${unknown}" is not evidence of this task.`, CITE);
  if (asked.decision === "approve") return checkApproval(asked, dossier);
  return asked.comment || asked.clauseComments.length > 0
    ? accept()
    : refuseField("comment", "Say what is wrong, so that the next run can mend it.");
}

const CITE = 'Put the ids of the evidence that you checked in "evidenceIds". GET /tasks/{id} lists them.';

function checkApproval(asked: ReviewRequest, { task, submission, evidence, effects }: Dossier): Decision {
  if (submission.contextVersion !== task.contextVersion) {
    return refuse(
      "illegal_transition",
      "The policy changed after this submission, so it can no longer be approved.",
      "Wait for a submission under the new policy.",
    );
  }
  const cited = evidence.filter((item) => asked.evidenceIds.includes(item.id) && counts(item));
  if (cited.length === 0)
    return refuse(
      "evidence_missing",
      "An approval must cite evidence, and not only evidence that failed its check.",
      CITE,
    );
  const done = effects.filter(({ usedAt }) => usedAt !== null && usedAt <= submission.createdAt);
  return task.reviewGate === "human_before_and_after_effect"
    ? checkReadBack(done, cited, "Look at the readback, and cite it.")
    : accept();
}

export function checkCloses({ decision }: ReviewRequest): Decision {
  return decision === "approve" ? accept() : refuseField("closeout", "Only an approval can close the task.");
}

function checkSupersedes({ supersedes }: ReviewRequest, earlier: Review[], actor: Actor): Decision {
  if (supersedes.length > 0 && actor.role !== "owner") {
    return refuse("forbidden", "Only the owner can supersede a review.", 'Leave "supersedes" out.');
  }
  const overruled = earlier.flatMap((review) => (review.late ? [] : review.supersedes));
  // Or one reviewer could reopen a settled dispute for ever.
  if (
    actor.role !== "owner" &&
    earlier.some((own) => own.reviewerId === actor.id && overruled.includes(own.id))
  ) {
    return refuse(
      "forbidden",
      "The owner has superseded your review of this submission.",
      "You can leave your opinion as a comment.",
    );
  }
  const unknown = supersedes.find((id) => !earlier.some((review) => review.id === id));
  return unknown ? refuseField("supersedes", `"${unknown}" is not a review of this submission.`) : accept();
}
