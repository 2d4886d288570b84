import { useEffectEvent, useLayoutEffect } from "react";

export function isTypingInField({ isComposing, target }: KeyboardEvent): boolean {
  return (
    isComposing || (target as HTMLElement).closest("input:not([type=checkbox]), textarea, select") !== null
  );
}

/**
 * Registers single-key shortcuts for a screen. They are ignored when a global shortcut took the key, a dialog
 * or menu is open, or the user is typing.
 */
export function useKeyboardShortcuts(commands: Record<string, (() => unknown) | undefined>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { key, defaultPrevented, repeat, metaKey, ctrlKey, altKey } = event;
    if (defaultPrevented || repeat || metaKey || ctrlKey || altKey || isTypingInField(event)) return;
    if (!commands[key] || document.querySelector("[role=dialog], [role=menu]")) return;
    event.preventDefault();
    commands[key]();
  });
  // Use a layout effect so that a key pressed just as the screen appears is not missed.
  useLayoutEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
