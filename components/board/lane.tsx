import { useDroppable } from "@dnd-kit/core";
import clsx from "clsx";
import { Plus } from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";
import type { CardName } from "@/lib/contracts/views/cards";
import type { Decision } from "@/lib/domain/decision";
import type { List } from "../data/queries";
import { IconButton } from "../ui/button";
import { TextField } from "../ui/fields";
import { Form, isComposing } from "../ui/form";
import { ListEnd } from "../ui/page";
import type { Slot } from "./drag";
import { Draggable } from "./draggable";
import { type Stage, StageIcon } from "./stage-icon";

interface Props<C extends CardName> {
  id: Stage;
  title: string;
  list: List<C>;
  empty: string;
  face: (card: C) => ReactNode;
  held: C | undefined;
  /** Whether the held card may be put here. */
  welcomes: boolean;
  movable: boolean;
  ordered?: boolean;
  add?: { noun: string; send: (title: string) => Promise<Decision<unknown>> } | undefined;
}

export function Lane<C extends CardName>({
  id,
  title,
  list,
  empty,
  face,
  held,
  welcomes,
  movable,
  ordered = false,
  add,
}: Props<C>) {
  const [adding, setAdding] = useState(false);
  const home = list.items.some((card) => card.id === held?.id);
  const words = held && !welcomes && !home ? `${title}. It cannot go here.` : `${title}.`;
  const { setNodeRef, isOver } = useDroppable({
    id,
    disabled: ordered,
    data: { lane: id, after: null, words } satisfies Slot,
  });
  // The gap below the held card would be the same place as the one above it.
  const gap = (after: C | null) =>
    ordered && !(after && after.id === held?.id) && <Gap lane={id} title={title} after={after} />;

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
        <StageIcon stage={id} />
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
          resets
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
              if (event.key === "Escape" && !isComposing(event)) setAdding(false);
            }}
          />
        </Form>
      )}
      <div ref={setNodeRef} className="relative min-h-0 flex-1 overflow-y-auto px-2 pb-2">
        <ul className={ordered ? undefined : "space-y-2 pt-2"}>
          {gap(null)}
          {list.items.map((card, index) => (
            <Fragment key={card.id}>
              <Draggable card={card} lane={id} after={list.items[index - 1]} movable={movable}>
                {face(card)}
              </Draggable>
              {gap(card) || (ordered && <li aria-hidden className="h-2" />)}
            </Fragment>
          ))}
        </ul>
        <ListEnd list={list} empty={<p className="px-1 text-xs text-muted">{empty}</p>} />
      </div>
    </section>
  );
}

function Gap({ lane, title, after }: { lane: string; title: string; after: CardName | null }) {
  const words = `${title}, ${after ? `below ${after.title}` : "at the top"}.`;
  const { setNodeRef, isOver } = useDroppable({
    id: `${lane} ${after?.id ?? ""}`,
    data: { lane, after, words } satisfies Slot,
  });
  return (
    <li
      aria-hidden
      ref={setNodeRef}
      className={clsx(
        "h-2 rounded-full border-y-3 border-transparent bg-clip-padding",
        isOver && "bg-accent",
      )}
    />
  );
}
