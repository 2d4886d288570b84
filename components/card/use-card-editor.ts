import { useState } from "react";
import type { OperationInput } from "@/lib/contracts/operations";
import type { CardView } from "@/lib/contracts/views/cards";
import type { Decision } from "@/lib/domain/decision";
import { isDeepEqual } from "@/lib/domain/values";
import { type MutationOptions, useApiMutation } from "../data/use-api-mutation";
import { useCan } from "../data/session";
import { patchCachedCard } from "../data/optimistic";

export type CardPatch = Omit<OperationInput<"updateTask">, "id">;

export interface CardEditor {
  card: CardView;
  allowed: boolean;
  save: (patch: CardPatch, options?: MutationOptions) => Promise<Decision<unknown>>;
  /** Saves for a form, which stays as it is until the server answers, and shows a refusal itself. */
  submit: (patch: CardPatch) => Promise<Decision<unknown>>;
}

export function useCardEditor(card: CardView): CardEditor {
  const act = useApiMutation();
  const mayEditCases = useCan("updateCase");
  const isCase = "lane" in card;
  const save: CardEditor["save"] = (patch, options) =>
    act(
      isCase ? "updateCase" : "updateTask",
      { id: card.id, expectedVersion: card.version, ...patch },
      { done: "Saved", ...options },
    );
  return {
    card,
    allowed: isCase ? mayEditCases : card.nextActions.some(({ operation }) => operation === "updateTask"),
    save: (patch, options) =>
      save(patch, { optimistic: (client) => patchCachedCard(client, card.id, patch), ...options }),
    submit: (patch) => save(patch, { quiet: true }),
  };
}

/**
 * Wraps a save with the version to send as `expectedVersion`, for a form that stays open while the card may
 * change. Changes to other fields do not conflict. If the edited value itself has changed, the save is
 * refused once, so that the user sees the new value before overwriting it.
 */
export function useEditConflictCheck(card: { version: number }, value: unknown) {
  const [base, setBase] = useState({ value, version: card.version, refused: false });
  // The conflict refusal can arrive before the updated card does, so adopt the new base version only once
  // that card is shown.
  if (base.refused && card.version > base.version) setBase({ value, version: card.version, refused: false });

  return async <T extends Decision<unknown>>(send: (expectedVersion: number) => Promise<T>): Promise<T> => {
    const version = isDeepEqual(base.value, value) ? card.version : base.version;
    const result = await send(version);
    if (result.ok) setBase({ value, version: (result.value as typeof card).version, refused: false });
    else if (result.refusal.code === "version_conflict") setBase({ ...base, version, refused: true });
    return result;
  };
}
