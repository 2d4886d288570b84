import { type RefObject, useEffect } from "react";

/**
 * Keeps keyboard focus on a card when it moves to another lane. React remounts the card there, which would
 * otherwise lose the focus.
 */
export function useFocusFollowsCard(lanes: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const root = lanes.current;
    if (!root) return;
    let place: { element: Element; selector: string } | undefined;
    const closed = new AbortController();

    const remember = (element: Element) => {
      const id = element.closest("[data-card]")?.getAttribute("data-card");
      place =
        id && element.matches(":focus-visible")
          ? { element, selector: `[data-card="${id}"] ${element.localName}` }
          : undefined;
    };
    const forget = () => (place = undefined);
    for (const type of ["focusin", "keydown"])
      document.addEventListener(type, ({ target }) => remember(target as Element), {
        signal: closed.signal,
      });
    document.addEventListener("pointerdown", forget, { signal: closed.signal });

    const observer = new MutationObserver(() => {
      if (place && !place.element.isConnected) root.querySelector<HTMLElement>(place.selector)?.focus();
    });
    observer.observe(root, { childList: true, subtree: true });
    return () => {
      closed.abort();
      observer.disconnect();
    };
  }, [lanes]);
}
