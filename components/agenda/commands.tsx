import type { AgendaItem } from "@/lib/contracts/views/agenda";
import type { Gesture } from "../data/act";
import { dropFromAgenda } from "../data/optimistic";
import { Button, buttonClass } from "../ui/button";
import { Link } from "../ui/link";
import { Menu, type MenuItem } from "../ui/menu";

/** Words, and what choosing them does or where it leads. */
export type ItemCommand = [words: string, does: (() => unknown) | string];

interface Props {
  title: string;
  /** The last is the usual one, and stands out. */
  main: (ItemCommand | false | undefined)[];
  more?: (MenuItem | false | undefined)[];
}

export function Commands({ title, main, more = [] }: Props) {
  const shown = main.filter((command) => Array.isArray(command));
  const items = more.filter((item) => Array.isArray(item));
  return (
    <>
      {shown.map(([words, does], index) => {
        const look = index === shown.length - 1 ? "plain" : "quiet";
        return typeof does === "string" ? (
          <Link key={words} href={does} className={buttonClass(look)}>
            {words}
          </Link>
        ) : (
          <Button key={words} look={look} onClick={() => void does()}>
            {words}
          </Button>
        );
      })}
      {items.length > 0 && <Menu label={`More for ${title}`} items={items} />}
    </>
  );
}

/** For a change after which the item no longer belongs where it is shown. */
export function clearing({ id }: AgendaItem, done?: string): Gesture {
  return { done, optimistic: (client) => dropFromAgenda(client, id) };
}
