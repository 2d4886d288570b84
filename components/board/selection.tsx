import { notifyManager, useQueryClient } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useCallback, useState, useSyncExternalStore } from "react";
import type { CardName, CaseRow, TaskRow } from "@/lib/contracts/views/cards";
import { rowsShown } from "../data/optimistic";

interface Selection {
  /** Of the selected cards that are still on the board. */
  count: number;
  has: (id: string) => boolean;
  /** How many a gesture on this card is meant for. */
  countWith: (card: CardName) => number;
  /** As they are now, in the board's order. */
  cards: () => (CaseRow | TaskRow)[];
  /** With `upTo`, it adds all that lie in the lane between this card and the one chosen before. */
  toggle: (id: string, lane: CardName[], upTo?: boolean) => void;
  add: (cards: CardName[]) => void;
  clear: () => void;
}

const SelectionContext = createContext<Selection | null>(null);

export function useSelection(): Selection {
  const selection = use(SelectionContext);
  if (!selection) throw new Error("This component belongs inside <SelectionProvider>.");
  return selection;
}

interface Props {
  list: "listTasks" | "listCases";
  /** The selection ends when this changes, so that nothing out of sight stays in it. */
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
  const cards = () => (ids.size === 0 ? [] : rowsShown(client, list).filter(({ id }) => ids.has(id)));
  const subscribe = useCallback(
    (changed: () => void) => client.getQueryCache().subscribe(notifyManager.batchCalls(changed)),
    [client],
  );
  const count = useSyncExternalStore(
    subscribe,
    () => cards().length,
    () => 0,
  );
  const add = (more: CardName[]) => setIds(new Set([...ids, ...more.map(({ id }) => id)]));

  const toggle: Selection["toggle"] = (id, lane, upTo) => {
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
