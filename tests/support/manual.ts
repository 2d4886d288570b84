import { formatAllowedRoles } from "@/lib/contracts/openapi";
import { operations } from "@/lib/contracts/operations";
import type { Operation } from "@/lib/contracts/operation";
import { EVENT_TYPES } from "@/lib/domain/history/event";
import { TASK_TRANSITIONS, type LifecycleTransition } from "@/lib/domain/work/lifecycle";

// The parts of the manual that are read from the code.

export function routeTableMarkdown(): string {
  const rows = Object.values<Operation>(operations).map(
    (operation) =>
      `| \`${operation.method} ${operation.path}\` | ${formatAllowedRoles(operation)} | ${operation.description} |`,
  );
  return ["| Route | Who | What it does |", "|---|---|---|", ...rows].join("\n");
}

export function eventTableMarkdown(): string {
  const types = EVENT_TYPES.map((type) => type.split("."));
  const rows = [...new Set(types.map(([subject]) => subject))].map((subject) => {
    const endings = types.flatMap(([of, ending]) => (of === subject ? `\`${ending}\`` : []));
    return `| \`${subject}.\` | ${endings.join(", ")} |`;
  });
  return ["| An event's type starts | And ends |", "|---|---|", ...rows].join("\n");
}

export function lifecycleDiagram(kind: NonNullable<LifecycleTransition["only"]>): string {
  const movers = new Map<string, string[]>();
  for (const { from, to, by, only = kind } of TASK_TRANSITIONS) {
    if (only !== kind) continue;
    for (const status of from) {
      if (kind === "todo" && (status === "claimed" || status === "submitted")) continue;
      movers.set(`${status} --> ${to}`, [...new Set([...(movers.get(`${status} --> ${to}`) ?? []), ...by])]);
    }
  }
  const arrows = [...movers].map(([arrow, by]) => `  ${arrow}: ${by.join(", ")}`);
  return ["```mermaid", "stateDiagram-v2", ...arrows, "```"].join("\n");
}
