import clsx from "clsx";
import { useState } from "react";
import { hasBeenFiled } from "@/lib/domain/intake/filed";
import type { BatchView, CorrectionView } from "@/lib/contracts/views/intake";
import { summariseBatch } from "@/lib/domain/intake/message";
import { parseCardRef } from "@/lib/domain/work/card";
import { CardLink } from "../card/card-link";
import { showUndoResultToast } from "../data/undo";
import { useApiMutation } from "../data/use-api-mutation";
import { INTAKE_CHANNEL_LABELS } from "../labels/intake";
import { NOTE_WRITE_STATE_BADGES } from "../labels/vault";
import { Badge } from "../ui/badge";
import { Button, TextButton } from "../ui/button";
import { DisclosureSummary } from "../ui/disclosure";
import { Hint } from "../ui/page";
import { TimeAgo } from "../ui/time";
import { NoteChip } from "../vault/note-chip";
import { BatchUsage } from "./batch-usage";
import { CorrectFilingDialog } from "./correct-filing-dialog";

interface Props {
  batch: BatchView;
  unfolded: boolean;
  /** The page was opened by a link to this batch. */
  isAsked: boolean;
}

function scrollToRow(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: "nearest" });
}

export function ActivityBatchRow({ batch, unfolded, isAsked }: Props) {
  const act = useApiMutation();
  const [open] = useState(unfolded);
  const [correcting, setCorrecting] = useState(false);
  const { id, title, message, steps, corrections, undoneAt } = batch;
  const summary = summariseBatch(steps);
  const unwritten = batch.noteWrites.filter(({ state }) => !["written", "undone"].includes(state));
  const undo = async () => {
    const result = await act("undoBatch", { id });
    if (result.ok) showUndoResultToast(result.value.noteWrites);
  };

  return (
    <li ref={isAsked ? scrollToRow : undefined} className="px-4 py-2.5 wrap-anywhere">
      <details open={open}>
        <DisclosureSummary data-item className="flex-wrap">
          <span className="min-w-0 flex-1 basis-40">
            <bdi className={clsx("font-medium", undoneAt && "text-muted")}>{title}</bdi>
            {message && summary && <bdi className="line-clamp-2 text-xs text-muted">{summary}</bdi>}
          </span>
          {undoneAt && <Badge of={["Undone", "plain"]} />}
          {!undoneAt && corrections.length > 0 && <Badge of={["Corrected", "accent"]} />}
          {unwritten[0] && <Badge of={NOTE_WRITE_STATE_BADGES[unwritten[0].state]} />}
          <span className="text-xs text-muted">
            {message && `${INTAKE_CHANNEL_LABELS[message.channel]}, `}
            <TimeAgo at={batch.createdAt} />
          </span>
        </DisclosureSummary>
        <div className="ms-5 mt-2 space-y-3">
          <ol className="space-y-1.5">
            {steps.map((step, index) => (
              <BatchStepRow key={index} step={step} />
            ))}
          </ol>
          {batch.usage && <BatchUsage usage={batch.usage} />}
          {unwritten.map((write) => (
            <p key={write.id} className="text-xs text-muted">
              <Badge of={NOTE_WRITE_STATE_BADGES[write.state]} /> {write.path}. {write.detail}
            </p>
          ))}
          {corrections.map((correction) => (
            <CorrectionLine key={correction.id} correction={correction} />
          ))}
          <div className="flex flex-wrap gap-2 pb-1 empty:hidden">
            {!undoneAt && message?.state !== "declined" && <Button onClick={() => void undo()}>Undo</Button>}
            {!undoneAt && message && hasBeenFiled(message) && (
              <Button look="quiet" onClick={() => setCorrecting(true)}>
                Wrong person or case…
              </Button>
            )}
            {(message?.state === "undone" || message?.state === "declined") && (
              <Button onClick={() => void act("fileMessage", { id: message.id }, { done: "Filed" })}>
                File it again
              </Button>
            )}
          </div>
        </div>
      </details>
      {correcting && message && (
        <CorrectFilingDialog message={message} onClose={() => setCorrecting(false)} />
      )}
    </li>
  );
}

function BatchStepRow({ step: { did, quote, reason, ref, path } }: { step: BatchView["steps"][number] }) {
  return (
    <li>
      <span className="me-1">{did}</span>{" "}
      {ref && parseCardRef(ref) && <CardLink card={{ ref, title: ref }} className="text-accent underline" />}
      {path && <NoteChip note={{ path }} />}
      {quote && (
        <Hint>
          <bdi>“{quote}”</bdi>
        </Hint>
      )}
      {reason && <Hint>{reason}</Hint>}
    </li>
  );
}

function CorrectionLine({ correction: { id, field, from, to, fixture } }: { correction: CorrectionView }) {
  const act = useApiMutation();
  return (
    <p className="text-muted">
      You corrected the {field} {from && <>from “{from}”</>} to “{to}”.{" "}
      {fixture ? (
        "It is kept as a fixture."
      ) : (
        <TextButton onClick={() => void act("saveFixture", { id }, { done: "Kept as a fixture" })}>
          Keep as a fixture
        </TextButton>
      )}
    </p>
  );
}
