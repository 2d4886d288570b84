import * as z from "zod";
import { INTAKE_CHANNELS } from "@/lib/domain/intake/item";
import { MESSAGE_STATES } from "@/lib/domain/intake/message";

export const messageRow = z.object({
  id: z.string(),
  channel: z.enum(INTAKE_CHANNELS),
  externalId: z.string(),
  occurredAt: z.string(),
  title: z.string(),
  summary: z.string().nullable().describe("What it says, in one line, if its plan gave that."),
  from: z.string().nullable(),
  state: z.enum(MESSAGE_STATES),
  caseId: z.string().nullable(),
  sourceNote: z.string().nullable(),
  entityNotes: z.array(z.string()),
});
export type MessageRow = z.infer<typeof messageRow>;
