import { useState } from "react";
import { refusalIn } from "@/lib/domain/decision";
import type { Lane } from "@/lib/domain/work/case";
import { Commands } from "../agenda/commands";
import { showRefusal } from "../data/act";
import { NO_ANSWER } from "../data/send";
import { useMay } from "../data/desk";
import { api } from "../data/queries";
import { CaptureForm } from "../frame/capture";
import { useMoves } from "../moves/context";
import { Dialog } from "../ui/dialog";
import type { MenuItem } from "../ui/menu";

/** A list knows a case only by name, and a move needs the whole of it. */
export function useMoveCase(): (id: string, lane: Lane) => void {
  const { moveCase } = useMoves();
  return (id, lane) =>
    void api("getCase", { id }).then(
      (card) => moveCase(card, lane),
      (error: unknown) => showRefusal(refusalIn(error) ?? NO_ANSWER.refusal),
    );
}

export function CaseCommands({
  card: { id, title },
  paused,
  asksForStep,
}: {
  card: { id: string; title: string };
  paused?: boolean;
  asksForStep: boolean;
}) {
  const move = useMoveCase();
  const [adding, setAdding] = useState(false);
  const addStep: MenuItem = ["Add a step", () => setAdding(true)];
  if (!useMay("updateCase")) return null;
  return (
    <>
      <Commands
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
          <CaptureForm caseId={id} onDone={() => setAdding(false)} />
        </Dialog>
      )}
    </>
  );
}
