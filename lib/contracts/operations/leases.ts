import * as z from "zod";
import {
  idOnlyInput,
  nonEmptyTextField,
  idField,
  nameField,
  pageSchema,
  pagingFields,
  domainPagingInput,
} from "../fields";
import { EVERY_ROLE, defineOperation, OWNER_ONLY } from "../operation";
import { claimView, handoffView, leaseView, runRow } from "../views/runs";

export const listLeases = defineOperation("GET", "/leases", {
  description: "List live leases, and expired or revoked ones whose handoff nobody has taken up.",
  roles: EVERY_ROLE,
  input: domainPagingInput,
  output: pageSchema(leaseView),
});

export const listHandoffs = defineOperation("GET", "/handoffs", {
  description: "List the handoffs that nobody has taken up.",
  roles: EVERY_ROLE,
  input: domainPagingInput,
  output: pageSchema(handoffView),
});

export const listRuns = defineOperation("GET", "/participants/{id}/runs", {
  description: "List one participant's runs, the latest first.",
  roles: EVERY_ROLE,
  input: z.strictObject({ id: idField, domain: nameField.optional(), ...pagingFields }),
  output: pageSchema(runRow),
});

export const revokeClaim = defineOperation("POST", "/claims/{id}/revocation", {
  description: "Take a task back from its holder.",
  roles: OWNER_ONLY,
  grantable: true,
  input: z.strictObject({ id: idField, reason: nonEmptyTextField().optional() }),
  output: claimView,
});

export const dismissHandoff = defineOperation("POST", "/handoffs/{id}/dismissal", {
  description: "Take a handoff out of the catch-up. It stays on its task.",
  roles: OWNER_ONLY,
  grantable: true,
  input: idOnlyInput,
  output: handoffView,
});
