import type { Page } from "@/lib/contracts/fields";
import { LIMITS } from "@/lib/contracts/limits";

/** The items of a list. A page is read only when the one before it is used up. */
export async function* everyItem<T>(
  read: (page: { limit: number; cursor?: string }) => Promise<Page<T>>,
): AsyncGenerator<T> {
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page: Page<T> = await read({ limit: LIMITS.page, cursor });
    yield* page.items;
    cursor = page.nextCursor;
  }
}
