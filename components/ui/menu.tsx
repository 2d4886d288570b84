import { Ellipsis } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import { useRef } from "react";
import { IconButton } from "./button";

export type MenuItem = [words: string, choose: () => void];

/** A "…" menu for less common actions, which leaves the main action as the only button. */
export function OverflowMenu({ label, items }: { label: string; items: MenuItem[] }) {
  const chosen = useRef<() => void>(undefined);
  // Run the chosen action after the menu has closed, so that a dialog that it opens returns the focus to the
  // menu's button.
  const runChosen = () => {
    if (chosen.current) queueMicrotask(chosen.current);
    chosen.current = undefined;
  };
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>
        <IconButton label={label} icon={Ellipsis} />
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align="end"
          sideOffset={4}
          onCloseAutoFocus={runChosen}
          className="z-40 min-w-40 rounded-lg border bg-surface p-1 shadow-lg outline-none"
        >
          {items.map(([words, choose]) => (
            <Radix.Item
              key={words}
              onSelect={() => (chosen.current = choose)}
              className="flex h-8 cursor-pointer items-center rounded-md px-2 outline-none data-highlighted:bg-sunken"
            >
              {words}
            </Radix.Item>
          ))}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
