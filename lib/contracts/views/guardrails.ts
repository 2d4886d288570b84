import * as z from "zod";
import { CONTRACT_ENTRY_POINTS, OPERATION_CLASSES } from "@/lib/domain/guardrails/contract";
import { FINDING_RULE_NAMES, FINDING_STATES } from "@/lib/domain/guardrails/finding";
import { WORK_STAGES } from "@/lib/domain/guardrails/outside-board";
import { LEASE_HEALTH_STATES } from "@/lib/domain/leases/lease";
import { NUDGE_ADAPTERS } from "@/lib/domain/nudges/adapter";
import { NUDGE_DELIVERY_STATES, NUDGE_RESULTS } from "@/lib/domain/nudges/delivery";
import { NUDGE_KINDS } from "@/lib/domain/nudges/nudge";
import { cardName } from "./cards";
import { who } from "./people";

export const findingView = z.object({
  id: z.string(),
  rule: z.enum(FINDING_RULE_NAMES),
  state: z.enum(FINDING_STATES),
  source: z.string().describe("docket, linear, hermes or hermes:BOARD."),
  subject: z.string(),
  title: z.string().nullable().describe("Of the outside work, participant or message that it is about."),
  cards: z.array(cardName),
  detail: z.string(),
  facts: z.record(z.string(), z.unknown()),
  action: z.string().describe("What is recommended. Docket does none of it."),
  needsOwner: z.boolean(),
  createdAt: z.string(),
  resolvedAt: z.string().nullable(),
});
export type FindingView = z.infer<typeof findingView>;

export const outsideWorkView = z.object({
  id: z.string(),
  title: z.string(),
  status: z.string().describe("In the board's own word."),
  url: z.string().nullable(),
  issues: z.array(z.string()),
  holder: z.string().nullable(),
  health: z
    .enum(LEASE_HEALTH_STATES)
    .nullable()
    .describe("When the snapshot was taken. Null if the board keeps no lease on it."),
  leaseUntil: z.string().nullable(),
  lastHeartbeatAt: z.string().nullable(),
});

export const sourceView = z.object({
  source: z.string(),
  state: z.enum(["fresh", "old", "unavailable", "unread"]),
  problem: z.string().nullable(),
  takenAt: z.string().nullable().describe("When it was last read whole."),
  counts: z.partialRecord(z.enum(WORK_STAGES), z.int()),
  skipped: z.int(),
  running: z.array(outsideWorkView),
});
export type SourceView = z.infer<typeof sourceView>;

export const contractView = z.object({
  participant: who,
  contract: z
    .object({
      purpose: z.string(),
      allowed: z.array(z.enum(OPERATION_CLASSES)),
      prohibited: z.array(z.enum(OPERATION_CLASSES)),
      entryPoints: z.array(z.enum(CONTRACT_ENTRY_POINTS)),
    })
    .nullable(),
  granted: z.array(z.enum(OPERATION_CLASSES)).describe("What its live grants let it do."),
});
export type ContractView = z.infer<typeof contractView>;

export const nudgeItem = z.object({
  key: z.string(),
  adapter: z.enum(NUDGE_ADAPTERS),
  result: z.enum(NUDGE_RESULTS),
  reason: z.string().nullable(),
  payload: z.unknown().describe("Exactly what the destination is given, less any token."),
});
export type NudgeItem = z.infer<typeof nudgeItem>;

export const deliveryView = z.object({
  id: z.string(),
  adapter: z.enum(NUDGE_ADAPTERS),
  kind: z.enum([...NUDGE_KINDS, "test"]),
  task: cardName.nullable(),
  state: z.enum(NUDGE_DELIVERY_STATES),
  attempts: z.int(),
  reason: z.string().nullable(),
  nextAt: z.string().nullable(),
  at: z.string(),
});
export type DeliveryView = z.infer<typeof deliveryView>;

export const metricsView = z.object({
  weeks: z
    .array(
      z.object({
        week: z.string(),
        from: z.string(),
        accepted: z.int(),
        reviewWaitSeconds: z
          .number()
          .nullable()
          .describe("The median, from a submission to its first review."),
        evidenceShare: z.number().nullable().describe("Of the clauses submitted, those that cite evidence."),
        claimConflicts: z.int(),
        expiredLeases: z.int(),
        costPerAcceptedUsd: z
          .number()
          .nullable()
          .describe("All that was reported in the week, over the work accepted in it."),
        nudgesSent: z.int(),
        nudgesSuppressed: z.int(),
        filed: z.int(),
        corrections: z.int(),
        modelCalls: z.int().describe("Docket's own calls to the model, as are the tokens and the cost."),
        modelTokens: z.int().nullable(),
        modelCostUsd: z.number().nullable(),
      }),
    )
    .describe("The oldest first."),
  firstTime: z
    .array(z.object({ agent: who, reviewed: z.int(), approved: z.int() }))
    .describe("Each agent's first attempts that were reviewed in those weeks."),
  lastVerifiedRestoreAt: z.string().nullable(),
});
export type MetricsView = z.infer<typeof metricsView>;
