import { type Tool, toolFor } from "../tool";

const watchers = ["operator", "observer"] as const;

export const OVERSEEING: Tool[] = [
  toolFor("listFindings", { name: "list_findings", roles: watchers, brief: (page) => page }),
  toolFor("listSources", { name: "list_sources", roles: watchers, brief: (page) => page }),

  toolFor("bindTask", {
    name: "bind_task",
    roles: ["operator"],
    effect: "changes",
    brief: (binding) => binding,
  }),
  toolFor("bindCase", {
    name: "bind_case",
    roles: ["operator"],
    effect: "changes",
    brief: (binding) => binding,
  }),
  toolFor("unbindTask", {
    name: "unbind_task",
    roles: ["operator"],
    effect: "changes",
    brief: () => "Unbound.",
  }),
  toolFor("unbindCase", {
    name: "unbind_case",
    roles: ["operator"],
    effect: "changes",
    brief: () => "Unbound.",
  }),
];
