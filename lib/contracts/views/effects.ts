import * as z from "zod";
import { EFFECT_STATES } from "@/lib/domain/effects/effect-request";
import { who } from "./people";

export const effectView = z.object({
  id: z.string(),
  taskId: z.string(),
  claimId: z.string(),
  effect: z.string(),
  target: z.string(),
  summary: z.string(),
  state: z.enum(EFFECT_STATES),
  requestedBy: who,
  requestedAt: z.string(),
  decidedBy: who.nullable(),
  decidedAt: z.string().nullable(),
  comment: z.string().nullable(),
  authenticatedBy: z.string().nullable().describe("Of the decision: session, passkey or standing."),
  grantId: z.string().nullable().describe("The standing permission that approved it."),
  expiresAt: z.string().nullable(),
  usedAt: z.string().nullable(),
});
export type EffectView = z.infer<typeof effectView>;
