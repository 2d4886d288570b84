import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { removeFromCachedAgenda } from "../data/optimistic";
import type { MutationOptions } from "../data/use-api-mutation";
import { Button } from "../ui/button";
import { ButtonLink } from "../ui/link";
import { OverflowMenu, type MenuItem } from "../ui/menu";

/** A button's label, with either the function that the button calls or the URL that it links to. */
export type RowAction = [words: string, does: (() => unknown) | string];

interface Props {
  title: string;
  /** The actions that are shown as buttons. The last is the usual choice, and is emphasised. */
  main: (RowAction | false | undefined)[];
  more?: (MenuItem | false | undefined)[];
}

export function RowActions({ title, main, more = [] }: Props) {
  const shown = main.filter((command) => Array.isArray(command));
  const items = more.filter((item) => Array.isArray(item));
  return (
    <>
      {shown.map(([words, does], index) => {
        const look = index === shown.length - 1 ? "plain" : "quiet";
        return typeof does === "string" ? (
          <ButtonLink key={words} href={does} look={look}>
            {words}
          </ButtonLink>
        ) : (
          <Button key={words} look={look} onClick={() => void does()}>
            {words}
          </Button>
        );
      })}
      {items.length > 0 && <OverflowMenu label={`More for ${title}`} items={items} />}
    </>
  );
}

/**
 * Returns mutation options that remove an item from the agenda at once, for a change that takes the item off
 * that list.
 */
export function removesFromAgenda({ id }: AgendaItem, done?: string): MutationOptions {
  return { done, optimistic: (client) => removeFromCachedAgenda(client, id) };
}
