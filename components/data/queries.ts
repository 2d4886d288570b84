import {
  type InfiniteData,
  type keepPreviousData,
  useInfiniteQuery,
  useQuery,
  type UseQueryOptions,
} from "@tanstack/react-query";
import { createClient } from "@/lib/client/client";
import type { Page } from "@/lib/contracts/fields";
import type { Input, OperationName, Output } from "@/lib/contracts/operations";
import type { ParticipantView } from "@/lib/contracts/views/people";
import { same } from "@/lib/domain/values";
import { useMay } from "./desk";
import { EVERYBODY, one, paged } from "./keys";

export const api = createClient("");

type Options<N extends OperationName> = Pick<
  UseQueryOptions<Output<N>>,
  "enabled" | "placeholderData" | "refetchInterval" | "staleTime"
>;

export function useRead<N extends OperationName>(name: N, input: Input<N>, options?: Options<N>) {
  return useQuery({
    queryKey: one(name, input),
    queryFn: ({ signal }) => api(name, input, { signal }),
    ...options,
  });
}

type ListName = { [N in OperationName]: Output<N> extends Page<unknown> ? N : never }[OperationName];
type ItemOf<N extends ListName> = Output<N>["items"][number];

export interface List<T> {
  items: T[];
  total: number;
  loading: boolean;
  /** The last read failed, whatever is still shown. */
  failed: boolean;
  error: Error | null;
  /** There while another page is. */
  loadMore: (() => void) | undefined;
}

interface ListOptions {
  enabled?: boolean;
  placeholderData?: typeof keepPreviousData;
  refetchInterval?: false;
  /** The size of the pages after the first. Each is read again at every change, so a long list wants few. */
  laterPages?: number;
  /** Live updates pass it by. */
  staleTime?: "static";
}

interface ListRead<N extends ListName> extends List<ItemOf<N>> {
  /** For what an answer says besides its items. */
  first: Output<N> | undefined;
  reading: boolean;
  readAt: string | undefined;
  readAgain: () => void;
}

export function useList<N extends ListName>(
  name: N,
  input: Input<N>,
  { laterPages, ...options }: ListOptions = {},
): ListRead<N> {
  const query = useInfiniteQuery({
    queryKey: paged(name, input),
    queryFn: ({ pageParam, signal }): Promise<Page<ItemOf<N>>> =>
      api(
        name,
        {
          ...input,
          ...(pageParam && { cursor: pageParam }),
          ...(pageParam && laterPages && { limit: laterPages }),
        },
        { signal },
      ),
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
    first: query.data?.pages[0] as Output<N> | undefined,
    failed: query.isError,
    // Whoever looks at these is drawn again at every read, even one that brings nothing new.
    get reading() {
      return query.isFetching;
    },
    get readAt() {
      return query.dataUpdatedAt ? new Date(query.dataUpdatedAt).toISOString() : undefined;
    },
    readAgain: () => void query.refetch(),
  };
}

/** React Query compares rows by their place, so one new row at the top would have all the others drawn again. */
function keepUnchangedRows(before: unknown, after: unknown): unknown {
  type Rows = InfiniteData<Page<{ id?: string }>>;
  const [old, fresh] = [before as Rows | undefined, after as Rows];
  if (same(old, fresh)) return old;
  const known = new Map(old?.pages.flatMap(({ items }) => items.map((row) => [row.id, row])));
  const kept = (row: { id?: string }) => (same(known.get(row.id), row) ? known.get(row.id) : row);
  return { ...fresh, pages: fresh.pages.map((page) => ({ ...page, items: page.items.map(kept) })) };
}

export function useEverybody(): ParticipantView[] {
  const [name, input] = EVERYBODY;
  return useRead(name, input, { enabled: useMay(name) }).data?.items ?? [];
}

/** Those who have not been retired. */
export function useParticipants(): ParticipantView[] {
  return useEverybody().filter((participant) => !participant.retiredAt);
}
