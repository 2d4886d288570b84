import { z } from "zod";
import { filled } from "@/lib/contracts/fields";
import { operations } from "@/lib/contracts/operations";
import type { CaseView, TaskRow } from "@/lib/contracts/views/cards";
import { pick } from "@/lib/domain/values";
import { type Tool, tool, toolFor } from "../tool";

const roles = ["operator"] as const;

const briefCase = (card: CaseView) => pick(card, ["id", "ref", "title", "lane", "domain", "version"]);
export const briefTask = (task: TaskRow) =>
  pick(task, ["id", "ref", "title", "status", "dueOn", "plannedOn", "version"]);

export const OPERATING: Tool[] = [
  toolFor("createCase", {
    name: "create_case",
    description: "Open a case: an outcome that holds tasks. Search first, so as not to open it twice.",
    roles,
    brief: briefCase,
  }),
  toolFor("getCase", {
    name: "get_case",
    roles: ["operator", "observer"],
    brief: (card) => ({
      ...briefCase(card),
      ...pick(card, ["summary", "priority", "dueOn", "tags", "noteRefs", "lists", "droppedTasks"]),
      tasks: card.tasks.map(briefTask),
      messages: card.messages.map((message) =>
        pick(message, ["id", "channel", "occurredAt", "title", "from", "sourceNote"]),
      ),
    }),
  }),
  toolFor("updateCase", { name: "update_case", roles, effect: "changes", brief: briefCase }),
  toolFor("createTask", { name: "add_task", roles, brief: briefTask }),
  tool({
    name: "update_task",
    needs: "updateTask",
    description:
      "Edit a to-do or a draft. With `to`, move it instead: to waiting takes a wait, and to cancelled a reason.",
    roles,
    effect: "changes",
    input: operations.updateTask.input.extend({
      to: z.enum(["ready", "waiting", "blocked", "cancelled"]).optional(),
      reason: filled().optional(),
    }),
    run: async (client, args, options) => [
      briefTask(await client(args.to ? "moveTask" : "updateTask", args as never, options)),
    ],
  }),
  toolFor("completeTask", { name: "complete_task", roles, effect: "changes", brief: briefTask }),
  toolFor("markSeen", {
    name: "mark_seen",
    description:
      "Record that you have reported the catch-up, so that its next `since` starts here. The owner's own is not affected.",
    roles,
    brief: (seen) => pick(seen, ["seenAt"]),
  }),
];
