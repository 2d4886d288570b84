import clsx from "clsx";
import { useState } from "react";
import type { BatchView, CorrectionView } from "@/lib/contracts/views/intake";
import { parseRef } from "@/lib/domain/work/card";
import { CardLink } from "../card/card-link";
import { useAct } from "../data/act";
import { announceUndo } from "../data/undo";
import { Badge } from "../ui/badge";
import { Button, TextButton } from "../ui/button";
import { Summary } from "../ui/disclosure";
import { Ago } from "../ui/time";
import { NoteChip } from "../vault/note-chip";
import { CHANNEL } from "../words/intake";
import { WRITE_STATE } from "../words/vault";
import { CorrectDialog } from "./correct-dialog";

export function BatchRow({ batch, unfolded }: { batch: BatchView; unfolded: boolean }) {
  const act = useAct();
  const [open] = useState(unfolded);
  const [correcting, setCorrecting] = useState(false);
  const { id, title, message, steps, corrections, undoneAt } = batch;
  const unwritten = batch.noteWrites.filter(({ state }) => !["written", "undone"].includes(state));
  const undo = async () => {
    const result = await act("undoBatch", { id });
    if (result.ok) announceUndo(result.value.noteWrites);
  };

  return (
    <li className="px-4 py-2.5 wrap-anywhere">
      <details open={open}>
        <Summary data-item className="flex-wrap">
          <bdi className={clsx("min-w-0 flex-1 basis-40 font-medium", undoneAt && "text-muted")}>{title}</bdi>
          {undoneAt && <Badge of={["Undone", "plain"]} />}
          {!undoneAt && corrections.length > 0 && <Badge of={["Corrected", "accent"]} />}
          {unwritten[0] && <Badge of={WRITE_STATE[unwritten[0].state]} />}
          <span className="text-xs text-muted">
            {message && `${CHANNEL[message.channel]}, `}
            <Ago at={batch.createdAt} />
          </span>
        </Summary>
        <div className="ms-5 mt-2 space-y-3">
          <ol className="space-y-1.5">
            {steps.map((step, index) => (
              <Step key={index} step={step} />
            ))}
          </ol>
          {unwritten.map((write) => (
            <p key={write.id} className="text-xs text-muted">
              <Badge of={WRITE_STATE[write.state]} /> {write.path}. {write.detail}
            </p>
          ))}
          {corrections.map((correction) => (
            <CorrectionLine key={correction.id} correction={correction} />
          ))}
          <div className="flex flex-wrap gap-2 pb-1 empty:hidden">
            {!undoneAt && message?.state !== "declined" && <Button onClick={() => void undo()}>Undo</Button>}
            {!undoneAt && message?.state === "applied" && (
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
      {correcting && message && <CorrectDialog message={message} onClose={() => setCorrecting(false)} />}
    </li>
  );
}

function Step({ step: { did, reason, ref, path } }: { step: BatchView["steps"][number] }) {
  return (
    <li>
      <span className="me-1">{did}</span>{" "}
      {ref && parseRef(ref) && <CardLink card={{ ref, title: ref }} className="text-accent underline" />}
      {path && <NoteChip note={{ path }} />}
      {reason && <p className="text-xs text-muted">{reason}</p>}
    </li>
  );
}

function CorrectionLine({ correction: { id, field, from, to, fixture } }: { correction: CorrectionView }) {
  const act = useAct();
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
