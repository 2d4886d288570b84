import * as z from "zod";
import { BINDING_FIELDS, BINDING_SIDES } from "@/lib/domain/guardrails/binding";
import { CONTRACT_ENTRY_POINTS, OPERATION_CLASSES } from "@/lib/domain/guardrails/contract";
import { FINDING_STATES } from "@/lib/domain/guardrails/finding";
import { GUARDRAIL_JOBS } from "@/lib/domain/guardrails/source";
import {
  idOnlyInput,
  idField,
  nameField,
  enumListField,
  pageSchema,
  pagingFields,
  uniqueListField,
  textField,
  pagingInput,
} from "../fields";
import { INPUT_LIMITS } from "../limits";
import { defineOperation, OWNER_ONLY } from "../operation";
import { bindingView } from "../views/binding";
import { contractView, findingView, metricsView, sourceView } from "../views/guardrails";

const FINDING_READER_ROLES = ["observer", "operator"] as const;

export const listFindings = defineOperation("GET", "/findings", {
  description: "List what the guardrails have noticed: the open findings, unless a state is named.",
  roles: FINDING_READER_ROLES,
  input: z.strictObject({
    state: enumListField(FINDING_STATES).optional(),
    domain: nameField.optional(),
    ...pagingFields,
  }),
  output: pageSchema(findingView).extend({
    checkedAt: z.string().nullable().describe("When the guardrails last ran."),
  }),
});

const findingUpdateDefaults = {
  roles: OWNER_ONLY,
  notByKey: true,
  input: z.strictObject({ ids: uniqueListField(idField) }),
} as const;

export const acknowledgeFindings = defineOperation("POST", "/findings/acknowledgements", {
  ...findingUpdateDefaults,
  description: "Take findings out of the catch-up. They stay open until their cause is gone.",
  output: z.object({ acknowledged: z.int() }),
});

export const archiveFindings = defineOperation("POST", "/findings/archive", {
  ...findingUpdateDefaults,
  description: "Put findings away. Each comes back only if its cause goes and returns.",
  output: z.object({ archived: z.int() }),
});

export const listSources = defineOperation("GET", "/sources", {
  description: "List the outside boards, each with its running work as of its last snapshot.",
  roles: FINDING_READER_ROLES,
  input: pagingInput,
  output: pageSchema(sourceView),
});

export const runGuard = defineOperation("POST", "/guard-runs", {
  description: "Run an advisory job now. It changes no work.",
  roles: OWNER_ONLY,
  input: z.strictObject({ job: z.enum(GUARDRAIL_JOBS).default("guardrails") }),
  output: z.object({ open: z.int().describe("How many findings are open afterwards.") }),
});

export const listContracts = defineOperation("GET", "/contracts", {
  description: "List what each participant is for, beside what its grants allow.",
  roles: OWNER_ONLY,
  input: pagingInput,
  output: pageSchema(contractView),
});

const operationClassesField = uniqueListField(z.enum(OPERATION_CLASSES)).default([]);

export const setContract = defineOperation("POST", "/participants/{id}/contract", {
  description: "Say what a participant is for. Its grants are audited against this. Null removes it.",
  roles: OWNER_ONLY,
  notByKey: true,
  input: z.strictObject({
    id: idField,
    contract: z
      .strictObject({
        purpose: textField(INPUT_LIMITS.title).default(""),
        allowed: operationClassesField.describe("If it names any, all others are beyond the contract."),
        prohibited: operationClassesField,
        entryPoints: uniqueListField(z.enum(CONTRACT_ENTRY_POINTS))
          .default([])
          .describe("If it names none, any will do."),
      })
      .nullable(),
  }),
  output: contractView,
});

const bindDefaults = {
  roles: ["operator"],
  input: z.strictObject({
    id: idField,
    source: nameField.regex(/^(linear|hermes(:[\w-]+)?)$/, "must be linear, hermes or hermes:BOARD"),
    externalId: nameField.describe("Such as ABC-123."),
    owners: z
      .partialRecord(z.enum(BINDING_FIELDS), z.enum(BINDING_SIDES))
      .default({})
      .describe("Docket owns a field that is left out."),
  }),
  output: bindingView,
} as const;

export const bindTask = defineOperation("POST", "/tasks/{id}/binding", {
  ...bindDefaults,
  description: "Bind a task to an outside issue, and say which side owns each field.",
});
export const bindCase = defineOperation("POST", "/cases/{id}/binding", {
  ...bindDefaults,
  description: "Bind a case to an outside issue, and say which side owns each field.",
});

const unbindDefaults = {
  roles: ["operator"],
  input: idOnlyInput,
  output: z.null(),
} as const;

export const unbindTask = defineOperation("DELETE", "/tasks/{id}/binding", {
  ...unbindDefaults,
  description: "Unbind a task from its outside issue.",
});
export const unbindCase = defineOperation("DELETE", "/cases/{id}/binding", {
  ...unbindDefaults,
  description: "Unbind a case from its outside issue.",
});

export const getMetrics = defineOperation("GET", "/metrics", {
  description: "Weekly figures over the whole ledger. They name no card, and count hidden work too.",
  roles: OWNER_ONLY,
  input: z.strictObject({ weeks: z.coerce.number<number>().int().min(1).max(52).default(12) }),
  output: metricsView,
});
