import { EVERY_ROLE } from "@/lib/contracts/operation";
import { operations } from "@/lib/contracts/operations";
import type { GrantView } from "@/lib/contracts/views/authority";
import { pick } from "@/lib/domain/values";
import { type Tool, toolFor } from "../tool";

const roles = EVERY_ROLE;

const briefGrant = ({ holder, ...grant }: GrantView) => ({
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

/** Listed only for an agent that holds a grant which it may hand on. */
export const GRANTING: Tool[] = [
  toolFor("listGrants", {
    name: "list_grants",
    roles,
    brief: (page) => ({ ...page, items: page.items.map(briefGrant) }),
  }),
  toolFor("issueGrant", {
    name: "issue_grant",
    description:
      "Hand on part of a grant of yours. Limits that you leave out are inherited. You and the holder then cannot review each other's work.",
    roles,
    input: operations.issueGrant.input.omit({ standing: true }),
    brief: briefGrant,
  }),
  toolFor("revokeGrant", {
    name: "revoke_grant",
    roles,
    effect: "changes",
    brief: (revocation) => pick(revocation, ["grantId", "createdAt"]),
  }),
];
