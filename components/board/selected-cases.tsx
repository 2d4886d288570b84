import type { Input } from "@/lib/contracts/operations";
import type { CaseRow } from "@/lib/contracts/views/cards";
import { type Lane, LANES } from "@/lib/domain/work/case";
import { placeCase } from "../data/optimistic";
import { LANE } from "../words/labels";
import { useSelection } from "./selection";
import { SelectionBar } from "./selection-bar";
import { useBulk, useCardSetters } from "./use-bulk";

export function useMoveSelected(): (lane: Lane, after?: string | null) => void {
  const selection = useSelection();
  const bulk = useBulk();
  return (lane, after = null) => {
    // The last goes first, so that each lands above it and they keep their order.
    const cards = (selection.cards() as CaseRow[]).filter(({ id }) => id !== after).toReversed();
    selection.clear();
    void bulk(cards, {
      noun: "case",
      did: `moved to ${LANE[lane]}`,
      callFor: ({ id }) => ({ name: "updateCase", input: { id, lane, after } }),
      optimistic: (client) => cards.forEach((card) => placeCase(client, { ...card, lane }, after)),
    });
  };
}

export function SelectedCases() {
  const { cards } = useSelection();
  const [bulk, move] = [useBulk(), useMoveSelected()];
  const edit = (patch: Omit<Input<"updateCase">, "id">, did: string) =>
    void bulk(cards(), {
      noun: "case",
      did,
      callFor: ({ id }) => ({ name: "updateCase", input: { id, ...patch } }),
    });
  return (
    <SelectionBar
      noun="case"
      setters={[
        { label: "Move to", shortcut: "m", choices: LANES.map((lane) => [LANE[lane], () => move(lane)]) },
        ...useCardSetters(edit),
      ]}
    />
  );
}
