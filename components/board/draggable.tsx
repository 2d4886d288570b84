import { useDraggable } from "@dnd-kit/core";
import clsx from "clsx";
import { GripVertical } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../ui/button";
import type { Held } from "./drag";

/** A pointer takes the card anywhere. The keyboard takes it by its handle, which leaves the card's links as links. */
export function Draggable({
  card,
  lane,
  after,
  movable,
  className = "px-3 py-2.5",
  children,
}: Held & { movable: boolean; className?: string; children: ReactNode }) {
  const { attributes, listeners, setNodeRef, setActivatorNodeRef, isDragging } = useDraggable({
    id: card.id,
    data: { card, lane, after } satisfies Held,
    disabled: !movable,
  });
  return (
    <li
      ref={setNodeRef}
      data-card={card.id}
      {...listeners}
      className={clsx(
        "group relative touch-manipulation rounded-lg border bg-surface shadow-xs select-none hover:border-edge/60",
        isDragging && "opacity-40",
        className,
      )}
    >
      {children}
      {movable && (
        <IconButton
          ref={setActivatorNodeRef}
          {...attributes}
          label={`Move ${card.ref}`}
          icon={GripVertical}
          className="absolute end-1 top-1.5 cursor-grab bg-surface opacity-0 group-hover:opacity-100 focus-visible:opacity-100"
        />
      )}
    </li>
  );
}
