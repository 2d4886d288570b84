import { z } from "zod";
import { BOUND_FIELDS, SIDES } from "@/lib/domain/guardrails/binding";
import { ENTRY_POINTS, OPERATION_CLASSES } from "@/lib/domain/guardrails/contract";
import { FINDING_STATES } from "@/lib/domain/guardrails/finding";
import { GUARD_JOBS } from "@/lib/domain/guardrails/source";
import { byId, id, name, oneOrMore, page, paging, setOf, text } from "../fields";
import { LIMITS } from "../limits";
import { operation, OWNER_ONLY } from "../operation";
import { bindingView } from "../views/binding";
import { contractView, findingView, metricsView, sourceView } from "../views/oversight";

const WATCHERS = ["observer", "operator"] as const;

export const listFindings = operation({
  description: "List what the guardrails have noticed: the open findings, unless a state is named.",
  method: "GET",
  path: "/findings",
  roles: WATCHERS,
  input: z.strictObject({ state: oneOrMore(FINDING_STATES).optional(), domain: name.optional(), ...paging }),
  output: page(findingView).extend({
    checkedAt: z.string().nullable().describe("When the guardrails last ran."),
  }),
});

const ofFindings = {
  method: "POST",
  roles: OWNER_ONLY,
  notByKey: true,
  input: z.strictObject({ ids: setOf(id) }),
} as const;

export const acknowledgeFindings = operation({
  ...ofFindings,
  description: "Take findings out of the catch-up. They stay open until their cause is gone.",
  path: "/findings/acknowledgements",
  output: z.object({ acknowledged: z.int() }),
});

export const archiveFindings = operation({
  ...ofFindings,
  description: "Put findings away. Each comes back only if its cause goes and returns.",
  path: "/findings/archive",
  output: z.object({ archived: z.int() }),
});

export const listSources = operation({
  description: "List the outside boards, each with its running work as of its last snapshot.",
  method: "GET",
  path: "/sources",
  roles: WATCHERS,
  input: z.strictObject(paging),
  output: page(sourceView),
});

export const runGuard = operation({
  description: "Run an advisory job now. It changes no work.",
  method: "POST",
  path: "/guard-runs",
  roles: OWNER_ONLY,
  input: z.strictObject({ job: z.enum(GUARD_JOBS).default("guardrails") }),
  output: z.object({ open: z.int().describe("How many findings are open afterwards.") }),
});

export const listContracts = operation({
  description: "List what each participant is for, beside what its grants allow.",
  method: "GET",
  path: "/contracts",
  roles: OWNER_ONLY,
  input: z.strictObject(paging),
  output: page(contractView),
});

const classes = setOf(z.enum(OPERATION_CLASSES)).default([]);

export const setContract = operation({
  description: "Say what a participant is for. Its grants are audited against this. Null removes it.",
  method: "POST",
  path: "/participants/{id}/contract",
  roles: OWNER_ONLY,
  notByKey: true,
  input: z.strictObject({
    id,
    contract: z
      .strictObject({
        purpose: text(LIMITS.title).default(""),
        allowed: classes.describe("If it names any, all others are beyond the contract."),
        prohibited: classes,
        entryPoints: setOf(z.enum(ENTRY_POINTS)).default([]).describe("If it names none, any will do."),
      })
      .nullable(),
  }),
  output: contractView,
});

const bind = {
  method: "POST",
  roles: ["operator"],
  input: z.strictObject({
    id,
    source: name.regex(/^(linear|hermes(:[\w-]+)?)$/, "must be linear, hermes or hermes:BOARD"),
    externalId: name.describe("Such as ABC-123."),
    owners: z
      .partialRecord(z.enum(BOUND_FIELDS), z.enum(SIDES))
      .default({})
      .describe("Docket owns a field that is left out."),
  }),
  output: bindingView,
} as const;

export const bindTask = operation({
  ...bind,
  description: "Bind a task to an outside issue, and say which side owns each field.",
  path: "/tasks/{id}/binding",
});
export const bindCase = operation({
  ...bind,
  description: "Bind a case to an outside issue, and say which side owns each field.",
  path: "/cases/{id}/binding",
});

const unbind = { method: "DELETE", roles: ["operator"], input: byId, output: z.null() } as const;

export const unbindTask = operation({
  ...unbind,
  description: "Unbind a task from its outside issue.",
  path: "/tasks/{id}/binding",
});
export const unbindCase = operation({
  ...unbind,
  description: "Unbind a case from its outside issue.",
  path: "/cases/{id}/binding",
});

export const getMetrics = operation({
  description: "Weekly figures over the whole ledger. They name no card, and count hidden work too.",
  method: "GET",
  path: "/metrics",
  roles: OWNER_ONLY,
  input: z.strictObject({ weeks: z.coerce.number<number>().int().min(1).max(52).default(12) }),
  output: metricsView,
});
