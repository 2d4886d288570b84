import { useDroppable } from "@dnd-kit/core";
import { useIsFetching } from "@tanstack/react-query";
import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useEffectEvent, useState } from "react";
import type { CardName } from "@/lib/contracts/views/cards";
import { isPaged } from "../data/keys";
import type { List } from "../data/queries";
import type { Slot } from "./drag";
import { Draggable } from "./draggable";
import { useSelection } from "./selection";

export interface CardsProps<C extends CardName> {
  id: string;
  title: string;
  list: List<C>;
  face: (card: C) => ReactNode;
  held: C | undefined;
  movable: boolean;
  ordered?: boolean;
  /** Further pages wait for a click, and not only for the end to come into sight. */
  onRequest?: boolean;
}

const CARD_PIXELS = 84;
const FIRST_SIGHT = { width: 0, height: 640 };
/** The next page is read when so few cards are left. */
const NEAR_END = 15;

/** A lane's cards. Only those in sight are drawn, with margins in place of the rest. */
export function Cards<C extends CardName>({
  scroller,
  ...props
}: CardsProps<C> & { scroller: HTMLElement | null }) {
  const { id, title, list, face, held, movable, ordered, onRequest } = props;
  const { items } = list;
  const selection = useSelection();
  const [focused, setFocused] = useState<string>();
  const [heldAt, focusedAt] = [held?.id, focused].map((kept) => items.findIndex((card) => card.id === kept));

  // eslint-disable-next-line react-hooks/incompatible-library -- Nothing here is memoised by a compiler.
  const virtual = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller,
    getItemKey: (index) => items[index]?.id ?? index,
    estimateSize: () => CARD_PIXELS,
    initialRect: FIRST_SIGHT,
    overscan: 2,
    useFlushSync: false,
    // Scrolled out of sight, a card must not lose the focus or drop out of the hand.
    rangeExtractor: useCallback(
      (range: Parameters<typeof defaultRangeExtractor>[0]) =>
        [...new Set([...defaultRangeExtractor(range), heldAt ?? -1, focusedAt ?? -1])]
          .filter((at) => at >= 0)
          .sort((a, b) => a - b),
      [heldAt, focusedAt],
    ),
  });
  const drawn = virtual.getVirtualItems();

  const isNearEnd = !onRequest && (virtual.range?.endIndex ?? 0) >= items.length - NEAR_END;

  const select = (event: KeyboardEvent, card: C) => {
    const { key, shiftKey, altKey, metaKey, ctrlKey } = event;
    if (!movable || altKey) return;
    if (metaKey || ctrlKey ? key !== "a" : key.toLowerCase() !== "x") return;
    event.preventDefault();
    if (key === "a") selection.add(items);
    else selection.toggle(card.id, items, shiftKey);
  };
  // The gap below the held card would be the same place as the one above it.
  const gap = (after: C | null) =>
    ordered && !(after && after.id === held?.id) ? (
      <Gap lane={id} title={title} after={after} />
    ) : (
      <div className="h-2" />
    );

  return (
    <>
      {gap(null)}
      <ul style={{ paddingBottom: virtual.getTotalSize() - (drawn.at(-1)?.end ?? 0) }}>
        {drawn.map(({ index, start }, at) => {
          const card = items[index] as C;
          return (
            <li
              key={card.id}
              ref={virtual.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={list.total}
              style={{ marginTop: start - (drawn[at - 1]?.end ?? 0) }}
              onFocus={() => setFocused(card.id)}
              onKeyDown={(event) => select(event, card)}
            >
              <Draggable
                card={card}
                lane={id}
                after={items[index - 1]}
                movable={movable}
                selecting={{
                  selected: selection.has(card.id),
                  isUnderWay: selection.count > 0,
                  toggle: (upTo) => selection.toggle(card.id, items, upTo),
                }}
              >
                {face(card)}
              </Draggable>
              {gap(card)}
            </li>
          );
        })}
      </ul>
      {isNearEnd && list.loadMore && !list.failed && <ReadOn key={items.length} loadMore={list.loadMore} />}
    </>
  );
}

/** Waits for the lanes to be at rest, since asking for a page would cancel a read that is under way. */
function ReadOn({ loadMore }: { loadMore: () => void }) {
  const atRest = useIsFetching({ predicate: isPaged }) === 0;
  const read = useEffectEvent(loadMore);
  useEffect(() => {
    if (atRest) read();
  }, [atRest]);
  return null;
}

function Gap({ lane, title, after }: { lane: string; title: string; after: CardName | null }) {
  const words = `${title}, ${after ? `below ${after.title}` : "at the top"}.`;
  const { setNodeRef, isOver } = useDroppable({
    id: `${lane} ${after?.id ?? ""}`,
    data: { lane, after, words } satisfies Slot,
  });
  return (
    <div
      ref={setNodeRef}
      className={clsx(
        "h-2 rounded-full border-y-3 border-transparent bg-clip-padding",
        isOver && "bg-accent",
      )}
    />
  );
}
