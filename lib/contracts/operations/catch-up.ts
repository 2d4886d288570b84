import { z } from "zod";
import { limit, name, nothing } from "../fields";
import { EVERY_ROLE, operation, OWNER_ONLY } from "../operation";
import { dayInView } from "../time-inputs";
import { catchUpView } from "../views/agenda";

export const getCatchUp = operation({
  description: "What needs attention. Counts are whole; limit bounds the items of each group.",
  method: "GET",
  path: "/catch-up",
  roles: EVERY_ROLE,
  input: z.strictObject({ on: dayInView.optional(), domain: name.optional(), limit }),
  output: catchUpView,
});

export const markSeen = operation({
  description:
    "Record that you have read the catch-up. The owner's look also freezes the last week and tidies what has passed.",
  method: "POST",
  path: "/catch-up/seen",
  roles: EVERY_ROLE,
  input: nothing,
  output: z.object({
    seenAt: z.string(),
    tidied: z.object({ batchId: z.string(), count: z.int() }).nullable(),
  }),
});

const inOneBatch = {
  method: "POST",
  roles: OWNER_ONLY,
  input: z.strictObject({ domain: name.optional() }),
  output: z.object({
    count: z.int(),
    batchId: z.string().nullable().describe("Undoing that batch takes this back."),
  }),
} as const;

export const putAside = operation({
  ...inOneBatch,
  description: "Put aside the overdue to-dos that can wait. Weekly reviews offer them again.",
  path: "/catch-up/aside",
});

export const cancelAsideTasks = operation({
  ...inOneBatch,
  description: "Cancel everything that was put aside.",
  path: "/catch-up/aside/cancellation",
});

export const archivePassed = operation({
  ...inOneBatch,
  description: "Archive every appointment that has passed.",
  path: "/appointments/archive",
});
