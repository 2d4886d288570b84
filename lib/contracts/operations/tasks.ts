import { z } from "zod";
import { STATUSES } from "@/lib/domain/work/task";
import { byId, day, filled, id, oneOrMore, page, paging, title } from "../fields";
import { cardFilters, closeoutInput, expectedVersion, taskInput, waitInput } from "../inputs";
import { EVERY_ROLE, operation } from "../operation";
import { taskRow, taskView } from "../views/cards";

export const listTasks = operation({
  description: "List tasks, oldest first, or with order=recent the most recently moved first.",
  method: "GET",
  path: "/tasks",
  roles: EVERY_ROLE,
  input: z.strictObject({
    status: oneOrMore(STATUSES).optional(),
    caseId: id.optional(),
    ...cardFilters,
    assignee: id.optional(),
    order: z.enum(["created", "recent"]).default("created"),
    ...paging,
  }),
  output: page(taskRow),
});

export const getTask = operation({
  description: "Read one task with its policy, runs, evidence and reviews, and what you can do next.",
  method: "GET",
  path: "/tasks/{id}",
  roles: EVERY_ROLE,
  input: byId,
  output: taskView,
});

export const createTask = operation({
  description: "Add a task. A title alone makes a to-do; with a policy it starts as a draft.",
  method: "POST",
  path: "/tasks",
  creates: true,
  roles: ["worker", "operator"],
  input: taskInput.extend({ title, status: z.enum(["draft", "ready"]).optional() }),
  output: taskView,
});

export const updateTask = operation({
  description: "Edit a task. A change of policy revokes its claim and voids a waiting submission.",
  method: "PATCH",
  path: "/tasks/{id}",
  roles: ["worker", "operator"],
  input: taskInput.extend({ id, expectedVersion, wait: waitInput.partial().optional() }),
  output: taskView,
});

export const moveTask = operation({
  description: "Move a task to another status. Its nextActions say which are open to you.",
  method: "POST",
  path: "/tasks/{id}/transitions",
  takesSteps: true,
  roles: ["worker", "operator"],
  input: z.strictObject({
    id,
    to: z.enum(STATUSES),
    reason: filled().optional(),
    wait: waitInput.optional(),
    closeout: closeoutInput.optional(),
    expectedVersion,
  }),
  output: taskView,
});

export const completeTask = operation({
  description: "Tick off a to-do. One that repeats stays open, due at its next occurrence.",
  method: "POST",
  path: "/tasks/{id}/complete",
  takesSteps: true,
  roles: ["worker", "operator"],
  input: z.strictObject({ id, on: day.optional() }),
  output: taskView,
});

export const skipOccurrence = operation({
  description: "Leave a repeat's current occurrence undone, and go on to the next.",
  method: "POST",
  path: "/tasks/{id}/skip",
  roles: ["operator"],
  input: z.strictObject({ id, expectedVersion }),
  output: taskView,
});
