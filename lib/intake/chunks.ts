import { LIMITS } from "@/lib/contracts/limits";
import type { Item } from "@/lib/domain/routing/item";

const CHUNK = { items: 100, characters: 2_000_000 };

/** A text that would not fit in one request keeps its start, and says so. */
const LONGEST_TEXT = 4_000_000;

export interface Chunk {
  items: Item[];
  /** It is not the last. */
  more: boolean;
}

/** Gathers items into chunks that one request can carry. */
export async function* inChunks(items: AsyncIterable<Item> | Iterable<Item>): AsyncGenerator<Chunk> {
  let [chunk, size]: [Item[], number] = [[], 0];
  for await (const whole of items) {
    const isCut =
      whole.text.length > LONGEST_TEXT &&
      Buffer.byteLength(JSON.stringify(whole.text)) > LIMITS.itemBytes - 1_000_000;
    const item = isCut
      ? { ...whole, text: whole.text.slice(0, LONGEST_TEXT), problem: "Its text is over the limit of 25 MB." }
      : whole;
    if (chunk.length === CHUNK.items || (chunk.length > 0 && size + item.text.length > CHUNK.characters)) {
      yield { items: chunk, more: true };
      [chunk, size] = [[], 0];
    }
    chunk.push(item);
    size += item.text.length;
  }
  if (chunk.length > 0) yield { items: chunk, more: false };
}
