import * as z from "zod";
import { RISK_LEVELS } from "@/lib/domain/effects/effects";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { MAX_DELEGATION_DEPTH } from "@/lib/domain/grants/grant";
import {
  idOnlyInput,
  dayField,
  nonEmptyTextField,
  idField,
  instantField,
  shortTextField,
  nameField,
  pageSchema,
  pagingFields,
  uniqueListField,
  vaultPathField,
} from "../fields";
import { EVERY_ROLE, OWNER_ONLY, defineOperation } from "../operation";
import { grantView, refusalView, revocationView } from "../views/auth";

const forAnybody = { roles: EVERY_ROLE, needsNoGrant: true } as const;

export const listGrants = defineOperation("GET", "/grants", {
  ...forAnybody,
  description: "List grants: all of them for the owner, otherwise those that you hold or handed on.",
  input: z.strictObject({
    holderId: idField.optional(),
    on: dayField.optional().describe("Only those that were in force at some time on that day."),
    ...pagingFields,
  }),
  output: pageSchema(grantView),
});

export const getGrant = defineOperation("GET", "/grants/{id}", {
  ...forAnybody,
  description: "Read one grant, such as the one that an event names.",
  input: idOnlyInput,
  output: grantView,
});

export const issueGrant = defineOperation("POST", "/grants", {
  ...forAnybody,
  description: "Give a grant, or hand on part of one whose depth is above 0. It can only be narrower.",
  creates: true,
  input: z.strictObject({
    holderId: idField.describe("A participant's id or name."),
    parentId: idField.optional().describe("The grant to hand on. Limits that are left out are its."),
    actions: uniqueListField(nameField)
      .default([])
      .describe("Names of operations, or of steps such as step:draft:ready."),
    targets: z
      .strictObject({
        domains: uniqueListField(nameField),
        cases: uniqueListField(idField),
        tasks: uniqueListField(idField),
        folders: uniqueListField(vaultPathField),
      })
      .partial()
      .optional(),
    fields: uniqueListField(nameField).optional().describe("The only fields of cards that it may set."),
    maxRisk: z.enum(RISK_LEVELS).optional(),
    maxSensitivity: z.enum(SENSITIVITIES).optional(),
    expiresAt: instantField.optional(),
    depth: z
      .int()
      .min(0)
      .max(MAX_DELEGATION_DEPTH)
      .optional()
      .describe("How many more times it may be handed on."),
    standing: z
      .strictObject({ effect: nameField, target: shortTextField })
      .optional()
      .describe("Makes it a standing permission: a request for just this is approved at once."),
  }),
  output: grantView,
});

export const revokeGrant = defineOperation("POST", "/grants/{id}/revocation", {
  ...forAnybody,
  description: "End a grant, all that was handed on from it, and the claims that rest on them.",
  creates: true,
  input: z.strictObject({ id: idField, reason: nonEmptyTextField() }),
  output: revocationView,
});

export const listRefusals = defineOperation("GET", "/refusals", {
  description: "List what was refused for want of authority, the latest first.",
  roles: OWNER_ONLY,
  input: z.strictObject({ actorId: idField.optional(), ...pagingFields }),
  output: pageSchema(refusalView),
});
