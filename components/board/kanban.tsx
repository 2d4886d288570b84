import {
  type Active,
  type Announcements,
  DndContext,
  DragOverlay,
  KeyboardSensor,
  MouseSensor,
  type Over,
  TouchSensor,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import { type ReactNode, useId, useRef, useState } from "react";
import type { CardName } from "@/lib/contracts/views/cards";
import { type DraggedCard, getKeyboardDragCoordinates, findNearestDropTarget, type DropTarget } from "./drag";
import { useFocusFollowsCard } from "./use-focus-follows-card";
import { useLaneNavigationKeys } from "./use-lane-keys";

const getDraggedCard = (active: Active) => active.data.current as DraggedCard;
const getDropTarget = (over: Over | null) => over?.data.current as DropTarget | undefined;

const ANNOUNCEMENTS: Announcements = {
  onDragStart: ({ active }) => `Picked up ${getDraggedCard(active).card.title}.`,
  onDragOver: ({ over }) => getDropTarget(over)?.announcement ?? "Outside the lanes.",
  onDragEnd: ({ active, over }) =>
    `Put down ${getDraggedCard(active).card.title}.${over ? "" : " It was not moved."}`,
  onDragCancel: ({ active }) => `${getDraggedCard(active).card.title} was not moved.`,
};

const MOUSE_SENSOR_OPTIONS = { activationConstraint: { distance: 5 } };
/** A touch drag starts only after a long press, so that a swipe still scrolls. */
const TOUCH_SENSOR_OPTIONS = { activationConstraint: { delay: 250, tolerance: 8 } };
const KEYBOARD_SENSOR_OPTIONS = {
  coordinateGetter: getKeyboardDragCoordinates,
  scrollBehavior: "auto" as const,
};

interface Props<C extends CardName> {
  renderCard: (card: C) => ReactNode;
  /** Returns how many cards move when the given card is dragged, including that card. */
  countWith?: (card: C) => number;
  onDrop: (dragged: DraggedCard<C>, target: DropTarget) => void;
  /** Renders the lanes. The argument is the card that is being dragged, if any. */
  children: (dragged: C | undefined) => ReactNode;
}

export function Kanban<C extends CardName>({ renderCard, countWith, onDrop, children }: Props<C>) {
  const [dragged, setDragged] = useState<DraggedCard<C>>();
  const lanes = useRef<HTMLDivElement>(null);
  useFocusFollowsCard(lanes);
  useLaneNavigationKeys(lanes);
  const sensors = useSensors(
    useSensor(MouseSensor, MOUSE_SENSOR_OPTIONS),
    useSensor(TouchSensor, TOUCH_SENSOR_OPTIONS),
    useSensor(KeyboardSensor, KEYBOARD_SENSOR_OPTIONS),
  );
  const count = dragged && countWith ? countWith(dragged.card) : 1;
  return (
    <DndContext
      id={useId()}
      sensors={sensors}
      collisionDetection={findNearestDropTarget}
      accessibility={{ announcements: ANNOUNCEMENTS }}
      onDragStart={({ active }) => setDragged(getDraggedCard(active) as DraggedCard<C>)}
      onDragCancel={() => setDragged(undefined)}
      onDragEnd={({ over }) => {
        const target = getDropTarget(over);
        setDragged(undefined);
        if (dragged && target) onDrop(dragged, target);
      }}
    >
      <div ref={lanes} className="flex min-h-0 flex-1 gap-2 overflow-x-auto p-3">
        {children(dragged?.card)}
      </div>
      <DragOverlay dropAnimation={null}>
        {dragged && (
          <div
            aria-hidden
            className="relative cursor-grabbing rounded-lg border bg-surface px-3 py-2.5 shadow-xl"
          >
            <div inert>{renderCard(dragged.card)}</div>
            {count > 1 && (
              <span className="absolute -end-2 -top-2 rounded-full bg-accent px-2 py-0.5 text-xs font-medium text-on-accent">
                {count}
              </span>
            )}
          </div>
        )}
      </DragOverlay>
    </DndContext>
  );
}
