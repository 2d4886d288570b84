import type { InfiniteData, QueryClient } from "@tanstack/react-query";
import type { Page } from "@/lib/contracts/fields";
import type { Input, OperationName } from "@/lib/contracts/operations";
import type { AgendaItem, CatchUpView, WeekView } from "@/lib/contracts/views/agenda";
import type { CardView, CaseRow, CaseView, ListView, TaskRow } from "@/lib/contracts/views/cards";
import type { Day } from "@/lib/domain/agenda/time";
import type { Status } from "@/lib/domain/work/task";
import { isPaged } from "./keys";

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
  const row = rowsShown(client, "listTasks").find(({ id }) => id === task.id);
  if (row)
    place(client, "listTasks", { ...row, status }, (input) => [input.status].flat().includes(status), null);
  patchCard(client, task.id, { status });
}

export function placeCase(client: QueryClient, card: CaseRow, after: string | null): void {
  place(client, "listCases", card, (input) => [input.lane].flat().includes(card.lane), after);
  patchCard(client, card.id, { lane: card.lane });
}

export function dropFromAgenda(client: QueryClient, id: string): void {
  dropFromCatchUp(client, id);
  dropFromLists(client, "listAgenda", id);
}

function dropFromCatchUp(client: QueryClient, id: string): void {
  client.setQueriesData<CatchUpView>({ queryKey: ["getCatchUp"] }, (view) => {
    const groups = view?.groups.map((group) => {
      const items = group.items.filter((item) => item.id !== id);
      return { ...group, items, count: group.count - (group.items.length - items.length) };
    });
    return view && groups && { ...view, groups: groups.filter((group) => group.count > 0) };
  });
}

export function tickLine(client: QueryClient, id: string, done: boolean): void {
  const tick = <L extends ListView>(list: L): L => ({
    ...list,
    lines: list.lines.map((line) => (line.id === id ? { ...line, done } : line)),
  });
  client.setQueriesData<CaseView>(
    { queryKey: ["getCase"] },
    (card) => card && { ...card, lists: card.lists.map(tick) },
  );
  client.setQueriesData<InfiniteData<Page<ListView>>>(
    { queryKey: ["listLists"] },
    (data) =>
      data && { ...data, pages: data.pages.map((page) => ({ ...page, items: page.items.map(tick) })) },
  );
}

/** Shows a task on its planned day, or on none. Its deadline stays where it is. */
export function placeOnDay(client: QueryClient, task: AgendaItem, plannedOn: Day | null): void {
  client.setQueriesData<WeekView>({ queryKey: ["getWeek"] }, (week) => {
    const days = week?.days.map((day) => {
      const items = day.items.filter(({ id, dated }) => id !== task.id || dated !== "plannedOn");
      const arrives = day.on === plannedOn && !items.some(({ id }) => id === task.id);
      return {
        ...day,
        items: arrives
          ? [...items, { ...task, on: day.on, dated: "plannedOn" as const, detail: "Planned" }]
          : items,
      };
    });
    return week && days && { ...week, days };
  });
  if (plannedOn) dropFromLists(client, "listAgenda", task.id);
}

export function dropFromLists(client: QueryClient, name: OperationName, id: string): void {
  for (const [key, data] of lists(client, name)) {
    if (!data?.pages.some((page) => page.items.some((row) => row.id === id))) continue;
    const pages = data.pages.map((page) => ({
      ...page,
      items: page.items.filter((row) => row.id !== id),
      total: page.total - 1,
    }));
    client.setQueryData(key, { ...data, pages });
  }
}

function lists(client: QueryClient, name: string) {
  return client.getQueriesData<Pages>({
    queryKey: [name],
    type: "active",
    predicate: isPaged,
  });
}

/** The cards of the paged lists that are on screen. */
export function rowsShown(client: QueryClient, name: "listTasks" | "listCases"): Row[] {
  return lists(client, name).flatMap(([, data]) => data?.pages.flatMap((page) => page.items) ?? []);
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
    if (!enters && !leaves) continue;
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
