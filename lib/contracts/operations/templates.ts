import * as z from "zod";
import { nameField, pageSchema, pagingInput } from "../fields";
import { policyInput } from "../inputs";
import { EVERY_ROLE, defineOperation, OWNER_ONLY } from "../operation";
import { templateView } from "../views/policy";

export const listTemplates = defineOperation("GET", "/templates", {
  description: "List the templates that can fill a policy.",
  roles: EVERY_ROLE,
  input: pagingInput,
  output: pageSchema(templateView),
});

export const saveTemplate = defineOperation("POST", "/templates", {
  description: "Add a template of your own, or replace it when told to. It must pass the ready gate.",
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

export const removeTemplate = defineOperation("DELETE", "/templates/{name}", {
  description: "Remove a template of your own. Tasks made from it keep their policy.",
  roles: OWNER_ONLY,
  input: z.strictObject({ name: nameField }),
  output: templateView,
});
