import { QueryCache, QueryClient } from "@tanstack/react-query";
import type { OperationName } from "@/lib/contracts/operations";
import { getRefusalFromError } from "@/lib/domain/decision";
import { withSignInLock } from "./proof";
import { api } from "./queries";
import { getCachedUser } from "./query-keys";

const SHORT_POLL_MS = 30_000;
/**
 * The polling interval for queries that also get live updates, which catches data that changes with the date.
 * Each guardrails run (five minutes apart by default) triggers a refetch and restarts this interval.
 */
const LONG_POLL_MS = 6 * 60_000;
/** The live stream does not report changes to these queries, so they are polled at the short interval. */
const QUERIES_WITHOUT_EVENTS: OperationName[] = ["listRefusals", "listSignIns", "listGrants", "getMetrics"];

export function createQueryClient(onSignedOut: () => void): QueryClient {
  let checking = false;
  /**
   * Checks again before treating the user as signed out, because a read is also refused while another tab is
   * signing in.
   */
  const checkSignIn = async () => {
    checking = true;
    try {
      await withSignInLock(() => api("getMe", {}));
      void client.invalidateQueries({ predicate: ({ state }) => state.status === "error" });
    } catch (error) {
      if (getRefusalFromError(error)?.code === "unauthenticated") {
        onSignedOut();
        return;
      }
    }
    checking = false;
  };
  const hasLiveStream = () => getCachedUser(client)?.actions.includes("listEvents");

  const client: QueryClient = new QueryClient({
    queryCache: new QueryCache({
      onError(error, query) {
        const code = getRefusalFromError(error)?.code;
        if (code === "unauthenticated" && !checking) void checkSignIn();
        // Clear the data, because React Query would otherwise keep showing the last successful response.
        if (code === "not_found" || code === "forbidden") query.setState({ data: undefined });
      },
    }),
    defaultOptions: {
      queries: {
        staleTime: SHORT_POLL_MS,
        // Drop a query as soon as it leaves the screen. Only mounted queries are kept fresh, so other cached
        // data could be stale or no longer permitted.
        gcTime: 0,
        refetchOnMount: "always",
        refetchInterval: ({ queryKey: [name] }) =>
          hasLiveStream() && !QUERIES_WITHOUT_EVENTS.includes(name as OperationName)
            ? LONG_POLL_MS
            : SHORT_POLL_MS,
        retry: false,
        // Fetch even when the browser is offline, because localhost is still reachable.
        networkMode: "always",
      },
    },
  });
  return client;
}
