import { MessageSquarePlus } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Input } from "@/lib/contracts/operations";
import type { TaskView } from "@/lib/contracts/views/cards";
import type { SubmissionView } from "@/lib/contracts/views/review";
import type { Decision } from "@/lib/domain/decision";
import { VERDICTS } from "@/lib/domain/review/review";
import { standing } from "@/lib/domain/review/verdict";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { useKeys } from "../data/use-keys";
import { CloseoutFields, readCloseout } from "../moves/closeout";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { useDraftState } from "../ui/drafts";
import { TextArea } from "../ui/fields";
import { Actions, Form, FormProblem, Submit, type Typed } from "../ui/form";
import { VERDICT } from "../words/labels";
import { type Verdict, Verdicts } from "./verdicts";

type Review = Input<"reviewSubmission">;

interface Props {
  task: TaskView;
  submission: SubmissionView;
  onDecided: () => void;
  /** The submission, whose clause comments and citations are fields of this form. */
  children: ReactNode;
}

const VERDICT_BUTTONS: Verdict[] = [
  { value: "reject", label: "Reject", look: "danger", shortcut: "x", needsWords: true },
  { value: "request_changes", label: "Request changes", look: "plain", shortcut: "r", needsWords: true },
  { value: "close", label: "Approve and close…", look: "plain" },
  { value: "approve", label: "Approve", shortcut: "a" },
];

export function ReviewForm({ task, submission, onDecided, children }: Props) {
  const act = useAct();
  const { me } = useDesk();
  const [closing, setClosing] = useState<Review>();
  const earlier = standing(task.reviews.filter(({ submissionId }) => submissionId === submission.id));
  const settles = me.role === "owner" && task.disputed;
  const approvers = new Set([
    me.id,
    ...earlier.filter(({ decision }) => decision === "approve").map(({ reviewer }) => reviewer.id),
  ]);
  const send = (review: Review) =>
    act("reviewSubmission", review, {
      quiet: true,
      done: `${task.ref}: ${VERDICT[review.decision][0].toLowerCase()}`,
    });

  const decide = (typed: Typed) => {
    const close = typed.text("decision") === "close";
    const decision = close ? "approve" : VERDICTS.find((verdict) => verdict === typed.text("decision"));
    // A verdict comes only from its own button, never from Enter.
    if (!decision) return undefined;
    const opposed = earlier.filter((review) => review.decision !== decision);
    const review: Review = {
      id: submission.id,
      decision,
      comment: typed.text("comment"),
      clauseComments: submission.clauses
        .map((_, clause) => ({ clause, text: typed.text(`clause-${clause}`) }))
        .filter(({ text }) => text),
      evidenceIds: typed.all("evidenceIds"),
      supersedes: settles ? (opposed.length > 0 ? opposed : earlier).map(({ id }) => id) : [],
    };
    if (!close) return send(review).then((result) => besideClauses(review, result));
    setClosing(review);
    return undefined;
  };

  const mayClose = me.role === "owner" && approvers.size >= task.reviewsRequired;
  const verdicts = VERDICT_BUTTONS.filter(({ value }) => value !== "close" || mayClose);

  return (
    <Form
      draft={submission.id}
      className="flex min-h-full flex-col"
      ownProblem
      submit={decide}
      onDone={onDecided}
    >
      {/* Enter on a checkbox presses the form's first submit button, which must not be a verdict. */}
      <button type="submit" hidden />
      {children}
      <div className="bottom-0 z-10 border-t bg-surface lg:sticky">
        <div className="mx-auto max-w-5xl space-y-2 px-4 py-3 md:px-8">
          <TextArea
            hideLabel
            compact
            label="Your comment"
            name="comment"
            placeholder="Comment (needed to request changes or reject)"
          />
          <FormProblem />
          <Verdicts of={verdicts}>
            {settles && <p className="me-auto text-muted">Your verdict settles the dispute.</p>}
          </Verdicts>
        </div>
      </div>
      {closing && (
        <Dialog
          title="Approve and close"
          about={`${task.ref} ${task.title}`}
          onClose={() => setClosing(undefined)}
        >
          <Form submit={(typed) => send({ ...closing, closeout: readCloseout(typed) })} onDone={onDecided}>
            <CloseoutFields linked={task.noteRefs} />
            <Actions>
              <Submit>Approve and close</Submit>
            </Actions>
          </Form>
        </Dialog>
      )}
    </Form>
  );
}

/** A refusal counts the comments that were sent, and the form counts clauses. */
function besideClauses({ clauseComments = [] }: Review, result: Decision<unknown>): Decision<unknown> {
  if (result.ok) return result;
  const errors = result.refusal.errors?.map(({ path, message }) => {
    const comment = clauseComments.find((_, index) => path === `clauseComments.${index}.text`);
    return { path: comment ? `clause-${comment.clause}` : path, message };
  });
  return { ...result, refusal: { ...result.refusal, errors } };
}

export function ClauseComment({ index }: { index: number }) {
  const name = `clause-${index}`;
  const [open, setOpen] = useDraftState(name, false);
  const area = useRef<HTMLTextAreaElement>(null);
  const write = () => {
    flushSync(() => setOpen(true));
    area.current?.focus();
  };
  useKeys({ [index + 1]: write });
  const label = `Comment on clause ${index + 1}`;
  if (open)
    return (
      <TextArea ref={area} hideLabel label={label} name={name} placeholder="Your comment on this clause" />
    );
  return (
    <Button
      look="quiet"
      icon={MessageSquarePlus}
      aria-label={label}
      className="-ms-3 text-xs"
      shortcut={index < 9 ? String(index + 1) : undefined}
      onClick={write}
    >
      Comment
    </Button>
  );
}
