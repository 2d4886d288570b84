"use client";

import clsx from "clsx";
import { useSyncExternalStore } from "react";

const never = () => () => undefined;

/** `Mod` is Command on a Mac and Control elsewhere. On a phone, a hint is left out. */
export function Key({ name, hint }: { name: string; hint?: boolean }) {
  const mod = useSyncExternalStore(
    never,
    () => (navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl"),
    () => "⌘",
  );
  return (
    <kbd
      aria-hidden={hint}
      className={clsx(
        "inline-block min-w-4.5 rounded-sm border border-current/25 px-1 text-center font-sans text-xs font-normal whitespace-nowrap capitalize",
        hint && "max-md:hidden",
      )}
    >
      {name.replace("Mod", mod)}
    </kbd>
  );
}
