import { useState } from "react";
import type { TaskView } from "@/lib/contracts/views/cards";
import type { SubmissionView } from "@/lib/contracts/views/review";
import { counted } from "@/lib/domain/text";
import { CardLink } from "../card/card-link";
import { useMay } from "../data/desk";
import { useKeys } from "../data/use-keys";
import { Callout } from "../ui/badge";
import { Button } from "../ui/button";
import { Section } from "../ui/page";
import { Ago } from "../ui/time";
import { LocatedNoteChip } from "../vault/note-chip";
import { RISK, STATUS } from "../words/labels";
import { Clauses } from "./clauses";
import { Effects } from "./effects";
import { hasDrifted } from "./evidence-check";
import { ClauseComment, ReviewForm } from "./review-form";
import { ReviewList } from "./review-list";
import { Report } from "./report";

interface Props {
  task: TaskView;
  latest: SubmissionView;
  onDecided: (submissionId: string) => void;
}

export function ReviewPane({ task, latest, onDecided }: Props) {
  // A verdict must go to the submission that was read, not to one that arrived meanwhile.
  const [readId, setReadId] = useState(latest.id);
  const at = task.submissions.findIndex(({ id }) => id === readId);
  const submission = task.submissions[at] ?? latest;
  const before = task.submissions[at - 1];
  const inReview = task.status === "submitted" && task.submissionId === submission.id;
  const offered = task.nextActions.some(({ operation }) => operation === "reviewSubmission");
  // The form outlives somebody else's verdict, so that what was typed is not lost.
  const [deciding, setDeciding] = useState(offered);
  if (offered && !deciding) setDeciding(true);
  const isReviewer = useMay("reviewSubmission");
  const drifted = task.evidence.filter(hasDrifted).length;

  useKeys({ o: togglePreviews });

  const body = (
    <div className="mx-auto w-full max-w-5xl flex-1 space-y-5 px-4 py-6 md:px-8">
      <header className="space-y-1">
        <p className="text-muted">
          {task.ref}
          {task.case && (
            <>
              {" "}
              in <bdi>{task.case.title}</bdi>
            </>
          )}
        </p>
        <h2 className="text-xl font-semibold tracking-tight">
          <CardLink card={task} className="hover:underline" />
        </h2>
        <p className="text-muted">
          Submitted by {submission.createdBy.name} <Ago at={submission.createdAt} /> ·{" "}
          {RISK[task.effectiveRisk]} risk
          {task.reviewsRequired > 1 && ` · needs ${counted(task.reviewsRequired, "approval")}`}
        </p>
        <div className="flex flex-wrap gap-1.5 pt-1 empty:hidden">
          {task.noteRefs.map((note, index) => (
            <LocatedNoteChip key={index} note={note} />
          ))}
        </div>
      </header>

      {submission.id !== latest.id ? (
        <Callout tone="warn">
          <p>A newer submission has arrived.</p>
          <Button onClick={() => setReadId(latest.id)}>Show it</Button>
        </Callout>
      ) : (
        !inReview && (
          <Callout>This is no longer in review. Its status is now “{STATUS[task.status][0]}”.</Callout>
        )
      )}
      {inReview && drifted > 0 && (
        <Callout tone="warn">
          <p>
            <span className="font-medium">
              {drifted === 1 ? "One piece of evidence has" : `${drifted} pieces of evidence have`} changed or
              gone since Docket checked.
            </span>{" "}
            Look at what is marked below before you decide.
          </p>
        </Callout>
      )}
      {task.disputed && (
        <Callout tone="warn">Its reviewers disagree. It stays here until the owner settles it.</Callout>
      )}
      {inReview && !offered && (
        <Callout>
          {isReviewer
            ? "You had a hand in this task, so somebody else has to review it."
            : "Your role can read this, and not review it."}
        </Callout>
      )}

      {task.reviews.some(({ submissionId }) => submissionId === submission.id) && (
        <Section title="Reviews so far">
          <ReviewList task={task} submission={submission} />
        </Section>
      )}
      {before && task.reviews.some(({ submissionId }) => submissionId === before.id) && (
        <Section title="Last time">
          <ReviewList task={task} submission={before} answeredBy={submission} />
        </Section>
      )}
      <Section title={`What ${submission.createdBy.name} says`}>
        <Report submission={submission} />
      </Section>
      <Effects task={task} />
      <Section title="Clauses and evidence">
        <Clauses
          task={task}
          submission={submission}
          before={before}
          unfolded
          citing={deciding}
          below={deciding ? (index) => <ClauseComment index={index} /> : undefined}
        />
      </Section>
    </div>
  );

  if (!deciding) return body;
  return (
    <ReviewForm
      key={submission.id}
      task={task}
      submission={submission}
      onDecided={() => onDecided(submission.id)}
    >
      {body}
    </ReviewForm>
  );
}

function togglePreviews(): void {
  const previews = [...document.querySelectorAll<HTMLDetailsElement>("[data-preview]")];
  const open = previews.some((preview) => !preview.open);
  for (const preview of previews) preview.open = open;
}
