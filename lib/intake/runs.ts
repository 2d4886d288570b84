import { LIMITS } from "@/lib/contracts/limits";
import type { Item } from "@/lib/domain/routing/item";

const RUN = { items: 100, characters: 2_000_000 };

/** A text that would not fit in one request keeps its start, and says so. */
const LONGEST_TEXT = 4_000_000;

export interface Run {
  items: Item[];
  /** It is not the last. */
  more: boolean;
}

/** Gathers items into runs that one request can carry. */
export async function* inRuns(items: AsyncIterable<Item> | Iterable<Item>): AsyncGenerator<Run> {
  let [run, size]: [Item[], number] = [[], 0];
  for await (const whole of items) {
    const isCut =
      whole.text.length > LONGEST_TEXT &&
      Buffer.byteLength(JSON.stringify(whole.text)) > LIMITS.itemBytes - 1_000_000;
    const item = isCut
      ? { ...whole, text: whole.text.slice(0, LONGEST_TEXT), problem: "Its text is over the limit of 25 MB." }
      : whole;
    if (run.length === RUN.items || (run.length > 0 && size + item.text.length > RUN.characters)) {
      yield { items: run, more: true };
      [run, size] = [[], 0];
    }
    run.push(item);
    size += item.text.length;
  }
  if (run.length > 0) yield { items: run, more: false };
}
