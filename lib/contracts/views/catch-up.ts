import { z } from "zod";
import { CATCH_UP_GROUPS } from "@/lib/domain/agenda/catch-up";

export const catchUpItem = z.object({
  kind: z.enum([
    "submission",
    "effect",
    "proposal",
    "dispute",
    "appointment",
    "inbox",
    "note",
    "rule",
    "lease",
    "handoff",
    "todo",
    "task",
    "case",
    "finding",
  ]),
  id: z.string().describe("Of whatever its kind names; for a note, its path."),
  title: z.string(),
  detail: z.string(),
  ref: z.string().optional(),
  taskId: z.string().optional(),
  at: z.string().optional().describe("The moment that put it here."),
  dated: z.enum(["dueOn", "plannedOn"]).optional().describe("The field that holds the day in `on`."),
  on: z.string().optional().describe("The day that put it here."),
});
export type CatchUpItem = z.infer<typeof catchUpItem>;

export const catchUpView = z.object({
  today: z.string(),
  mode: z.enum(["normal", "return"]),
  groups: z.array(z.object({ key: z.enum(CATCH_UP_GROUPS), count: z.int(), items: z.array(catchUpItem) })),
  since: z.object({ at: z.string(), runs: z.int(), submissions: z.int(), filed: z.int() }).nullable(),
});
export type CatchUpView = z.infer<typeof catchUpView>;
