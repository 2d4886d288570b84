import { operations } from "@/lib/contracts/operations";
import { keysOf, pick } from "@/lib/domain/values";
import { type Tool, tool, toolFor } from "../tool";
import { briefTask } from "./operating";

const roles = ["operator"] as const;
const readers = ["operator", "observer"] as const;

const whole = <T>(answer: T) => answer;

/** Every day in an answer has been worked out by Docket, in the owner's zone. */
export const PLANNING: Tool[] = [
  toolFor("getCatchUp", { name: "catch_up", roles: readers, brief: whole }),
  toolFor("getBriefing", { name: "briefing", roles: readers, brief: whole }),
  toolFor("readCapture", {
    name: "read_capture",
    description:
      'Turn a line such as "Call Sam next fri" or "Pay rent every month on the 31st" into a title and the fields for add_task. For a day alone, give any title with it: "X next fri". Never work out a date yourself.',
    roles,
    brief: whole,
  }),
  toolFor("listAgenda", { name: "list_agenda", roles: readers, brief: whole }),
  toolFor("listActiveCases", { name: "list_active_cases", roles: readers, brief: whole }),
  toolFor("getWeek", { name: "get_week", roles: readers, brief: whole }),
  toolFor("planWeek", {
    name: "plan_week",
    roles,
    effect: "changes",
    brief: (week) => pick(week, ["week", "focus", "budgets", "capacity"]),
  }),
  tool({
    name: "weekly_review",
    needs: "walkWeeklyReview",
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
  toolFor("skipOccurrence", { name: "skip_task", roles, effect: "changes", brief: briefTask }),
  toolFor("addGiftTask", { name: "add_gift_task", roles, brief: briefTask }),
  toolFor("addAppointment", { name: "add_appointment", roles, brief: whole }),
  toolFor("updateAppointment", { name: "update_appointment", roles, effect: "changes", brief: whole }),
  toolFor("addPreparation", { name: "add_preparation", roles, brief: briefTask }),
  toolFor("listLists", { name: "list_lists", roles: readers, brief: whole }),
  toolFor("updateLists", { name: "update_lists", roles, effect: "changes", brief: whole }),
  toolFor("addIdea", { name: "add_idea", roles, brief: (idea) => pick(idea, ["ref", "title", "stage"]) }),
  toolFor("trackTime", { name: "track_time", roles, brief: whole }),
];
