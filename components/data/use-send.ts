import { type QueryClient, useMutation, useQueryClient } from "@tanstack/react-query";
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

/** Makes calls through the server action, in order, and then reads the screen again. */
export function useSend(): Send {
  const { perform } = useDesk();
  const client = useQueryClient();
  return useMutation({
    async mutationFn({ calls, optimistic, onProgress }: Sending) {
      const rollBack = optimistic && (await showEarly(client, optimistic));
      const results: Result<OperationName>[] = [];
      for (const call of calls) {
        results.push(results.at(-1) === NO_ANSWER ? NO_ANSWER : await send(perform, call));
        onProgress?.(results.length);
      }
      if (!results.some(({ ok }) => ok)) rollBack?.();
      return results;
    },
    onSettled() {
      // Reading again while another gesture is under way would put its card back for a moment.
      if (client.isMutating() === 1) void client.invalidateQueries();
    },
  }).mutateAsync;
}

async function showEarly(
  client: QueryClient,
  optimistic: (client: QueryClient) => void,
): Promise<() => void> {
  await client.cancelQueries({ predicate: (query) => query.state.data !== undefined });
  const before = client.getQueriesData({});
  optimistic(client);
  const touched = before.filter(([key, data]) => client.getQueryData(key) !== data);
  return () => {
    for (const [key, data] of touched) client.setQueryData(key, data);
  };
}
