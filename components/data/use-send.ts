import { type QueryClient, useQueryClient } from "@tanstack/react-query";
import type { OperationName, Result } from "@/lib/contracts/operations";
import { useDesk } from "./desk";
import { type Call, NO_ANSWER, send } from "./send";

export interface Sending {
  calls: Call[];
  /** Shows the outcome before the server has answered. */
  optimistic?: ((client: QueryClient) => void) | undefined;
  onProgress?: (done: number) => void;
}

export type Send = (sending: Sending) => Promise<Result<OperationName>[]>;

let underWay = 0;

/** Reading again meanwhile would put a gesture's card back for a moment. */
export function isSending(): boolean {
  return underWay > 0;
}

/** Makes calls through the server action, in order, and then reads the screen again. */
export function useSend(): Send {
  const { perform } = useDesk();
  const client = useQueryClient();
  return async ({ calls, optimistic, onProgress }) => {
    const rollBack = optimistic && showEarly(client, optimistic);
    const results: Result<OperationName>[] = [];
    underWay++;
    for (const call of calls) {
      results.push(results.at(-1) === NO_ANSWER ? NO_ANSWER : await send(perform, call));
      onProgress?.(results.length);
    }
    underWay--;
    if (!results.some(({ ok }) => ok)) rollBack?.();
    if (!isSending()) void client.invalidateQueries();
    return results;
  };
}

/** With no wait, so that the outcome is drawn in the same frame as the gesture's end. */
function showEarly(client: QueryClient, optimistic: (client: QueryClient) => void): () => void {
  void client.cancelQueries({ predicate: (query) => query.state.data !== undefined });
  const before = client.getQueriesData({});
  optimistic(client);
  const touched = before.filter(([key, data]) => client.getQueryData(key) !== data);
  return () => {
    for (const [key, data] of touched) client.setQueryData(key, data);
  };
}
