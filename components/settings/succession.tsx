import { useState } from "react";
import type { ParticipantView, ParticipantSummary } from "@/lib/contracts/views/people";
import { ParticipantRunsDialog } from "../leases/runs-dialog";
import { TextButton } from "../ui/button";

/** Shows which participants this participant took over from, and who succeeded it. */
export function Succession({ participant: { predecessors, successor } }: { participant: ParticipantView }) {
  const [shown, setShown] = useState<ParticipantSummary>();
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
      {shown && <ParticipantRunsDialog of={shown} onClose={() => setShown(undefined)} />}
    </p>
  );
}
