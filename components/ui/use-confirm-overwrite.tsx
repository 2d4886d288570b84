import { type ReactNode, useState } from "react";
import type { Decision } from "@/lib/domain/decision";
import { ConfirmDialog } from "./form-dialog";

type SaveFunction = (replace: boolean) => Promise<Decision<unknown>>;

/**
 * Returns a save function that asks for confirmation if the save would overwrite something, and the
 * confirmation dialog to render beside the form.
 */
export function useConfirmOverwrite(
  onReplaced: () => void,
): [save: (save: SaveFunction) => ReturnType<SaveFunction>, question: ReactNode] {
  const [asked, setAsked] = useState<{ about: string; save: SaveFunction }>();
  const trySaving = async (save: SaveFunction) => {
    const result = await save(false);
    if (!result.ok && result.refusal.facts?.replaceable) setAsked({ about: result.refusal.detail, save });
    return result;
  };
  const question = asked && (
    <ConfirmDialog
      title="Replace it?"
      about={asked.about}
      button="Replace"
      submit={async () => {
        const result = await asked.save(true);
        if (result.ok) onReplaced();
        return result;
      }}
      onClose={() => setAsked(undefined)}
    />
  );
  return [trySaving, question];
}
