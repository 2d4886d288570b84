import { z } from "zod";
import { byId, filled, id, name, page, paging } from "../fields";
import { EVERY_ROLE, operation, OWNER_ONLY } from "../operation";
import { claimView, handoffView, leaseView, runRow } from "../views/runs";

const inDomain = z.strictObject({ domain: name.optional(), ...paging });

export const listLeases = operation({
  description: "List live leases, and expired or revoked ones whose handoff nobody has taken up.",
  method: "GET",
  path: "/leases",
  roles: EVERY_ROLE,
  input: inDomain,
  output: page(leaseView),
});

export const listHandoffs = operation({
  description: "List the handoffs that nobody has taken up.",
  method: "GET",
  path: "/handoffs",
  roles: EVERY_ROLE,
  input: inDomain,
  output: page(handoffView),
});

export const listRuns = operation({
  description: "List one participant's runs, the latest first.",
  method: "GET",
  path: "/participants/{id}/runs",
  roles: EVERY_ROLE,
  input: z.strictObject({ id, domain: name.optional(), ...paging }),
  output: page(runRow),
});

export const revokeClaim = operation({
  description: "Take a task back from its holder.",
  method: "POST",
  path: "/claims/{id}/revocation",
  roles: OWNER_ONLY,
  grantable: true,
  input: z.strictObject({ id, reason: filled().optional() }),
  output: claimView,
});

export const dismissHandoff = operation({
  description: "Take a handoff out of the catch-up. It stays on its task.",
  method: "POST",
  path: "/handoffs/{id}/dismissal",
  roles: OWNER_ONLY,
  grantable: true,
  input: byId,
  output: handoffView,
});
