import type { Input } from "@/lib/contracts/operations";
import { PRIORITIES, type Priority } from "@/lib/domain/work/card";
import type { Lane } from "@/lib/domain/work/case";
import { type Column, COLUMNS } from "@/lib/domain/work/lifecycle";

const FIRST_VIEW = 30;

export const FILTERS = ["q", "priority", "tag", "assignee", "case"] as const;

/** What the address narrows the board to. Only tasks have an assignee and a case. */
export interface Filter {
  domain: string | undefined;
  q: string | undefined;
  priority: Priority | undefined;
  tag: string | undefined;
  assignee: string | undefined;
  caseId: string | undefined;
}

export function filterIn(params: Record<string, string | undefined>, domain: string | undefined): Filter {
  // The server's page gets a list where a name is given twice.
  const [q, priority, tag, assignee, caseId] = FILTERS.map(
    (name) => [params[name]].flat().at(-1)?.trim() || undefined,
  );
  return { domain, q, priority: PRIORITIES.find((known) => known === priority), tag, assignee, caseId };
}

export function caseLaneQuery(lane: Lane, { domain, q, priority, tag }: Filter): Input<"listCases"> {
  return { lane, domain, q, priority, tag, limit: FIRST_VIEW };
}

/** The latest to move comes first, so a card that was just added or dropped is always in sight. */
export function taskColumnQuery(column: Column | "cancelled", filter: Filter): Input<"listTasks"> {
  return {
    ...filter,
    // A case is the narrower filter. Under both, a task added to the case could vanish into another domain.
    domain: filter.caseId ? undefined : filter.domain,
    status: column === "cancelled" ? column : COLUMNS[column],
    order: "recent",
    limit: FIRST_VIEW,
  };
}

export function isNarrowed({ q, priority, tag, assignee }: Filter): boolean {
  return [q, priority, tag, assignee].some(Boolean);
}
