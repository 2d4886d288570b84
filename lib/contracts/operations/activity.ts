import * as z from "zod";
import { idOnlyInput, nonEmptyTextField, idField, emptyInput, pageSchema, pagingInput } from "../fields";
import { ruleActionsInput, ruleConditionsInput } from "../intake-inputs";
import { defineOperation, OWNER_ONLY } from "../operation";
import { batchView, fixtureView, ruleView } from "../views/intake";

export const listBatches = defineOperation("GET", "/batches", {
  description: "List what intake and tidying have done and why, the latest first.",
  roles: OWNER_ONLY,
  input: pagingInput,
  output: pageSchema(batchView),
});

export const undoBatch = defineOperation("POST", "/batches/{id}/undo", {
  description:
    "Take back a batch, on the board and in the vault. A note that has been edited since is left alone.",
  roles: OWNER_ONLY,
  input: idOnlyInput,
  output: batchView,
});

export const getConvergence = defineOperation("GET", "/intake/convergence", {
  description: "How many corrections the last 20 items needed, beside the bar that you set.",
  roles: OWNER_ONLY,
  input: emptyInput,
  output: z.object({ itemCount: z.int(), corrections: z.int(), bar: z.int(), converged: z.boolean() }),
});

export const saveFixture = defineOperation("POST", "/corrections/{id}/fixture", {
  description: "Keep a corrected message in the home folder, with what should have come of it.",
  creates: true,
  roles: OWNER_ONLY,
  input: idOnlyInput,
  output: fixtureView,
});

export const testFixtures = defineOperation("GET", "/intake/fixtures", {
  description: "Plan every fixture again under today's rules, and compare. It changes nothing.",
  roles: OWNER_ONLY,
  input: pagingInput,
  output: pageSchema(fixtureView).extend({ failed: z.int() }),
});

export const removeFixture = defineOperation("DELETE", "/intake/fixtures/{id}", {
  description: "Delete a fixture.",
  roles: OWNER_ONLY,
  input: idOnlyInput,
  output: z.object({ id: z.string() }),
});

export const listRules = defineOperation("GET", "/intake/rules", {
  description: "List the router's rules, proposed ones first.",
  roles: OWNER_ONLY,
  input: pagingInput,
  output: pageSchema(ruleView),
});

const ruleChangeDefaults = { roles: OWNER_ONLY, notByKey: true, output: ruleView } as const;

export const addRule = defineOperation("POST", "/intake/rules", {
  ...ruleChangeDefaults,
  description: "Add a rule for the router. It takes effect at once.",
  creates: true,
  input: z.strictObject({ when: ruleConditionsInput, then: ruleActionsInput }),
});

export const updateRule = defineOperation("PATCH", "/intake/rules/{id}", {
  ...ruleChangeDefaults,
  description: "Replace a rule's conditions or outcomes. A proposed one stays proposed.",
  input: z.strictObject({
    id: idField,
    when: ruleConditionsInput.optional(),
    then: ruleActionsInput.optional(),
  }),
});

export const confirmRule = defineOperation("POST", "/intake/rules/{id}/confirmation", {
  ...ruleChangeDefaults,
  description: "Put a proposed rule into effect, by repeating the wording that you read.",
  input: z.strictObject({ id: idField, wording: nonEmptyTextField() }),
});

export const removeRule = defineOperation("DELETE", "/intake/rules/{id}", {
  ...ruleChangeDefaults,
  description: "Remove or decline a rule. It will not be proposed again.",
  input: idOnlyInput,
});
