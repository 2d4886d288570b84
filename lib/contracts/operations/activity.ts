import * as z from "zod";
import { idOnlyInput, nonEmptyTextField, idField, emptyInput, pageSchema, pagingFields } from "../fields";
import { ruleActionsInput, ruleConditionsInput } from "../intake-inputs";
import { defineOperation, OWNER_ONLY } from "../operation";
import { batchView, fixtureView, ruleView } from "../views/intake";

const forOwner = { roles: OWNER_ONLY } as const;

export const listBatches = defineOperation({
  ...forOwner,
  description: "List what intake and tidying have done and why, the latest first.",
  method: "GET",
  path: "/batches",
  input: z.strictObject(pagingFields),
  output: pageSchema(batchView),
});

export const undoBatch = defineOperation({
  ...forOwner,
  description:
    "Take back a batch, on the board and in the vault. A note that has been edited since is left alone.",
  method: "POST",
  path: "/batches/{id}/undo",
  input: idOnlyInput,
  output: batchView,
});

export const getConvergence = defineOperation({
  ...forOwner,
  description: "How many corrections the last 20 items needed, beside the bar that you set.",
  method: "GET",
  path: "/intake/convergence",
  input: emptyInput,
  output: z.object({ itemCount: z.int(), corrections: z.int(), bar: z.int(), converged: z.boolean() }),
});

export const saveFixture = defineOperation({
  ...forOwner,
  description: "Keep a corrected message in the home folder, with what should have come of it.",
  method: "POST",
  path: "/corrections/{id}/fixture",
  creates: true,
  input: idOnlyInput,
  output: fixtureView,
});

export const testFixtures = defineOperation({
  ...forOwner,
  description: "Plan every fixture again under today's rules, and compare. It changes nothing.",
  method: "GET",
  path: "/intake/fixtures",
  input: z.strictObject(pagingFields),
  output: pageSchema(fixtureView).extend({ failed: z.int() }),
});

export const removeFixture = defineOperation({
  ...forOwner,
  description: "Delete a fixture.",
  method: "DELETE",
  path: "/intake/fixtures/{id}",
  input: idOnlyInput,
  output: z.object({ id: z.string() }),
});

export const listRules = defineOperation({
  ...forOwner,
  description: "List the router's rules, proposed ones first.",
  method: "GET",
  path: "/intake/rules",
  input: z.strictObject(pagingFields),
  output: pageSchema(ruleView),
});

const ruleChangeDefaults = { ...forOwner, notByKey: true, output: ruleView } as const;

export const addRule = defineOperation({
  ...ruleChangeDefaults,
  description: "Add a rule for the router. It takes effect at once.",
  method: "POST",
  path: "/intake/rules",
  creates: true,
  input: z.strictObject({ when: ruleConditionsInput, then: ruleActionsInput }),
});

export const updateRule = defineOperation({
  ...ruleChangeDefaults,
  description: "Replace a rule's conditions or outcomes. A proposed one stays proposed.",
  method: "PATCH",
  path: "/intake/rules/{id}",
  input: z.strictObject({
    id: idField,
    when: ruleConditionsInput.optional(),
    then: ruleActionsInput.optional(),
  }),
});

export const confirmRule = defineOperation({
  ...ruleChangeDefaults,
  description: "Put a proposed rule into effect, by repeating the wording that you read.",
  method: "POST",
  path: "/intake/rules/{id}/confirmation",
  input: z.strictObject({ id: idField, wording: nonEmptyTextField() }),
});

export const removeRule = defineOperation({
  ...ruleChangeDefaults,
  description: "Remove or decline a rule. It will not be proposed again.",
  method: "DELETE",
  path: "/intake/rules/{id}",
  input: idOnlyInput,
});
