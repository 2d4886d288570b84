import { setImmediate } from "node:timers/promises";

const TURN_MS = 25;

/** Goes through a long list, and lets the server answer other requests meanwhile. */
export async function paced<T>(items: Iterable<T>, each: (item: T, index: number) => void): Promise<void> {
  let since = performance.now();
  let index = 0;
  for (const item of items) {
    each(item, index++);
    if (performance.now() - since < TURN_MS) continue;
    await setImmediate();
    since = performance.now();
  }
}
