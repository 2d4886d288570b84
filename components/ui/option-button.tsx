import type { ReactNode } from "react";

/** A full-width button for one option in a list, such as a search result. */
export function OptionButton({
  aside,
  children,
  ...props
}: {
  aside?: string;
  autoFocus?: boolean;
  onClick: () => void;
  children: ReactNode;
}) {
  return (
    <button
      type="button"
      className="flex h-8 w-full items-center gap-3 rounded-md px-2 text-start hover:bg-sunken"
      {...props}
    >
      <span dir="auto" className="flex-1 truncate">
        {children}
      </span>
      <span className="max-w-[45%] truncate text-xs text-muted">{aside}</span>
    </button>
  );
}
