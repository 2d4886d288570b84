import { type McpTool, mcpToolForOperation } from "../tool";

const readerRoles = ["operator", "observer"] as const;

export const GUARDRAIL_TOOLS: McpTool[] = [
  mcpToolForOperation("listFindings", { name: "list_findings", roles: readerRoles, brief: (page) => page }),
  mcpToolForOperation("listSources", { name: "list_sources", roles: readerRoles, brief: (page) => page }),

  mcpToolForOperation("bindTask", {
    name: "bind_task",
    roles: ["operator"],
    effect: "changes",
    brief: (binding) => binding,
  }),
  mcpToolForOperation("bindCase", {
    name: "bind_case",
    roles: ["operator"],
    effect: "changes",
    brief: (binding) => binding,
  }),
  mcpToolForOperation("unbindTask", {
    name: "unbind_task",
    roles: ["operator"],
    effect: "changes",
    brief: () => "Unbound.",
  }),
  mcpToolForOperation("unbindCase", {
    name: "unbind_case",
    roles: ["operator"],
    effect: "changes",
    brief: () => "Unbound.",
  }),
];
