import { setImmediate } from "node:timers/promises";

const TIME_SLICE_MS = 25;

/** Yields to the event loop regularly, so that the server can answer other requests. */
export async function forEachWithoutBlocking<T>(
  items: Iterable<T>,
  each: (item: T, index: number) => void,
): Promise<void> {
  let since = performance.now();
  let index = 0;
  for (const item of items) {
    each(item, index++);
    if (performance.now() - since < TIME_SLICE_MS) continue;
    await setImmediate();
    since = performance.now();
  }
}
