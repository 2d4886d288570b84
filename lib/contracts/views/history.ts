import * as z from "zod";
import { REQUEST_CHANNELS } from "@/lib/domain/auth/actor";
import { EVENT_TYPES } from "@/lib/domain/history/event";
import { who } from "./people";

const fields = z.record(z.string(), z.unknown());

export const eventView = z.object({
  cursor: z.string(),
  stream: z.string(),
  sequence: z.int(),
  type: z.enum(EVENT_TYPES),
  actor: who,
  channel: z.enum(REQUEST_CHANNELS),
  grantId: z.string().nullable(),
  at: z.string(),
  correlationId: z.string(),
  before: fields.optional(),
  after: fields.optional(),
  reason: z.string().optional(),
  data: fields.optional(),
  previousHash: z.string().nullable(),
  hash: z.string(),
});
export type EventView = z.infer<typeof eventView>;
