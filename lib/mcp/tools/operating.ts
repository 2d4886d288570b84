import { z } from "zod";
import { filled } from "@/lib/contracts/fields";
import { operations } from "@/lib/contracts/operations";
import type { CaseView, TaskRow } from "@/lib/contracts/views/cards";
import { pick } from "@/lib/domain/values";
import { namesCase } from "@/lib/domain/work/card";
import { isTodo, POLICY_FIELDS } from "@/lib/domain/work/policy";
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
  toolFor("getTask", {
    name: "get_task",
    description: "Read one task: its dates, its policy, who holds it, and its comments.",
    roles: ["operator", "observer"],
    brief: (task) => ({
      ...briefTask(task),
      ...pick(task, ["summary", "priority", "domain", "tags", "noteRefs", "case", "repeat", "wait"]),
      ...pick(task, ["nextAction", "dependencies", "disputed"]),
      ...(!isTodo(task) && { policy: pick(task, POLICY_FIELDS), heldBy: task.lease?.holder.name }),
      comments: task.comments.map(({ author, text }) => ({ by: author.name, text })),
    }),
  }),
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
  tool({
    name: "comment",
    needs: "commentOnTask",
    description: "Comment on a task or a case, such as T-12 or C-3.",
    roles: ["worker", "operator"],
    effect: "adds",
    input: operations.commentOnTask.input,
    run: async (client, args, options) => [
      pick(await client(namesCase(args.id) ? "commentOnCase" : "commentOnTask", args, options), ["id"]),
    ],
  }),
  toolFor("markSeen", {
    name: "mark_seen",
    description:
      "Record that you have reported the catch-up, so that its next `since` starts here. The owner's own is not affected.",
    roles,
    brief: (seen) => pick(seen, ["seenAt"]),
  }),
];
