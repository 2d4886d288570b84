import { useDroppable } from "@dnd-kit/core";
import { keepPreviousData } from "@tanstack/react-query";
import clsx from "clsx";
import { Plus } from "lucide-react";
import { useCallback, useState } from "react";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import type { CardName } from "@/lib/contracts/views/cards";
import type { Decision } from "@/lib/domain/decision";
import { IconButton } from "../ui/button";
import { TextField } from "../ui/fields";
import { Form, isImeComposing } from "../ui/form";
import { PagedListFooter } from "../ui/page";
import { LaneCardList, type LaneCardListProps } from "./lane-cards";
import type { DropTarget } from "./drag";
import { type BoardStage, BoardStageIcon } from "./stage-icon";

interface Props<C extends CardName> extends LaneCardListProps<C> {
  id: BoardStage;
  empty: string;
  /** Whether the card that is being dragged may be dropped in this lane. */
  welcomes: boolean;
  add?: { noun: string; send: (title: string) => Promise<Decision<unknown>> } | undefined;
}

/** The query options for loading the cards of a board lane. */
export const LANE_QUERY_OPTIONS = { laterPages: INPUT_LIMITS.page, placeholderData: keepPreviousData };

export function BoardLane<C extends CardName>({ empty, welcomes, add, ...cards }: Props<C>) {
  const { id, title, list, held, ordered = false } = cards;
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const [adding, setAdding] = useState(false);
  const home = list.items.some((card) => card.id === held?.id);
  const words = held && !welcomes && !home ? `${title}. It cannot go here.` : `${title}.`;
  const { setNodeRef, isOver } = useDroppable({
    id,
    disabled: ordered,
    data: { lane: id, after: null, announcement: words } satisfies DropTarget,
  });
  const attach = useCallback(
    (element: HTMLElement | null) => {
      setNodeRef(element);
      setScroller(element);
    },
    [setNodeRef],
  );

  return (
    <section
      aria-label={title}
      data-welcomes={held && !home ? welcomes : undefined}
      className={clsx(
        "flex min-w-64 flex-1 basis-0 flex-col rounded-xl border border-transparent data-[welcomes=false]:opacity-50 data-[welcomes=true]:border-dashed data-[welcomes=true]:border-accent/60 md:max-w-96 md:min-w-48",
        isOver && welcomes ? "bg-accent/10" : "bg-canvas",
      )}
    >
      <header className="flex h-10 shrink-0 items-center gap-2 ps-3 pe-2">
        <BoardStageIcon stage={id} />
        <h2 className="font-medium whitespace-nowrap">{title}</h2>
        <span className="flex-1 text-muted tabular-nums">
          {list.loading ? "" : list.total.toLocaleString("en")}
        </span>
        {add && (
          <IconButton
            label={`Add a ${add.noun} to ${title}`}
            icon={Plus}
            onClick={() => setAdding(!adding)}
          />
        )}
      </header>
      {add && adding && (
        <Form
          resetOnSuccess
          className="px-2 pb-1"
          submit={(typed) => (typed.text("title") ? add.send(typed.text("title")) : undefined)}
        >
          <TextField
            autoFocus
            hideLabel
            label={`Title of the new ${add.noun}`}
            name="title"
            placeholder="Title, then Enter"
            onKeyDown={(event) => {
              if (event.key === "Escape" && !isImeComposing(event)) setAdding(false);
            }}
          />
        </Form>
      )}
      <div
        ref={attach}
        className="relative min-h-0 flex-1 scroll-py-24 overflow-y-auto px-2 pb-2 [overflow-anchor:none]"
      >
        <LaneCardList {...cards} scroller={scroller} />
        <PagedListFooter list={list} empty={<p className="px-1 text-xs text-muted">{empty}</p>} />
      </div>
    </section>
  );
}
