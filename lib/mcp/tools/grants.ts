import { EVERY_ROLE } from "@/lib/contracts/operation";
import { operations } from "@/lib/contracts/operations";
import type { GrantView } from "@/lib/contracts/views/auth";
import { pick } from "@/lib/domain/values";
import { defineTool } from "../tool";

const roles = EVERY_ROLE;

const summariseGrant = ({ holder, ...grant }: GrantView) => ({
  holder: holder.name,
  ...pick(grant, [
    "id",
    "parentId",
    "role",
    "targets",
    "fields",
    "maxRisk",
    "maxSensitivity",
    "expiresAt",
    "depth",
    "state",
  ]),
  ...(!grant.role && { actions: grant.actions }),
});

/** The MCP tools for managing grants. They are listed only for an agent that holds a grant that it may delegate. */
export const GRANT_TOOLS = [
  defineTool("listGrants", {
    name: "list_grants",
    roles,
    brief: (page) => ({ ...page, items: page.items.map(summariseGrant) }),
  }),
  defineTool("issueGrant", {
    name: "issue_grant",
    description:
      "Hand on part of a grant of yours. Limits that you leave out are inherited. You and the holder then cannot review each other's work.",
    roles,
    input: operations.issueGrant.input.omit({ standing: true }),
    brief: summariseGrant,
  }),
  defineTool("revokeGrant", {
    name: "revoke_grant",
    roles,
    effect: "changes",
    brief: (revocation) => pick(revocation, ["grantId", "createdAt"]),
  }),
];
