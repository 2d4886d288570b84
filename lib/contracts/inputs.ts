import { z } from "zod";
import { MOST_LEAD_DAYS } from "@/lib/domain/agenda/catch-up";
import { RISKS } from "@/lib/domain/authority/effects";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { EVIDENCE_TYPES } from "@/lib/domain/review/evidence";
import { PRIORITIES } from "@/lib/domain/work/card";
import { EXECUTION_MODES, REVIEW_GATES } from "@/lib/domain/work/policy";
import { DUE_KINDS } from "@/lib/domain/work/task";
import {
  day,
  filled,
  id,
  instant,
  line,
  listOf,
  name,
  noteRef,
  oneOrMore,
  setOf,
  text,
  title,
} from "./fields";
import { LIMITS } from "./limits";
import { minutes, repeatInput } from "./time-inputs";

export const cardInput = z
  .strictObject({
    title,
    summary: text(),
    domain: name,
    projectKey: name.nullable(),
    tags: setOf(name),
    sensitivity: z.enum(SENSITIVITIES),
    noteRefs: setOf(noteRef),
    sourceRefs: setOf(line),
    priority: z.enum(PRIORITIES),
    dueOn: day.nullable(),
  })
  .partial();

export const cardFilters = {
  domain: name.optional(),
  q: text(LIMITS.title).optional().describe("Only cards that a search for this finds."),
  priority: oneOrMore(PRIORITIES).optional(),
  tag: name.optional(),
};

export const policyInput = z
  .strictObject({
    nextAction: text(LIMITS.line),
    definitionOfDone: listOf(line),
    requiredEvidence: setOf(z.enum(EVIDENCE_TYPES)),
    executionMode: z.enum(EXECUTION_MODES),
    riskLevel: z.enum(RISKS).nullable(),
    allowedEffects: setOf(name),
    forbiddenEffects: setOf(name),
    reviewGate: z.enum(REVIEW_GATES).nullable(),
    planRequired: z.boolean(),
    reviewsRequired: z.int().min(1).max(10),
  })
  .partial();

export const taskInput = z
  .strictObject({
    ...cardInput.shape,
    ...policyInput.shape,
    template: name.describe("Fills the policy. Policy fields sent beside it win."),
    caseId: id.nullable(),
    assignee: name.nullable().describe("A participant's id or name."),
    dependsOn: setOf(id),
    notBefore: instant.nullable(),
    dueKind: z.enum(DUE_KINDS),
    plannedOn: day.nullable(),
    leadDays: z.int().min(0).max(MOST_LEAD_DAYS).describe("How long before dueOn it is upcoming."),
    estimateMinutes: minutes.nullable(),
    context: name.nullable(),
    someday: z.boolean(),
    repeat: repeatInput.nullable(),
    owedTo: name.nullable().describe("Whoever is waiting for it."),
  })
  .partial();

export const expectedVersion = z.int().optional();

export const waitInput = z.strictObject({
  on: line,
  who: name.nullable().optional(),
  until: line.nullable().optional(),
  lastVerifiedAt: instant.optional(),
  chaseOn: day.optional(),
});

const closeoutFields = z.strictObject({
  noteRefs: setOf(noteRef).default([]),
  reason: filled().nullable().default(null),
  log: line.optional().describe("A line for Docket to add to the Log of each of those notes."),
});

/** Plain text is short for `{reason}`. */
export const closeoutInput = z.preprocess(
  (value: string | z.input<typeof closeoutFields>) => (typeof value === "string" ? { reason: value } : value),
  closeoutFields,
);

export const evidenceInput = z.strictObject({
  type: z.enum(EVIDENCE_TYPES),
  location: line,
  description: filled(),
  verificationMethod: filled(),
  exitCode: z.int().optional(),
  digest: line.optional(),
});

/** A single text is short for a list of one. */
export const texts = z.preprocess(
  (value: string | string[]) => (typeof value === "string" ? [value].filter(Boolean) : value),
  listOf(filled()),
);
