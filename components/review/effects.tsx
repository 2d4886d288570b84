import { useRef, useState } from "react";
import type { TaskView } from "@/lib/contracts/views/cards";
import type { EffectView } from "@/lib/contracts/views/effects";
import { same } from "@/lib/domain/values";
import { GrantLink } from "../access/grant-link";
import { StandingDialog } from "../access/standing-dialog";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { Badge } from "../ui/badge";
import { TextButton } from "../ui/button";
import { TextArea } from "../ui/fields";
import { Form, type Typed } from "../ui/form";
import { Rows, Section } from "../ui/page";
import { Ago } from "../ui/time";
import { EFFECT_STATE, inWords } from "../words/labels";
import { type Verdict, Verdicts } from "./verdicts";

/** A task's requests for effects, the latest first, with the way to decide those that wait. */
export function Effects({ task, onDecided }: { task: TaskView; onDecided?: (effectId: string) => void }) {
  if (task.effects.length === 0) return null;
  // The keys are for the oldest, since a newer one may arrive unread.
  const oldest = task.effects.find(({ state }) => state === "pending");
  return (
    <Section title="Effects">
      <Rows>
        {task.effects.toReversed().map((effect) => {
          const offered = task.nextActions.some(
            ({ operation, path }) => operation === "decideEffect" && path.includes(effect.id),
          );
          return (
            <li key={effect.id} className="space-y-2 px-4 py-3 wrap-anywhere">
              <Request request={effect} />
              {offered && !task.lease && (
                <p className="text-muted">
                  {effect.requestedBy.name} no longer holds this task. An approval waits for the next run.
                </p>
              )}
              {offered && (
                <Decide
                  effect={effect}
                  keyed={onDecided !== undefined && effect === oldest}
                  onDone={() => onDecided?.(effect.id)}
                />
              )}
            </li>
          );
        })}
      </Rows>
    </Section>
  );
}

function Request({ request }: { request: EffectView }) {
  const { effect, target, summary, state, requestedBy, requestedAt, comment, usedAt } = request;
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <span className="font-medium">{inWords(effect)}</span>
        <code dir="auto" className="rounded bg-sunken px-1.5 py-0.5 text-xs whitespace-pre-wrap">
          {target}
        </code>
        <Badge of={EFFECT_STATE[state]} />
      </div>
      {/* As written and not as Markdown, which could hide part of what is being approved. */}
      <p dir="auto" className="whitespace-pre-wrap">
        {summary}
      </p>
      <p className="text-xs text-muted">
        Asked by {requestedBy.name} <Ago at={requestedAt} />
        <Decider effect={request} />
        {comment && (
          <>
            : <bdi>{comment}</bdi>
          </>
        )}
        {usedAt && (
          <>
            {" "}
            · used <Ago at={usedAt} />
          </>
        )}
      </p>
    </>
  );
}

function Decider({ effect: { state, decidedBy, authenticatedBy, grantId } }: { effect: EffectView }) {
  const isOwner = useDesk().me.role === "owner";
  if (grantId) {
    const words = "a standing permission";
    return <> · approved by {isOwner ? <GrantLink grantId={grantId}>{words}</GrantLink> : words}</>;
  }
  if (!decidedBy) return null;
  const how = authenticatedBy === "passkey" ? " with a passkey" : "";
  return ` · ${state === "declined" ? "declined" : "approved"} by ${decidedBy.name}${how}`;
}

const DECISIONS: Verdict[] = [
  { value: "decline", label: "Decline", look: "danger", shortcut: "x" },
  { value: "approve", label: "Approve once", shortcut: "a" },
];

function Decide({ effect, keyed, onDone }: { effect: EffectView; keyed: boolean; onDone: () => void }) {
  const act = useAct();
  const isOwner = useDesk().me.role === "owner";
  const [always, setAlways] = useState(false);
  const word = useRef<HTMLTextAreaElement>(null);
  const approveIfCovered = async (given: { holderId: string; effect: string; target: string }) => {
    // The dialog's fields can be changed, and then it is no answer to this request.
    if (!same(given, { holderId: effect.requestedBy.id, effect: effect.effect, target: effect.target }))
      return;
    const comment = word.current?.value.trim() || undefined;
    if ((await act("decideEffect", { id: effect.id, decision: "approve", comment })).ok) onDone();
  };
  const decide = (typed: Typed) => {
    const decision = typed.text("decision");
    if (decision !== "approve" && decision !== "decline") return undefined;
    const done = `${inWords(effect.effect)}: ${decision === "approve" ? "approved" : "declined"}`;
    return act(
      "decideEffect",
      { id: effect.id, decision, comment: typed.text("comment") || undefined },
      { quiet: true, done },
    );
  };
  return (
    <Form draft={effect.id} className="space-y-2 pt-1" submit={decide} onDone={onDone}>
      <TextArea
        ref={word}
        hideLabel
        compact
        label="A word for the worker"
        name="comment"
        placeholder="A word for the worker (optional)"
      />
      <Verdicts keyed={keyed} of={DECISIONS}>
        <p className="me-auto text-xs text-muted">
          An approval is for this alone, once, within a day.{" "}
          {isOwner && <TextButton onClick={() => setAlways(true)}>Always allow this…</TextButton>}
        </p>
      </Verdicts>
      {always && (
        <StandingDialog
          holderId={effect.requestedBy.id}
          like={effect}
          onGiven={(given) => void approveIfCovered(given)}
          onClose={() => setAlways(false)}
        />
      )}
    </Form>
  );
}
