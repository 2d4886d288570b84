import { useDraggable } from "@dnd-kit/core";
import clsx from "clsx";
import { GripVertical } from "lucide-react";
import { type ComponentProps, memo, type MouseEvent, type ReactNode } from "react";
import { IconButton } from "../ui/button";
import type { DraggedCard } from "./drag";

interface Props extends DraggedCard {
  movable: boolean;
  selecting?: {
    selected: boolean;
    /**
     * True when at least one card is selected. Clicking a card then toggles its selection instead of opening
     * it.
     */
    isUnderWay: boolean;
    toggle: (upTo: boolean) => void;
  };
  className?: string;
  children: ReactNode;
}

/**
 * Makes a card draggable. A pointer can grab the card anywhere, but the keyboard uses a handle, so that the
 * links on the card still work.
 */
export function DraggableCard({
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
    data: { card, lane, after } satisfies DraggedCard,
    disabled: !movable,
  });
  const selectInstead = (event: MouseEvent) => {
    // Pressing Enter on the title also fires a click, with `detail` 0. That click must still open the card.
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
            // The x key selects a card, so the checkbox is left out of the tab order to save a tab stop on
            // every card.
            tabIndex={-1}
            aria-label={`Select ${card.ref}`}
            className="size-3.5"
            checked={selecting.selected}
            onChange={({ nativeEvent }) => selecting.toggle((nativeEvent as PointerEvent).shiftKey)}
          />
        </label>
      )}
      {movable && (
        <DragHandle
          ref={setActivatorNodeRef}
          {...attributes}
          label={`Move ${card.ref}`}
          isSecond={selecting !== undefined}
        />
      )}
    </div>
  );
}

// The drag handle is memoised because every card re-renders when a drag starts or ends.
const DragHandle = memo(function Handle({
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
