import { useEffect, useState } from "react";
import { MISCLICK_DELAY_MS } from "./control-lock";

/**
 * Keeps a list's order stable while the user is reading it, and puts new items at the end. The server's order
 * is restored after the tab has been hidden, or when `scope` changes.
 */
export function useStableListOrder<T>(items: T[], keyOf: (item: T) => string, scope?: string): T[] {
  const isRead = useIsBeingViewed(items.length > 0, scope);
  const [known, setKnown] = useState<string[]>([]);
  const keys = items.map(keyOf);
  // A removed item's position is remembered, so that an undo brings the item back to the same place.
  const order = [...new Set(isRead ? [...known, ...keys] : keys)];
  if (order.length !== known.length || order.some((key, at) => key !== known[at])) setKnown(order);
  const places = new Map(order.map((key, at) => [key, at]));
  return items.toSorted((a, b) => (places.get(keyOf(a)) ?? 0) - (places.get(keyOf(b)) ?? 0));
}

/**
 * Returns true once a list has been visible for a moment. The delay lets fresh data replace cached data
 * before the order is frozen.
 */
function useIsBeingViewed(isShown: boolean, scope: string | undefined): boolean {
  const [read, setRead] = useState<{ scope: string | undefined }>();
  useEffect(() => {
    let timer: number | undefined;
    const start = () => {
      clearTimeout(timer);
      setRead(undefined);
      if (isShown && !document.hidden) timer = window.setTimeout(() => setRead({ scope }), MISCLICK_DELAY_MS);
    };
    start();
    document.addEventListener("visibilitychange", start);
    return () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", start);
    };
  }, [isShown, scope]);
  return read !== undefined && read.scope === scope;
}
