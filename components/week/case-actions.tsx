import { useState } from "react";
import { getRefusalFromError } from "@/lib/domain/decision";
import type { Lane } from "@/lib/domain/work/case";
import { RowActions } from "../agenda/row-actions";
import { showRefusalToast } from "../data/use-api-mutation";
import { NO_RESPONSE_REFUSAL } from "../data/send";
import { useCan } from "../data/session";
import { api } from "../data/queries";
import { QuickAddTaskForm } from "../shell/capture";
import { useCardMoves } from "../moves/context";
import { Dialog } from "../ui/dialog";
import type { MenuItem } from "../ui/menu";

/**
 * Returns a function that moves a case to a lane by its id. It fetches the case first, because a move needs
 * the whole record.
 */
export function useMoveCaseById(): (id: string, lane: Lane) => void {
  const { moveCase } = useCardMoves();
  return (id, lane) =>
    void api("getCase", { id }).then(
      (card) => moveCase(card, lane),
      (error: unknown) => showRefusalToast(getRefusalFromError(error) ?? NO_RESPONSE_REFUSAL.refusal),
    );
}

interface Props {
  card: { id: string; title: string; paused?: boolean };
  asksForStep: boolean;
}

export function CaseRowActions({ card: { id, title, paused }, asksForStep }: Props) {
  const move = useMoveCaseById();
  const [adding, setAdding] = useState(false);
  const addStep: MenuItem = ["Add a step", () => setAdding(true)];
  if (!useCan("updateCase")) return null;
  return (
    <>
      <RowActions
        title={title}
        main={[paused ? ["Resume", () => move(id, "doing")] : asksForStep && addStep]}
        more={[
          (paused ?? !asksForStep) && addStep,
          !paused && ["Pause", () => move(id, "paused")],
          ["Finish", () => move(id, "done")],
          ["Drop", () => move(id, "dropped")],
        ]}
      />
      {adding && (
        <Dialog title="The next step" about={title} onClose={() => setAdding(false)}>
          <QuickAddTaskForm caseId={id} onDone={() => setAdding(false)} />
        </Dialog>
      )}
    </>
  );
}
