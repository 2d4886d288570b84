import { useEffectEvent, useLayoutEffect } from "react";

export function isTyping({ isComposing, target }: KeyboardEvent): boolean {
  return (
    isComposing || (target as HTMLElement).closest("input:not([type=checkbox]), textarea, select") !== null
  );
}

/** A screen's own single keys. They give way to the frame's, to a dialog, and to typing. */
export function useKeys(commands: Record<string, (() => unknown) | undefined>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { key, defaultPrevented, repeat, metaKey, ctrlKey, altKey } = event;
    if (defaultPrevented || repeat || metaKey || ctrlKey || altKey || isTyping(event)) return;
    if (!commands[key] || document.querySelector("[role=dialog], [role=menu]")) return;
    event.preventDefault();
    commands[key]();
  });
  // Not a passive effect, or a key that is pressed as the screen appears would be lost.
  useLayoutEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
