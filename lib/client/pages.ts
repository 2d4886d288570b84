import type { Page } from "@/lib/contracts/fields";
import { INPUT_LIMITS } from "@/lib/contracts/limits";

/** Yields every item of a paginated list. Each page is fetched only when the previous one has been used up. */
export async function* iteratePagedItems<T>(
  read: (page: { limit: number; cursor?: string }) => Promise<Page<T>>,
): AsyncGenerator<T> {
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page: Page<T> = await read({ limit: INPUT_LIMITS.page, cursor });
    yield* page.items;
    cursor = page.nextCursor;
  }
}
