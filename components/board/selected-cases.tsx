import type { CaseRow } from "@/lib/contracts/views/cards";
import { type Lane, LANES } from "@/lib/domain/work/case";
import { moveCachedCase } from "../data/optimistic";
import { LANE_LABELS } from "../labels/labels";
import { useCardSelection } from "./selection";
import { BulkEditToolbar } from "./selection-bar";
import { useBulkEdit, useSharedBulkEditFields, type SharedCardPatch } from "./use-bulk-edit";

export function useMoveSelectedCases(): (lane: Lane, after?: string | null) => void {
  const selection = useCardSelection();
  const bulk = useBulkEdit();
  return (lane, after = null) => {
    // Move the cards in reverse order. Each one lands above the one moved before it, so they keep their
    // original order.
    const cards = (selection.cards() as CaseRow[]).filter(({ id }) => id !== after).toReversed();
    selection.clear();
    void bulk(cards, {
      noun: "case",
      did: `moved to ${LANE_LABELS[lane]}`,
      callFor: ({ id }) => ({ name: "updateCase", input: { id, lane, after } }),
      optimistic: (client) => cards.forEach((card) => moveCachedCase(client, { ...card, lane }, after)),
    });
  };
}

export function SelectedCasesToolbar() {
  const { cards } = useCardSelection();
  const [bulk, move] = [useBulkEdit(), useMoveSelectedCases()];
  const edit = (patch: SharedCardPatch, did: string) =>
    bulk(cards(), {
      noun: "case",
      did,
      callFor: ({ id }) => ({ name: "updateCase", input: { id, ...patch } }),
    });
  return (
    <BulkEditToolbar
      noun="case"
      fields={[
        {
          label: "Move to",
          shortcut: "m",
          choices: LANES.map((lane) => [LANE_LABELS[lane], () => move(lane)]),
        },
        ...useSharedBulkEditFields(edit),
      ]}
    />
  );
}
