import { operations } from "@/lib/contracts/operations";
import { keysOf, pick } from "@/lib/domain/values";
import { type McpTool, defineMcpTool, mcpToolForOperation } from "../tool";
import { summariseTask, completeOrSkipTool } from "./operator";

const roles = ["operator"] as const;
const readerRoles = ["operator", "observer"] as const;

const unchanged = <T>(answer: T) => answer;

/**
 * The MCP tools for the agenda and the week. Docket works out every date in their results, in the owner's time zone.
 */
export const PLANNING_TOOLS: McpTool[] = [
  mcpToolForOperation("getCatchUp", { name: "catch_up", roles: readerRoles, brief: unchanged }),
  mcpToolForOperation("getBriefing", { name: "briefing", roles: readerRoles, brief: unchanged }),
  mcpToolForOperation("readCapture", {
    name: "read_capture",
    description:
      'Turn a line such as "Call Sam next fri" or "Pay rent every month on the 31st" into a title and the fields for add_task. For a day alone, give any title with it: "X next fri". Never work out a date yourself.',
    roles,
    brief: unchanged,
  }),
  mcpToolForOperation("listAgenda", { name: "list_agenda", roles: readerRoles, brief: unchanged }),
  mcpToolForOperation("listActiveCases", { name: "list_active_cases", roles: readerRoles, brief: unchanged }),
  mcpToolForOperation("getWeek", { name: "get_week", roles: readerRoles, brief: unchanged }),
  mcpToolForOperation("planWeek", {
    name: "plan_week",
    roles,
    effect: "changes",
    brief: (week) => pick(week, ["week", "focus", "budgets", "capacity"]),
  }),
  defineMcpTool({
    name: "weekly_review",
    requiredOperation: "walkWeeklyReview",
    description:
      "Start the weekly review, or leave a step done or skipped, and get what the next step shows. With nothing, it only says where the review stands.",
    roles,
    effect: "adds",
    input: operations.walkWeeklyReview.input,
    run: async (client, args, options) => [
      await (keysOf(args).length > 0
        ? client("walkWeeklyReview", args, options)
        : client("getWeeklyReview", {}, options)),
    ],
  }),
  completeOrSkipTool("skipOccurrence", "skip_task"),
  mcpToolForOperation("addGiftTask", { name: "add_gift_task", roles, brief: summariseTask }),
  mcpToolForOperation("addAppointment", { name: "add_appointment", roles, brief: unchanged }),
  mcpToolForOperation("updateAppointment", {
    name: "update_appointment",
    roles,
    effect: "changes",
    brief: unchanged,
  }),
  mcpToolForOperation("addPreparation", { name: "add_preparation", roles, brief: summariseTask }),
  mcpToolForOperation("listLists", { name: "list_lists", roles: readerRoles, brief: unchanged }),
  mcpToolForOperation("updateLists", { name: "update_lists", roles, effect: "changes", brief: unchanged }),
  mcpToolForOperation("addIdea", {
    name: "add_idea",
    roles,
    brief: (idea) => pick(idea, ["ref", "title", "stage"]),
  }),
  mcpToolForOperation("trackTime", { name: "track_time", roles, brief: unchanged }),
];
