import type { CollisionDetection, DroppableContainer, KeyboardCoordinateGetter } from "@dnd-kit/core";
import type { CardName } from "@/lib/contracts/views/cards";

/**
 * A place where a dragged card can be dropped: a gap between cards in an ordered lane, or the whole of an
 * unordered lane.
 */
export interface DropTarget {
  lane: string;
  /** The card above the gap, or null for the top of a lane or for a whole lane. */
  after: CardName | null;
  /** The text that a screen reader announces when a card is dragged over this drop target. */
  announcement: string;
}

export interface DraggedCard<C extends CardName = CardName> {
  card: C;
  lane: string;
  after: CardName | undefined;
}

interface MeasuredDropTarget {
  id: DroppableContainer["id"];
  lane: string;
  rect: DOMRect;
}

function measureDropTargets(containers: DroppableContainer[]): MeasuredDropTarget[] {
  return containers.flatMap(({ id, data, node }) =>
    node.current
      ? { id, lane: (data.current as DropTarget).lane, rect: node.current.getBoundingClientRect() }
      : [],
  );
}

function findNearest(
  targets: MeasuredDropTarget[],
  distance: (rect: DOMRect) => number,
): MeasuredDropTarget | undefined {
  return targets.toSorted((a, b) => distance(a.rect) - distance(b.rect))[0];
}

/** Finds the drop target for a dragged card: first the lane under the card, then the closest gap in that lane. */
export const findNearestDropTarget: CollisionDetection = ({
  droppableContainers,
  pointerCoordinates,
  collisionRect,
}) => {
  const { x, y } = pointerCoordinates ?? {
    x: collisionRect.left + collisionRect.width / 2,
    y: collisionRect.top,
  };
  const targets = measureDropTargets(droppableContainers);
  const lane = findNearest(targets, (rect) => Math.abs(rect.left + rect.width / 2 - x));
  if (!lane || Math.abs(lane.rect.left + lane.rect.width / 2 - x) > lane.rect.width * 0.75) return [];
  const target = findNearest(
    targets.filter((other) => other.lane === lane.lane),
    (rect) => Math.abs(rect.top - y),
  );
  return target ? [{ id: target.id }] : [];
};

/**
 * During a keyboard drag, makes each arrow key jump to the next drop target instead of moving the card a few
 * pixels.
 */
export const getKeyboardDragCoordinates: KeyboardCoordinateGetter = (
  event,
  { context: { droppableContainers, over } },
) => {
  const targets = measureDropTargets(droppableContainers.getEnabled());
  const here = targets.find(({ id }) => id === over?.id);
  if (!here || !event.code.startsWith("Arrow")) return undefined;
  event.preventDefault();

  const sideways = event.code === "ArrowLeft" || event.code === "ArrowRight";
  const sign = event.code === "ArrowRight" || event.code === "ArrowDown" ? 1 : -1;
  const ahead = (rect: DOMRect) => sign * (sideways ? rect.left - here.rect.left : rect.top - here.rect.top);
  const candidates = targets.filter(({ lane, rect }) => (lane !== here.lane) === sideways && ahead(rect) > 0);
  const next = findNearest(
    candidates.toSorted((a, b) => a.rect.top - b.rect.top),
    ahead,
  );
  return next && { x: next.rect.left, y: next.rect.top };
};
