import type { ApiCallOptions, ApiClient } from "./client";

/**
 * Returns the day on which a repeating task is now due, or undefined for other tasks. Callers send that day when they
 * complete the task, so that two simultaneous calls do not complete two occurrences.
 */
export async function fetchCurrentOccurrence(client: ApiClient, id: string, options?: ApiCallOptions) {
  const { repeat, dueOn } = await client("getTask", { id }, options);
  return (repeat && dueOn) ?? undefined;
}
