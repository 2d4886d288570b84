import { useDroppable } from "@dnd-kit/core";
import { useIsFetching } from "@tanstack/react-query";
import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useEffectEvent, useState } from "react";
import type { CardName } from "@/lib/contracts/views/cards";
import { isPagedQuery } from "../data/query-keys";
import type { PagedList } from "../data/queries";
import type { DropTarget } from "./drag";
import { DraggableCard } from "./draggable";
import { useCardSelection } from "./selection";

export interface LaneCardListProps<C extends CardName> {
  id: string;
  title: string;
  list: PagedList<C>;
  renderCard: (card: C) => ReactNode;
  dragged: C | undefined;
  movable: boolean;
  ordered?: boolean;
  /** Loads the next page only when the user clicks "Show more", instead of on scrolling near the end. */
  onRequest?: boolean;
}

const ESTIMATED_CARD_HEIGHT = 84;
const INITIAL_VIEWPORT = { width: 0, height: 640 };
/** The next page of a lane loads when only this many loaded cards remain below the visible ones. */
const LOAD_MORE_THRESHOLD = 15;

/**
 * The virtualised list of a lane's cards. Only the visible cards are rendered, and margins take the place of
 * the rest.
 */
export function LaneCardList<C extends CardName>({
  scroller,
  ...props
}: LaneCardListProps<C> & { scroller: HTMLElement | null }) {
  const { id, title, list, renderCard, dragged, movable, ordered, onRequest } = props;
  const { items } = list;
  const selection = useCardSelection();
  const [focused, setFocused] = useState<string>();
  const [draggedAt, focusedAt] = [dragged?.id, focused].map((kept) =>
    items.findIndex((card) => card.id === kept),
  );

  // eslint-disable-next-line react-hooks/incompatible-library -- Nothing here is memoised by a compiler.
  const virtual = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller,
    getItemKey: (index) => items[index]?.id ?? index,
    estimateSize: () => ESTIMATED_CARD_HEIGHT,
    initialRect: INITIAL_VIEWPORT,
    overscan: 2,
    useFlushSync: false,
    // Always render the focused card and the dragged card, so that scrolling them out of view does not lose
    // the focus or end the drag.
    rangeExtractor: useCallback(
      (range: Parameters<typeof defaultRangeExtractor>[0]) =>
        [...new Set([...defaultRangeExtractor(range), draggedAt ?? -1, focusedAt ?? -1])]
          .filter((at) => at >= 0)
          .sort((a, b) => a - b),
      [draggedAt, focusedAt],
    ),
  });
  const drawn = virtual.getVirtualItems();

  const isNearEnd = !onRequest && (virtual.range?.endIndex ?? 0) >= items.length - LOAD_MORE_THRESHOLD;

  const select = (event: KeyboardEvent, card: C) => {
    const { key, shiftKey, altKey, metaKey, ctrlKey } = event;
    if (!movable || altKey) return;
    if (metaKey || ctrlKey ? key !== "a" : key.toLowerCase() !== "x") return;
    event.preventDefault();
    if (key === "a") selection.add(items);
    else selection.toggle(card.id, items, shiftKey);
  };
  // The gap below the dragged card is not a drop target, because it means the same position as the gap above
  // that card.
  const gap = (after: C | null) =>
    ordered && !(after && after.id === dragged?.id) ? (
      <DropGap lane={id} title={title} after={after} />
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
              <DraggableCard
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
                {renderCard(card)}
              </DraggableCard>
              {gap(card)}
            </li>
          );
        })}
      </ul>
      {isNearEnd && list.loadMore && !list.failed && (
        <AutoLoadNextPage key={items.length} loadMore={list.loadMore} />
      )}
    </>
  );
}

/**
 * Loads a lane's next page once no paged list is fetching, because requesting a page would cancel a refetch
 * in progress.
 */
function AutoLoadNextPage({ loadMore }: { loadMore: () => void }) {
  const atRest = useIsFetching({ predicate: isPagedQuery }) === 0;
  const read = useEffectEvent(loadMore);
  useEffect(() => {
    if (atRest) read();
  }, [atRest]);
  return null;
}

function DropGap({ lane, title, after }: { lane: string; title: string; after: CardName | null }) {
  const words = `${title}, ${after ? `below ${after.title}` : "at the top"}.`;
  const { setNodeRef, isOver } = useDroppable({
    id: `${lane} ${after?.id ?? ""}`,
    data: { lane, after, announcement: words } satisfies DropTarget,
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
