import { Ellipsis } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import { type ReactNode, useRef } from "react";
import { IconButton } from "./button";

export type MenuItem = [words: string, choose: () => void];

/** For the rarer actions, so that the common one stands alone. */
export function Menu({ label, items }: { label: string; items: MenuItem[] }) {
  return (
    <MenuOf items={items}>
      <IconButton label={label} icon={Ellipsis} />
    </MenuOf>
  );
}

/** The child is the button that opens it. */
export function MenuOf({
  items,
  children,
  ...control
}: Pick<Radix.DropdownMenuProps, "open" | "onOpenChange"> & { items: MenuItem[]; children: ReactNode }) {
  const chosen = useRef<() => void>(undefined);
  // Run once the menu has gone, so that a dialog which it opens gives focus back to the menu's button.
  const runChosen = () => {
    if (chosen.current) queueMicrotask(chosen.current);
    chosen.current = undefined;
  };
  return (
    <Radix.Root modal={false} {...control}>
      <Radix.Trigger asChild>{children}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align="end"
          sideOffset={4}
          onCloseAutoFocus={runChosen}
          className="z-40 max-h-80 max-w-80 min-w-40 overflow-y-auto rounded-lg border bg-surface p-1 shadow-lg outline-none"
        >
          {items.map(([words, choose], at) => (
            <Radix.Item
              key={at}
              onSelect={() => (chosen.current = choose)}
              className="flex h-8 cursor-pointer items-center rounded-md px-2 outline-none data-highlighted:bg-sunken"
            >
              <span className="truncate">{words}</span>
            </Radix.Item>
          ))}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
