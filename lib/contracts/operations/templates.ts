import * as z from "zod";
import { nameField, pageSchema, pagingFields } from "../fields";
import { policyInput } from "../inputs";
import { ALL_NON_OWNER_ROLES, defineOperation, OWNER_ONLY } from "../operation";
import { templateView } from "../views/policy";

export const listTemplates = defineOperation({
  description: "List the templates that can fill a policy.",
  method: "GET",
  path: "/templates",
  roles: ALL_NON_OWNER_ROLES,
  input: z.strictObject(pagingFields),
  output: pageSchema(templateView),
});

export const saveTemplate = defineOperation({
  description: "Add a template of your own, or replace it when told to. It must pass the ready gate.",
  method: "POST",
  path: "/templates",
  creates: true,
  roles: OWNER_ONLY,
  notByKey: true,
  input: z.strictObject({
    name: nameField,
    policy: policyInput.omit({ nextAction: true, riskLevel: true }),
    replace: z.boolean().default(false).describe("Lets it take the place of a template with that name."),
  }),
  output: templateView,
});

export const removeTemplate = defineOperation({
  description: "Remove a template of your own. Tasks made from it keep their policy.",
  method: "DELETE",
  path: "/templates/{name}",
  roles: OWNER_ONLY,
  input: z.strictObject({ name: nameField }),
  output: templateView,
});
