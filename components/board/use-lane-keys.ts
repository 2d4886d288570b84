import type { RefObject } from "react";
import { useKeyboardShortcuts } from "../data/use-keyboard-shortcuts";

/** Makes `h`, `l` and the left and right arrows focus the card at the nearest height in the next non-empty lane. */
export function useLaneNavigationKeys(lanes: RefObject<HTMLElement | null>): void {
  const sideways = (step: number) => () => {
    const cardsIn = (lane: Element) => [...lane.querySelectorAll<HTMLElement>("[data-item]")];
    const filled = [...(lanes.current?.children ?? [])].filter((lane) => cardsIn(lane).length > 0);
    const at = filled.findIndex((lane) => lane.contains(document.activeElement));
    const next = filled[at === -1 ? 0 : at + step];
    const topOf = (element: Element | null) => element?.getBoundingClientRect().top ?? 0;
    const distance = (card: Element) => Math.abs(topOf(card) - topOf(document.activeElement));
    if (next)
      cardsIn(next)
        .sort((a, b) => distance(a) - distance(b))[0]
        ?.focus();
  };
  useKeyboardShortcuts({ h: sideways(-1), l: sideways(1), ArrowLeft: sideways(-1), ArrowRight: sideways(1) });
}
