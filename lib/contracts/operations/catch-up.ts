import * as z from "zod";
import { pageLimitField, nameField, emptyInput } from "../fields";
import { ALL_NON_OWNER_ROLES, defineOperation, OWNER_ONLY } from "../operation";
import { boundedDayField } from "../time-inputs";
import { catchUpView } from "../views/agenda";

export const getCatchUp = defineOperation({
  description: "What needs attention. Counts are whole; limit bounds the items of each group.",
  method: "GET",
  path: "/catch-up",
  roles: ALL_NON_OWNER_ROLES,
  input: z.strictObject({
    on: boundedDayField.optional(),
    domain: nameField.optional(),
    limit: pageLimitField,
  }),
  output: catchUpView,
});

export const markSeen = defineOperation({
  description:
    "Record that you have read the catch-up. The owner's look also freezes the last week and tidies what has passed.",
  method: "POST",
  path: "/catch-up/seen",
  roles: ALL_NON_OWNER_ROLES,
  input: emptyInput,
  output: z.object({
    seenAt: z.string(),
    tidied: z.object({ batchId: z.string(), count: z.int() }).nullable(),
  }),
});

const batchDefaults = {
  method: "POST",
  roles: OWNER_ONLY,
  input: z.strictObject({ domain: nameField.optional() }),
  output: z.object({
    count: z.int(),
    batchId: z.string().nullable().describe("Undoing that batch takes this back."),
  }),
} as const;

export const putAside = defineOperation({
  ...batchDefaults,
  description: "Put aside the overdue to-dos that can wait. Weekly reviews offer them again.",
  path: "/catch-up/aside",
});

export const cancelAsideTasks = defineOperation({
  ...batchDefaults,
  description: "Cancel everything that was put aside.",
  path: "/catch-up/aside/cancellation",
});

export const archivePassed = defineOperation({
  ...batchDefaults,
  description: "Archive every appointment that has passed.",
  path: "/appointments/archive",
});
