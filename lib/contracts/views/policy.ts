import * as z from "zod";
import { RISK_LEVELS } from "@/lib/domain/effects/effects";
import { EVIDENCE_TYPES } from "@/lib/domain/review/evidence";
import { EXECUTION_MODES, REVIEW_GATES } from "@/lib/domain/work/policy";

export const policyView = z.object({
  nextAction: z.string(),
  definitionOfDone: z.array(z.string()),
  requiredEvidence: z.array(z.enum(EVIDENCE_TYPES)),
  executionMode: z.enum(EXECUTION_MODES),
  riskLevel: z.enum(RISK_LEVELS).nullable(),
  allowedEffects: z.array(z.string()),
  forbiddenEffects: z.array(z.string()),
  reviewGate: z.enum(REVIEW_GATES).nullable(),
  planRequired: z.boolean(),
  reviewsRequired: z.int(),
});

export const templateView = z.object({
  name: z.string(),
  builtIn: z.boolean(),
  policy: policyView.omit({ nextAction: true, riskLevel: true }),
});
