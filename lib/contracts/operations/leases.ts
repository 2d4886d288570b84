import * as z from "zod";
import { idOnlyInput, nonEmptyTextField, idField, nameField, pageSchema, pagingFields } from "../fields";
import { ALL_NON_OWNER_ROLES, defineOperation, OWNER_ONLY } from "../operation";
import { claimView, handoffView, leaseView, runRow } from "../views/runs";

const domainPageInput = z.strictObject({ domain: nameField.optional(), ...pagingFields });

export const listLeases = defineOperation({
  description: "List live leases, and expired or revoked ones whose handoff nobody has taken up.",
  method: "GET",
  path: "/leases",
  roles: ALL_NON_OWNER_ROLES,
  input: domainPageInput,
  output: pageSchema(leaseView),
});

export const listHandoffs = defineOperation({
  description: "List the handoffs that nobody has taken up.",
  method: "GET",
  path: "/handoffs",
  roles: ALL_NON_OWNER_ROLES,
  input: domainPageInput,
  output: pageSchema(handoffView),
});

export const listRuns = defineOperation({
  description: "List one participant's runs, the latest first.",
  method: "GET",
  path: "/participants/{id}/runs",
  roles: ALL_NON_OWNER_ROLES,
  input: z.strictObject({ id: idField, domain: nameField.optional(), ...pagingFields }),
  output: pageSchema(runRow),
});

export const revokeClaim = defineOperation({
  description: "Take a task back from its holder.",
  method: "POST",
  path: "/claims/{id}/revocation",
  roles: OWNER_ONLY,
  grantable: true,
  input: z.strictObject({ id: idField, reason: nonEmptyTextField().optional() }),
  output: claimView,
});

export const dismissHandoff = defineOperation({
  description: "Take a handoff out of the catch-up. It stays on its task.",
  method: "POST",
  path: "/handoffs/{id}/dismissal",
  roles: OWNER_ONLY,
  grantable: true,
  input: idOnlyInput,
  output: handoffView,
});
