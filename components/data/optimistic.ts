import type { InfiniteData, QueryClient } from "@tanstack/react-query";
import type { Page } from "@/lib/contracts/fields";
import type { Input, OperationName } from "@/lib/contracts/operations";
import type { CardView, CaseRow, TaskRow } from "@/lib/contracts/views/cards";
import type { CatchUpView } from "@/lib/contracts/views/agenda";
import type { Status } from "@/lib/domain/work/task";

type Row = CaseRow | TaskRow;
type Pages = InfiniteData<Page<Row>>;

/** Changes a card wherever it is open. Its version rises too, so that a second quick edit is not taken for a stale one. */
export function patchCard(client: QueryClient, id: string, patch: object): void {
  const apply = <T extends Row>(card: T): T =>
    card.id === id ? { ...card, ...patch, version: card.version + 1 } : card;
  for (const name of ["getTask", "getCase"]) {
    client.setQueriesData<CardView>(
      { queryKey: [name] },
      (card) => card && apply<CardView>("tasks" in card ? { ...card, tasks: card.tasks.map(apply) } : card),
    );
  }
}

export function placeTask(client: QueryClient, task: Pick<TaskRow, "id">, status: Status): void {
  const row = findRow(client, "listTasks", task.id);
  if (row)
    place(client, "listTasks", { ...row, status }, (input) => [input.status].flat().includes(status), null);
  patchCard(client, task.id, { status });
}

export function placeCase(client: QueryClient, card: CaseRow, after: string | null): void {
  place(client, "listCases", card, (input) => [input.lane].flat().includes(card.lane), after);
  patchCard(client, card.id, { lane: card.lane });
}

export function dropFromCatchUp(client: QueryClient, id: string): void {
  client.setQueriesData<CatchUpView>({ queryKey: ["getCatchUp"] }, (view) => {
    const groups = view?.groups.map((group) => {
      const items = group.items.filter((item) => item.id !== id);
      return { ...group, items, count: group.count - (group.items.length - items.length) };
    });
    return view && groups && { ...view, groups: groups.filter((group) => group.count > 0) };
  });
}

export function dropFromLists(client: QueryClient, name: OperationName, id: string): void {
  for (const [key, data] of lists(client, name)) {
    const pages = data?.pages.map((page) => ({
      ...page,
      items: page.items.filter((row) => row.id !== id),
      total: page.total - 1,
    }));
    if (data) client.setQueryData(key, { ...data, pages });
  }
}

function lists(client: QueryClient, name: string) {
  return client.getQueriesData<Pages>({
    queryKey: [name],
    type: "active",
    predicate: ({ queryKey }) => queryKey[2] === "pages",
  });
}

function findRow(client: QueryClient, name: string, id: string): Row | undefined {
  return lists(client, name)
    .flatMap(([, data]) => data?.pages.flatMap((page) => page.items) ?? [])
    .find((row) => row.id === id);
}

function place<N extends "listTasks" | "listCases">(
  client: QueryClient,
  name: N,
  card: Row,
  belongs: (input: Input<N>) => boolean,
  after: string | null,
): void {
  const moved = { ...card, version: card.version + 1 };
  for (const [key, data] of lists(client, name)) {
    if (!data) continue;
    const enters = belongs(key[1] as Input<N>);
    const leaves = data.pages.some((page) => page.items.some((row) => row.id === card.id));
    const pages = data.pages.map((page, index) => {
      const items = page.items
        .filter((row) => row.id !== card.id)
        .flatMap((row) => (enters && row.id === after ? [row, moved] : [row]));
      if (enters && after === null && index === 0) items.unshift(moved);
      return { ...page, items, total: page.total + Number(enters) - Number(leaves) };
    });
    client.setQueryData(key, { ...data, pages });
  }
}
