import clsx from "clsx";

/**
 * Displays a keyboard key. `Mod` is shown as ⌘ on a Mac and as Ctrl elsewhere. With `hint`, the key is hidden
 * on phones and from screen readers.
 */
export function KeyboardKey({ name, hint }: { name: string; hint?: boolean }) {
  const mod = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";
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
