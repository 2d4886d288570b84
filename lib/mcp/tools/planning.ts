import { keysOf, pick } from "@/lib/domain/values";
import { defineTool } from "../tool";
import { summariseTask, completeOrSkipTool } from "./operator";

const roles = ["operator"] as const;
const readerRoles = ["operator", "observer"] as const;

/** Docket works out every date in these tools' results, in the owner's time zone. */
export const PLANNING_TOOLS = [
  defineTool("getCatchUp", { name: "catch_up", roles: readerRoles }),
  defineTool("getBriefing", { name: "briefing", roles: readerRoles }),
  defineTool("readCapture", {
    name: "read_capture",
    description:
      'Turn a line such as "Call Sam next fri" or "Pay rent every month on the 31st" into a title and the fields for add_task. For a day alone, give any title with it: "X next fri". Never work out a date yourself.',
    roles,
  }),
  defineTool("listAgenda", { name: "list_agenda", roles: readerRoles }),
  defineTool("listActiveCases", { name: "list_active_cases", roles: readerRoles }),
  defineTool("getWeek", { name: "get_week", roles: readerRoles }),
  defineTool("planWeek", {
    name: "plan_week",
    roles,
    effect: "changes",
    brief: (week) => pick(week, ["week", "focus", "budgets", "capacity"]),
  }),
  defineTool("walkWeeklyReview", {
    name: "weekly_review",
    description:
      "Start the weekly review, or leave a step done or skipped, and get what the next step shows. With nothing, it only says where the review stands.",
    roles,
    run: async (client, args, options) => [
      await (keysOf(args).length > 0
        ? client("walkWeeklyReview", args, options)
        : client("getWeeklyReview", {}, options)),
    ],
  }),
  completeOrSkipTool("skipOccurrence", "skip_task"),
  defineTool("addGiftTask", { name: "add_gift_task", roles, brief: summariseTask }),
  defineTool("addAppointment", { name: "add_appointment", roles }),
  defineTool("updateAppointment", { name: "update_appointment", roles, effect: "changes" }),
  defineTool("addPreparation", { name: "add_preparation", roles, brief: summariseTask }),
  defineTool("listLists", { name: "list_lists", roles: readerRoles }),
  defineTool("updateLists", { name: "update_lists", roles, effect: "changes" }),
  defineTool("addIdea", {
    name: "add_idea",
    roles,
    brief: (idea) => pick(idea, ["ref", "title", "stage"]),
  }),
  defineTool("trackTime", { name: "track_time", roles }),
];
