import type { InfiniteData, QueryClient } from "@tanstack/react-query";
import type { Page } from "@/lib/contracts/fields";
import type { OperationInput, OperationName } from "@/lib/contracts/operations";
import type { AgendaItem, CatchUpView, WeekView } from "@/lib/contracts/views/agenda";
import type { CardView, CaseRow, CaseView, ListView, TaskRow } from "@/lib/contracts/views/cards";
import type { Day } from "@/lib/domain/agenda/time";
import type { TaskStatus } from "@/lib/domain/work/task";
import { isPagedQuery } from "./query-keys";

type CardRow = CaseRow | TaskRow;
type CardPages = InfiniteData<Page<CardRow>>;

/** Changes a card wherever it is open. */
export function patchCachedCard(client: QueryClient, id: string, patch: object): void {
  const apply = <T extends CardRow>(card: T): T => (card.id === id ? { ...card, ...patch } : card);
  for (const name of ["getTask", "getCase"]) {
    client.setQueriesData<CardView>(
      { queryKey: [name] },
      (card) => card && apply<CardView>("tasks" in card ? { ...card, tasks: card.tasks.map(apply) } : card),
    );
  }
}

export function moveCachedTask(client: QueryClient, task: Pick<TaskRow, "id">, status: TaskStatus): void {
  const row = getLoadedCards(client, "listTasks").find(({ id }) => id === task.id);
  if (row)
    moveInCachedLists(
      client,
      "listTasks",
      { ...row, status },
      (input) => [input.status].flat().includes(status),
      null,
    );
  patchCachedCard(client, task.id, { status });
}

export function moveCachedCase(client: QueryClient, card: CaseRow, after: string | null): void {
  moveInCachedLists(client, "listCases", card, (input) => [input.lane].flat().includes(card.lane), after);
  patchCachedCard(client, card.id, { lane: card.lane });
}

export function removeFromCachedAgenda(client: QueryClient, id: string): void {
  removeFromCachedLists(client, "listAgenda", id);
  client.setQueriesData<CatchUpView>({ queryKey: ["getCatchUp"] }, (view) => {
    const groups = view?.groups.map((group) => {
      const items = group.items.filter((item) => item.id !== id);
      return { ...group, items, count: group.count - (group.items.length - items.length) };
    });
    return view && groups && { ...view, groups: groups.filter((group) => group.count > 0) };
  });
}

export function tickCachedChecklistLine(client: QueryClient, id: string, done: boolean): void {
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

/**
 * Optimistically moves a task to a new planned day in the cached week, or unplans it if the day is null. The
 * task's deadline entry does not move.
 */
export function setCachedPlannedDay(client: QueryClient, task: AgendaItem, plannedOn: Day | null): void {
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
  if (plannedOn) removeFromCachedLists(client, "listAgenda", task.id);
}

export function removeFromCachedLists(client: QueryClient, name: OperationName, id: string): void {
  for (const [key, data] of getActivePagedQueries(client, name)) {
    if (!data?.pages.some((page) => page.items.some((row) => row.id === id))) continue;
    const pages = data.pages.map((page) => ({
      ...page,
      items: page.items.filter((row) => row.id !== id),
      total: page.total - 1,
    }));
    client.setQueryData(key, { ...data, pages });
  }
}

function getActivePagedQueries(client: QueryClient, name: string) {
  return client.getQueriesData<CardPages>({
    queryKey: [name],
    type: "active",
    predicate: isPagedQuery,
  });
}

/** Returns the cards loaded so far by the paged lists that are on screen. */
export function getLoadedCards(client: QueryClient, name: "listTasks" | "listCases"): CardRow[] {
  return getActivePagedQueries(client, name).flatMap(
    ([, data]) => data?.pages.flatMap((page) => page.items) ?? [],
  );
}

function moveInCachedLists<N extends "listTasks" | "listCases">(
  client: QueryClient,
  name: N,
  card: CardRow,
  belongs: (input: OperationInput<N>) => boolean,
  after: string | null,
): void {
  for (const [key, data] of getActivePagedQueries(client, name)) {
    if (!data) continue;
    const enters = belongs(key[1] as OperationInput<N>);
    const leaves = data.pages.some((page) => page.items.some((row) => row.id === card.id));
    if (!enters && !leaves) continue;
    const pages = data.pages.map((page, index) => {
      const items = page.items
        .filter((row) => row.id !== card.id)
        .flatMap((row) => (enters && row.id === after ? [row, card] : [row]));
      if (enters && after === null && index === 0) items.unshift(card);
      return { ...page, items, total: page.total + Number(enters) - Number(leaves) };
    });
    client.setQueryData(key, { ...data, pages });
  }
}
