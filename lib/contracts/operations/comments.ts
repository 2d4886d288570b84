import * as z from "zod";
import { nonEmptyTextField, idField } from "../fields";
import { defineOperation } from "../operation";
import { commentView } from "../views/cards";

const commentDefaults = {
  method: "POST",
  creates: true,
  roles: ["reviewer", "worker", "operator"],
  input: z.strictObject({ id: idField, text: nonEmptyTextField() }),
  output: commentView,
} as const;

export const commentOnTask = defineOperation({
  ...commentDefaults,
  description: "Comment on a task.",
  path: "/tasks/{id}/comments",
});

export const commentOnCase = defineOperation({
  ...commentDefaults,
  description: "Comment on a case.",
  path: "/cases/{id}/comments",
});
