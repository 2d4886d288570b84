import { z } from "zod";
import { RISKS } from "@/lib/domain/authority/effects";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { MOST_DEPTH } from "@/lib/domain/authority/grant";
import { byId, day, filled, id, instant, line, name, page, paging, setOf, vaultFile } from "../fields";
import { EVERY_ROLE, OWNER_ONLY, operation } from "../operation";
import { grantView, refusalView, revocationView } from "../views/authority";

const forAnybody = { roles: EVERY_ROLE, needsNoGrant: true } as const;

export const listGrants = operation({
  ...forAnybody,
  description: "List grants: all of them for the owner, otherwise those that you hold or handed on.",
  method: "GET",
  path: "/grants",
  input: z.strictObject({
    holderId: id.optional(),
    on: day.optional().describe("Only those that were in force at some time on that day."),
    ...paging,
  }),
  output: page(grantView),
});

export const getGrant = operation({
  ...forAnybody,
  description: "Read one grant, such as the one that an event names.",
  method: "GET",
  path: "/grants/{id}",
  input: byId,
  output: grantView,
});

export const issueGrant = operation({
  ...forAnybody,
  description: "Give a grant, or hand on part of one whose depth is above 0. It can only be narrower.",
  method: "POST",
  path: "/grants",
  creates: true,
  input: z.strictObject({
    holderId: id.describe("A participant's id or name."),
    parentId: id.optional().describe("The grant to hand on. Limits that are left out are its."),
    actions: setOf(name).default([]).describe("Names of operations, or of steps such as step:draft:ready."),
    targets: z
      .strictObject({ domains: setOf(name), cases: setOf(id), tasks: setOf(id), folders: setOf(vaultFile) })
      .partial()
      .optional(),
    fields: setOf(name).optional().describe("The only fields of cards that it may set."),
    maxRisk: z.enum(RISKS).optional(),
    maxSensitivity: z.enum(SENSITIVITIES).optional(),
    expiresAt: instant.optional(),
    depth: z.int().min(0).max(MOST_DEPTH).optional().describe("How many more times it may be handed on."),
    standing: z
      .strictObject({ effect: name, target: line })
      .optional()
      .describe("Makes it a standing permission: a request for just this is approved at once."),
  }),
  output: grantView,
});

export const revokeGrant = operation({
  ...forAnybody,
  description: "End a grant, all that was handed on from it, and the claims that rest on them.",
  method: "POST",
  path: "/grants/{id}/revocation",
  creates: true,
  input: z.strictObject({ id, reason: filled() }),
  output: revocationView,
});

export const listRefusals = operation({
  description: "List what was refused for want of authority, the latest first.",
  method: "GET",
  path: "/refusals",
  roles: OWNER_ONLY,
  input: z.strictObject({ actorId: id.optional(), ...paging }),
  output: page(refusalView),
});
