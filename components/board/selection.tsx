import { notifyManager, useQueryClient } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useCallback, useState, useSyncExternalStore } from "react";
import type { CardName, CaseRow, TaskRow } from "@/lib/contracts/views/cards";
import { getLoadedCards } from "../data/optimistic";

interface CardSelection {
  /** The number of selected cards that are still on the board. */
  count: number;
  has: (id: string) => boolean;
  /**
   * Returns how many cards an action on the given card affects: the whole selection if the card is selected,
   * otherwise one.
   */
  countWith: (card: CardName) => number;
  /** Returns the selected cards with their latest data, in board order. */
  cards: () => (CaseRow | TaskRow)[];
  /**
   * Selects or deselects a card. With `upTo`, selects every card in the lane between this card and the last
   * one selected.
   */
  toggle: (id: string, lane: CardName[], upTo?: boolean) => void;
  add: (cards: CardName[]) => void;
  clear: () => void;
}

const SelectionContext = createContext<CardSelection | null>(null);

export function useCardSelection(): CardSelection {
  const selection = use(SelectionContext);
  if (!selection) throw new Error("This component belongs inside <SelectionProvider>.");
  return selection;
}

interface Props {
  list: "listTasks" | "listCases";
  /**
   * Identifies the current view and filters. The selection is cleared when this value changes, so that no
   * hidden card stays selected.
   */
  view: string;
  children: ReactNode;
}

export function SelectionProvider({ list, view, children }: Props) {
  const client = useQueryClient();
  const [ids, setIds] = useState(new Set<string>());
  const [madeIn, setMadeIn] = useState(view);
  if (madeIn !== view) {
    setMadeIn(view);
    setIds(new Set());
  }
  const cards = () => (ids.size === 0 ? [] : getLoadedCards(client, list).filter(({ id }) => ids.has(id)));
  const subscribe = useCallback(
    (changed: () => void) => client.getQueryCache().subscribe(notifyManager.batchCalls(changed)),
    [client],
  );
  const count = useSyncExternalStore(subscribe, () => cards().length);
  const add = (more: CardName[]) => setIds(new Set([...ids, ...more.map(({ id }) => id)]));

  const toggle: CardSelection["toggle"] = (id, lane, upTo) => {
    const [at = -1, anchor = -1] = [id, [...ids].at(-1)].map((one) =>
      lane.findIndex((card) => card.id === one),
    );
    if (upTo && anchor !== -1) add(lane.slice(Math.min(at, anchor), Math.max(at, anchor) + 1));
    else setIds(new Set(ids.has(id) ? [...ids].filter((other) => other !== id) : [...ids, id]));
  };

  return (
    <SelectionContext
      value={{
        count,
        has: (id) => ids.has(id),
        countWith: ({ id }) => (ids.has(id) ? count : 1),
        cards,
        toggle,
        add,
        clear: () => setIds(new Set()),
      }}
    >
      {children}
    </SelectionContext>
  );
}
