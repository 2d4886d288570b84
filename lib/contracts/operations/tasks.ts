import * as z from "zod";
import { OCCURRENCE_SCOPES, TASK_STATUSES } from "@/lib/domain/work/task";
import {
  idOnlyInput,
  dayField,
  storedDayField,
  nonEmptyTextField,
  idField,
  enumListField,
  pageSchema,
  pagingFields,
  titleField,
} from "../fields";
import { cardFilterFields, closeoutInput, expectedVersionField, taskInput, waitInput } from "../inputs";
import { EVERY_ROLE, defineOperation } from "../operation";
import { taskRow, taskView } from "../views/cards";

const occurrence = storedDayField
  .optional()
  .describe("Of a repeat: the dueOn that you read. It is refused if the task has gone on to another.");

const anyOccurrence = dayField
  .optional()
  .describe("Of a repeat: the dueOn that you read, or a later occurrence. One that has passed is refused.");

const scope = z.enum(OCCURRENCE_SCOPES).optional();

export const listTasks = defineOperation("GET", "/tasks", {
  description: "List tasks, oldest first, or with order=recent the most recently moved first.",
  roles: EVERY_ROLE,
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

export const getTask = defineOperation("GET", "/tasks/{id}", {
  description: "Read one task with its policy, runs, evidence and reviews, and what you can do next.",
  roles: EVERY_ROLE,
  input: idOnlyInput,
  output: taskView,
});

export const createTask = defineOperation("POST", "/tasks", {
  description: "Add a task. A title alone makes a to-do; with a policy it starts as a draft.",
  creates: true,
  roles: ["worker", "operator"],
  input: taskInput.extend({ title: titleField, status: z.enum(["draft", "ready"]).optional() }),
  output: taskView,
});

export const updateTask = defineOperation("PATCH", "/tasks/{id}", {
  description: "Edit a task. A change of policy revokes its claim and voids a waiting submission.",
  roles: ["worker", "operator"],
  input: taskInput.extend({
    id: idField,
    expectedVersion: expectedVersionField,
    wait: waitInput.partial().optional(),
    occurrence: anyOccurrence,
    scope: scope.describe(
      "Of a repeat: only this occurrence, or all later ones too. Without it, a new dueOn moves only this one, and other fields change the series.",
    ),
  }),
  output: taskView,
});

export const moveTask = defineOperation("POST", "/tasks/{id}/transitions", {
  description: "Move a task to another status. Its nextActions say which are open to you.",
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

export const completeTask = defineOperation("POST", "/tasks/{id}/complete", {
  description: "Tick off a to-do. One that repeats stays open, due at its next occurrence.",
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

export const skipOccurrence = defineOperation("POST", "/tasks/{id}/skip", {
  description: "Leave one occurrence of a repeat undone: the current one, unless you name another.",
  roles: ["operator"],
  input: z.strictObject({
    id: idField,
    occurrence: anyOccurrence,
    scope: scope.describe("With later, the repeat ends before this occurrence."),
    expectedVersion: expectedVersionField,
  }),
  output: taskView,
});
