import { useState } from "react";
import type { ParticipantView, Who } from "@/lib/contracts/views/people";
import { RunsDialog } from "../leases/runs-dialog";
import { TextButton } from "../ui/button";

/** Whom a participant follows, and who follows it. */
export function Succession({ participant: { predecessors, successor } }: { participant: ParticipantView }) {
  const [shown, setShown] = useState<Who>();
  if (predecessors.length === 0 && !successor) return null;
  return (
    <p className="w-full text-xs text-muted">
      {predecessors.map((predecessor) => (
        <span key={predecessor.id}>
          Took over from <bdi>{predecessor.name}</bdi> (
          <TextButton aria-label={`${predecessor.name}’s runs`} onClick={() => setShown(predecessor)}>
            runs
          </TextButton>
          ).{" "}
        </span>
      ))}
      {successor && (
        <>
          Succeeded by <bdi>{successor.name}</bdi>.
        </>
      )}
      {shown && <RunsDialog of={shown} onClose={() => setShown(undefined)} />}
    </p>
  );
}
