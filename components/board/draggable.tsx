import { useDraggable } from "@dnd-kit/core";
import clsx from "clsx";
import { GripVertical } from "lucide-react";
import { type ComponentProps, memo, type MouseEvent, type ReactNode } from "react";
import { IconButton } from "../ui/button";
import type { Held } from "./drag";

interface Props extends Held {
  movable: boolean;
  selecting?: {
    selected: boolean;
    /** Some card is selected, so a click selects rather than opens. */
    isUnderWay: boolean;
    toggle: (upTo: boolean) => void;
  };
  className?: string;
  children: ReactNode;
}

/** A pointer takes the card anywhere. The keyboard takes it by its handle, which leaves the card's links as links. */
export function Draggable({
  card,
  lane,
  after,
  movable,
  selecting,
  className = "px-3 py-2.5",
  children,
}: Props) {
  const { attributes, listeners, setNodeRef, setActivatorNodeRef, isDragging } = useDraggable({
    id: card.id,
    data: { card, lane, after } satisfies Held,
    disabled: !movable,
  });
  const selectInstead = (event: MouseEvent) => {
    // Enter on the title makes a click too, with no count, and still opens the card.
    const isOnFace = event.detail > 0 && !(event.target as Element).closest("button, label");
    if (!movable || !selecting || !isOnFace || !(selecting.isUnderWay || event.shiftKey)) return;
    event.preventDefault();
    event.stopPropagation();
    selecting.toggle(event.shiftKey);
  };

  return (
    <div
      ref={setNodeRef}
      data-card={card.id}
      {...listeners}
      onClickCapture={selectInstead}
      className={clsx(
        "group relative touch-manipulation rounded-lg border shadow-xs select-none",
        selecting?.selected
          ? "border-accent/60 bg-[color-mix(in_srgb,var(--color-accent)_7%,var(--color-surface))]"
          : "bg-surface hover:border-edge/60",
        isDragging && "opacity-40",
        className,
      )}
    >
      {children}
      {movable && selecting && (
        <label
          className={clsx(
            "absolute end-1 top-1.5 grid size-6 place-items-center bg-inherit",
            !selecting.isUnderWay && "group-hover:opacity-100 pointer-fine:opacity-0",
          )}
        >
          <input
            type="checkbox"
            // The x key does this, which spares a stop on every card.
            tabIndex={-1}
            aria-label={`Select ${card.ref}`}
            className="size-3.5"
            checked={selecting.selected}
            onChange={({ nativeEvent }) => selecting.toggle((nativeEvent as PointerEvent).shiftKey)}
          />
        </label>
      )}
      {movable && (
        <Handle
          ref={setActivatorNodeRef}
          {...attributes}
          label={`Move ${card.ref}`}
          isSecond={selecting !== undefined}
        />
      )}
    </div>
  );
}

// Memoised, because every card renders again when one is picked up or put down.
const Handle = memo(function Handle({
  isSecond,
  ...props
}: Omit<ComponentProps<typeof IconButton>, "icon"> & { isSecond: boolean }) {
  return (
    <IconButton
      {...props}
      icon={GripVertical}
      className={clsx(
        "absolute top-1.5 cursor-grab bg-inherit opacity-0 group-hover:opacity-100 focus-visible:opacity-100",
        isSecond ? "end-7" : "end-1",
      )}
    />
  );
});
