import { defineTool } from "../tool";

const readerRoles = ["operator", "observer"] as const;

export const GUARDRAIL_TOOLS = [
  defineTool("listFindings", { name: "list_findings", roles: readerRoles }),
  defineTool("listSources", { name: "list_sources", roles: readerRoles }),

  defineTool("bindTask", { name: "bind_task", roles: ["operator"], effect: "changes" }),
  defineTool("bindCase", { name: "bind_case", roles: ["operator"], effect: "changes" }),
  defineTool("unbindTask", {
    name: "unbind_task",
    roles: ["operator"],
    effect: "changes",
    brief: () => "Unbound.",
  }),
  defineTool("unbindCase", {
    name: "unbind_case",
    roles: ["operator"],
    effect: "changes",
    brief: () => "Unbound.",
  }),
];
