import * as z from "zod";
import { pageLimitField, nameField, emptyInput } from "../fields";
import { EVERY_ROLE, defineOperation, OWNER_ONLY } from "../operation";
import { boundedDayField } from "../time-inputs";
import { catchUpView } from "../views/agenda";

export const getCatchUp = defineOperation("GET", "/catch-up", {
  description: "What needs attention. Counts are whole; limit bounds the items of each group.",
  roles: EVERY_ROLE,
  input: z.strictObject({
    on: boundedDayField.optional(),
    domain: nameField.optional(),
    limit: pageLimitField,
  }),
  output: catchUpView,
});

export const markSeen = defineOperation("POST", "/catch-up/seen", {
  description:
    "Record that you have read the catch-up. The owner's look also freezes the last week and tidies what has passed.",
  roles: EVERY_ROLE,
  input: emptyInput,
  output: z.object({
    seenAt: z.string(),
    tidied: z.object({ batchId: z.string(), count: z.int() }).nullable(),
  }),
});

const batchDefaults = {
  roles: OWNER_ONLY,
  input: z.strictObject({ domain: nameField.optional() }),
  output: z.object({
    count: z.int(),
    batchId: z.string().nullable().describe("Undoing that batch takes this back."),
  }),
} as const;

export const putAside = defineOperation("POST", "/catch-up/aside", {
  ...batchDefaults,
  description: "Put aside the overdue to-dos that can wait. Weekly reviews offer them again.",
});

export const cancelAsideTasks = defineOperation("POST", "/catch-up/aside/cancellation", {
  ...batchDefaults,
  description: "Cancel everything that was put aside.",
});

export const archivePassed = defineOperation("POST", "/appointments/archive", {
  ...batchDefaults,
  description: "Archive every appointment that has passed.",
});
