import * as z from "zod";
import { nonEmptyTextField, idField } from "../fields";
import { defineOperation } from "../operation";
import { commentView } from "../views/cards";

const commentDefaults = {
  creates: true,
  roles: ["reviewer", "worker", "operator"],
  input: z.strictObject({ id: idField, text: nonEmptyTextField() }),
  output: commentView,
} as const;

export const commentOnTask = defineOperation("POST", "/tasks/{id}/comments", {
  ...commentDefaults,
  description: "Comment on a task.",
});

export const commentOnCase = defineOperation("POST", "/cases/{id}/comments", {
  ...commentDefaults,
  description: "Comment on a case.",
});
