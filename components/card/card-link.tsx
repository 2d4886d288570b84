import clsx from "clsx";
import { createContext, type MouseEvent, type ReactNode, use } from "react";
import { cardHref, setQueryParams } from "../data/urls";
import { Link } from "../ui/link";

/**
 * When true, a card link opens the card in a side sheet over the current screen, instead of going to the
 * card's own page.
 */
export const OpenCardInSheetContext = createContext(false);

interface Props {
  card: { ref: string; title: string };
  className?: string;
  children?: ReactNode;
}

export function CardLink({ card, className = "font-medium hover:underline", children = card.title }: Props) {
  const inPlace = use(OpenCardInSheetContext);
  const onClick = (event: MouseEvent) => {
    if (!inPlace || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    setQueryParams({ card: card.ref });
  };
  return (
    <Link
      data-item
      dir="auto"
      draggable={false}
      href={cardHref(card.ref)}
      onClick={onClick}
      className={clsx("wrap-anywhere", className)}
    >
      {children}
    </Link>
  );
}

/** Shows a card's ref beside its linked title. Children are placed below the title and aligned with it. */
export function CardRefAndTitle({ card, children }: Pick<Props, "card" | "children">) {
  return (
    <div className="flex items-baseline gap-2">
      <span className="min-w-8 shrink-0 text-xs text-muted">{card.ref}</span>
      <div className="min-w-0 space-y-0.5">
        <div>
          <CardLink card={card} />
        </div>
        {children}
      </div>
    </div>
  );
}
