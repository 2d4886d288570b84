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
import { type Held, jumpToSlot, nearestSlot, type Slot } from "./drag";
import { useFollowingFocus } from "./use-following-focus";
import { useLaneKeys } from "./use-lane-keys";

const heldIn = (active: Active) => active.data.current as Held;
const slotIn = (over: Over | null) => over?.data.current as Slot | undefined;

const ANNOUNCEMENTS: Announcements = {
  onDragStart: ({ active }) => `Picked up ${heldIn(active).card.title}.`,
  onDragOver: ({ over }) => slotIn(over)?.words ?? "Outside the lanes.",
  onDragEnd: ({ active, over }) =>
    `Put down ${heldIn(active).card.title}.${over ? "" : " It was not moved."}`,
  onDragCancel: ({ active }) => `${heldIn(active).card.title} was not moved.`,
};

const MOUSE = { activationConstraint: { distance: 5 } };
/** A hold, so that a swipe still scrolls. */
const TOUCH = { activationConstraint: { delay: 250, tolerance: 8 } };
const KEYBOARD = { coordinateGetter: jumpToSlot, scrollBehavior: "auto" as const };

interface Props<C extends CardName> {
  face: (card: C) => ReactNode;
  /** How many cards go along with one that is held, itself included. */
  countWith?: (card: C) => number;
  onDrop: (held: Held<C>, slot: Slot) => void;
  /** The lanes, given the card that is being held. */
  children: (held: C | undefined) => ReactNode;
}

export function Kanban<C extends CardName>({ face, countWith, onDrop, children }: Props<C>) {
  const [held, setHeld] = useState<Held<C>>();
  const lanes = useRef<HTMLDivElement>(null);
  useFollowingFocus(lanes);
  useLaneKeys(lanes);
  const sensors = useSensors(
    useSensor(MouseSensor, MOUSE),
    useSensor(TouchSensor, TOUCH),
    useSensor(KeyboardSensor, KEYBOARD),
  );
  const count = held && countWith ? countWith(held.card) : 1;
  return (
    <DndContext
      id={useId()}
      sensors={sensors}
      collisionDetection={nearestSlot}
      accessibility={{ announcements: ANNOUNCEMENTS }}
      onDragStart={({ active }) => setHeld(heldIn(active) as Held<C>)}
      onDragCancel={() => setHeld(undefined)}
      onDragEnd={({ over }) => {
        const slot = slotIn(over);
        setHeld(undefined);
        if (held && slot) onDrop(held, slot);
      }}
    >
      <div ref={lanes} className="flex min-h-0 flex-1 gap-2 overflow-x-auto p-3">
        {children(held?.card)}
      </div>
      <DragOverlay dropAnimation={null}>
        {held && (
          <div
            aria-hidden
            className="relative cursor-grabbing rounded-lg border bg-surface px-3 py-2.5 shadow-xl"
          >
            <div inert>{face(held.card)}</div>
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
