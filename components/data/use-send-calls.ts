import { type QueryClient, useQueryClient } from "@tanstack/react-query";
import type { OperationName, OperationResult } from "@/lib/contracts/operations";
import { useSession } from "./session";
import { type OperationCall, NO_RESPONSE_REFUSAL, sendOperationCall } from "./send";

export interface SendCallsOptions {
  calls: OperationCall[];
  /** Updates the query cache with the expected result before the server responds. */
  optimistic?: (client: QueryClient) => void;
  onProgress?: (done: number) => void;
}

export type SendCallsFunction = (sending: SendCallsOptions) => Promise<OperationResult<OperationName>[]>;

let pendingMutationCount = 0;

/**
 * Returns whether a change is still being sent. Refetching during that time would briefly revert its
 * optimistic update.
 */
export function hasPendingMutation(): boolean {
  return pendingMutationCount > 0;
}

/**
 * Returns a function that sends calls one after another through the server action, and then refetches the
 * data on screen.
 */
export function useSendCalls(): SendCallsFunction {
  const { perform } = useSession();
  const client = useQueryClient();
  return async ({ calls, optimistic, onProgress }) => {
    const rollBack = optimistic && applyOptimisticUpdate(client, optimistic);
    const results: OperationResult<OperationName>[] = [];
    pendingMutationCount++;
    for (const call of calls) {
      results.push(
        results.at(-1) === NO_RESPONSE_REFUSAL ? NO_RESPONSE_REFUSAL : await sendOperationCall(perform, call),
      );
      onProgress?.(results.length);
    }
    pendingMutationCount--;
    if (!results.some(({ ok }) => ok)) rollBack?.();
    if (!hasPendingMutation()) void client.invalidateQueries();
    return results;
  };
}

/**
 * Applies an optimistic update and returns a function that rolls it back. It is synchronous, so that the
 * result is drawn in the same frame as the user's action.
 */
function applyOptimisticUpdate(client: QueryClient, optimistic: (client: QueryClient) => void): () => void {
  void client.cancelQueries({ predicate: (query) => query.state.data !== undefined });
  const before = client.getQueriesData({});
  optimistic(client);
  const touched = before.filter(([key, data]) => client.getQueryData(key) !== data);
  return () => {
    for (const [key, data] of touched) client.setQueryData(key, data);
  };
}
