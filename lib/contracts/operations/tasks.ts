import * as z from "zod";
import { TASK_STATUSES } from "@/lib/domain/work/task";
import {
  idOnlyInput,
  dayField,
  nonEmptyTextField,
  idField,
  enumListField,
  pageSchema,
  pagingFields,
  titleField,
} from "../fields";
import { cardFilterFields, closeoutInput, expectedVersionField, taskInput, waitInput } from "../inputs";
import { ALL_NON_OWNER_ROLES, defineOperation } from "../operation";
import { taskRow, taskView } from "../views/cards";

const occurrence = dayField
  .optional()
  .describe("Of a repeat: the dueOn that you read. It is refused if the task has gone on to another.");

export const listTasks = defineOperation({
  description: "List tasks, oldest first, or with order=recent the most recently moved first.",
  method: "GET",
  path: "/tasks",
  roles: ALL_NON_OWNER_ROLES,
  input: z.strictObject({
    status: enumListField(TASK_STATUSES).optional(),
    caseId: idField.optional(),
    ...cardFilterFields,
    assignee: idField.optional(),
    order: z.enum(["created", "recent"]).default("created"),
    ...pagingFields,
  }),
  output: pageSchema(taskRow),
});

export const getTask = defineOperation({
  description: "Read one task with its policy, runs, evidence and reviews, and what you can do next.",
  method: "GET",
  path: "/tasks/{id}",
  roles: ALL_NON_OWNER_ROLES,
  input: idOnlyInput,
  output: taskView,
});

export const createTask = defineOperation({
  description: "Add a task. A title alone makes a to-do; with a policy it starts as a draft.",
  method: "POST",
  path: "/tasks",
  creates: true,
  roles: ["worker", "operator"],
  input: taskInput.extend({ title: titleField, status: z.enum(["draft", "ready"]).optional() }),
  output: taskView,
});

export const updateTask = defineOperation({
  description: "Edit a task. A change of policy revokes its claim and voids a waiting submission.",
  method: "PATCH",
  path: "/tasks/{id}",
  roles: ["worker", "operator"],
  input: taskInput.extend({
    id: idField,
    expectedVersion: expectedVersionField,
    wait: waitInput.partial().optional(),
  }),
  output: taskView,
});

export const moveTask = defineOperation({
  description: "Move a task to another status. Its nextActions say which are open to you.",
  method: "POST",
  path: "/tasks/{id}/transitions",
  takesSteps: true,
  roles: ["worker", "operator"],
  input: z.strictObject({
    id: idField,
    to: z.enum(TASK_STATUSES),
    reason: nonEmptyTextField().optional(),
    wait: waitInput.optional(),
    closeout: closeoutInput.optional(),
    occurrence,
    expectedVersion: expectedVersionField,
  }),
  output: taskView,
});

export const completeTask = defineOperation({
  description: "Tick off a to-do. One that repeats stays open, due at its next occurrence.",
  method: "POST",
  path: "/tasks/{id}/complete",
  takesSteps: true,
  roles: ["worker", "operator"],
  input: z.strictObject({
    id: idField,
    on: dayField.optional(),
    occurrence,
    expectedVersion: expectedVersionField,
  }),
  output: taskView,
});

export const skipOccurrence = defineOperation({
  description: "Leave a repeat's current occurrence undone, and go on to the next.",
  method: "POST",
  path: "/tasks/{id}/skip",
  roles: ["operator"],
  input: z.strictObject({ id: idField, occurrence, expectedVersion: expectedVersionField }),
  output: taskView,
});
