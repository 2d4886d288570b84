import {
  type InfiniteData,
  type keepPreviousData,
  type QueryFunctionContext,
  useInfiniteQuery,
  useQuery,
  type UseQueryOptions,
} from "@tanstack/react-query";
import { createApiClient } from "@/lib/client/client";
import { iteratePagedItems } from "@/lib/client/pages";
import type { Page } from "@/lib/contracts/fields";
import type { OperationInput, OperationName, OperationOutput } from "@/lib/contracts/operations";
import type { ParticipantView } from "@/lib/contracts/views/people";
import { throwRefusal, refuse } from "@/lib/domain/decision";
import { isDeepEqual } from "@/lib/domain/values";
import { fetchWithSignInProof } from "./proof";
import { getCachedUser } from "./query-keys";
import { useCan } from "./session";

export const api = createApiClient("", {}, fetchWithSignInProof);

/** Calls an operation, and returns undefined if that fails. */
export function tryApi<N extends OperationName>(name: N, input: OperationInput<N>) {
  return api(name, input).catch(() => undefined);
}

/** Query options for what is read once, and again only when the user's access changes. */
export const READ_ONCE = { staleTime: "static", refetchInterval: false } as const;

/**
 * Calls a read operation, but fails locally if the user lacks permission, because the server records each
 * refusal against the user.
 */
function fetchIfPermitted<N extends OperationName>(
  { client, signal }: Pick<QueryFunctionContext, "client" | "signal">,
  name: N,
  input: OperationInput<N>,
): Promise<OperationOutput<N>> {
  if (getCachedUser(client)?.actions.includes(name) === false)
    throwRefusal(refuse("forbidden", "Your access does not include this.", "Ask the owner."));
  return api(name, input, { signal });
}

type ApiQueryOptions<N extends OperationName> = Pick<
  UseQueryOptions<OperationOutput<N>>,
  "enabled" | "placeholderData" | "refetchInterval" | "staleTime"
>;

export function useApiQuery<N extends OperationName>(
  name: N,
  input: OperationInput<N>,
  options?: ApiQueryOptions<N>,
) {
  return useQuery({
    queryKey: [name, input],
    queryFn: (context) => fetchIfPermitted(context, name, input),
    ...options,
  });
}

type ListOperationName = {
  [N in OperationName]: OperationOutput<N> extends Page<unknown> ? N : never;
}[OperationName];
type ItemOf<N extends ListOperationName> = OperationOutput<N>["items"][number];

/** Reads every page of a list, for a picker that must offer all of its items. */
export function useWholeList<N extends ListOperationName>(
  name: N,
  input: OperationInput<N>,
  options?: { enabled: boolean },
) {
  return useQuery({
    queryKey: [name, input, "whole"],
    queryFn: async (context) => {
      const read = (page: object): Promise<Page<ItemOf<N>>> =>
        fetchIfPermitted(context, name, { ...input, ...page });
      const items: ItemOf<N>[] = [];
      for await (const item of iteratePagedItems(read)) items.push(item);
      return items;
    },
    ...options,
  });
}

export interface PagedList<T> {
  items: T[];
  total: number;
  loading: boolean;
  /** True if the latest fetch failed, even when earlier items are still shown. */
  failed: boolean;
  error: Error | null;
  /** Loads the next page. Undefined when there are no more pages. */
  loadMore: (() => void) | undefined;
}

interface ListOptions {
  enabled?: boolean;
  placeholderData?: typeof keepPreviousData;
  refetchInterval?: false;
  /**
   * The page size for pages after the first. Every loaded page is refetched on each change, so a long list
   * should use few, large pages.
   */
  laterPages?: number;
  /** With "static", live updates do not refetch the list. */
  staleTime?: "static";
}

interface PagedListQuery<N extends ListOperationName> extends PagedList<ItemOf<N>> {
  /** The first page's full response, for the fields that it has besides its items. */
  firstPage: OperationOutput<N> | undefined;
  isFetching: boolean;
  fetchedAt: string | undefined;
  refetch: () => void;
}

export function usePagedList<N extends ListOperationName>(
  name: N,
  input: OperationInput<N>,
  { laterPages, ...options }: ListOptions = {},
): PagedListQuery<N> {
  const query = useInfiniteQuery({
    queryKey: [name, input, "pages"],
    queryFn: ({ pageParam, ...context }): Promise<Page<ItemOf<N>>> =>
      fetchIfPermitted(context, name, {
        ...input,
        ...(pageParam && { cursor: pageParam }),
        ...(pageParam && laterPages && { limit: laterPages }),
      }),
    initialPageParam: null as string | null,
    getNextPageParam: (last) => last.nextCursor,
    structuralSharing: keepUnchangedRows,
    ...options,
  });
  return {
    items: query.data?.pages.flatMap((page) => page.items) ?? [],
    total: query.data?.pages[0]?.total ?? 0,
    loading: query.isPending,
    error: query.data ? null : query.error,
    loadMore: query.hasNextPage ? () => void query.fetchNextPage() : undefined,
    firstPage: query.data?.pages[0] as OperationOutput<N> | undefined,
    failed: query.isError,
    // These are getters because a component that reads them re-renders on every fetch, even one that returns
    // no new data.
    get isFetching() {
      return query.isFetching;
    },
    get fetchedAt() {
      return query.dataUpdatedAt ? new Date(query.dataUpdatedAt).toISOString() : undefined;
    },
    refetch: () => void query.refetch(),
  };
}

/**
 * Reuses the cached object for each unchanged row, matched by id. React Query matches by position, so one new
 * row at the top would re-render every other row.
 */
function keepUnchangedRows(before: unknown, after: unknown): unknown {
  type Rows = InfiniteData<Page<{ id?: string }>>;
  const [old, fresh] = [before as Rows | undefined, after as Rows];
  if (isDeepEqual(old, fresh)) return old;
  const known = new Map(old?.pages.flatMap(({ items }) => items.map((row) => [row.id, row])));
  const kept = (row: { id?: string }) => (isDeepEqual(known.get(row.id), row) ? known.get(row.id) : row);
  return { ...fresh, pages: fresh.pages.map((page) => ({ ...page, items: page.items.map(kept) })) };
}

export function useAllParticipants(): ParticipantView[] {
  return useWholeList("listParticipants", {}, { enabled: useCan("listParticipants") }).data ?? [];
}

export function useActiveParticipants(): ParticipantView[] {
  return useAllParticipants().filter((participant) => !participant.retiredAt);
}
