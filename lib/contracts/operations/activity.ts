import { z } from "zod";
import { byId, filled, id, nothing, page, paging } from "../fields";
import { thenInput, whenInput } from "../intake-inputs";
import { operation, OWNER_ONLY } from "../operation";
import { batchView, fixtureView, ruleView } from "../views/intake";

const forOwner = { roles: OWNER_ONLY } as const;

export const listBatches = operation({
  ...forOwner,
  description: "List what intake and tidying have done and why, the latest first.",
  method: "GET",
  path: "/batches",
  input: z.strictObject(paging),
  output: page(batchView),
});

export const undoBatch = operation({
  ...forOwner,
  description:
    "Take back a batch, on the board and in the vault. A note that has been edited since is left alone.",
  method: "POST",
  path: "/batches/{id}/undo",
  input: byId,
  output: batchView,
});

export const getConvergence = operation({
  ...forOwner,
  description: "How many corrections the last 20 items needed, beside the bar that you set.",
  method: "GET",
  path: "/intake/convergence",
  input: nothing,
  output: z.object({ itemCount: z.int(), corrections: z.int(), bar: z.int(), converged: z.boolean() }),
});

export const saveFixture = operation({
  ...forOwner,
  description: "Keep a corrected message in the home folder, with what should have come of it.",
  method: "POST",
  path: "/corrections/{id}/fixture",
  creates: true,
  input: byId,
  output: fixtureView,
});

export const testFixtures = operation({
  ...forOwner,
  description: "Plan every fixture again under today's rules, and compare. It changes nothing.",
  method: "GET",
  path: "/intake/fixtures",
  input: z.strictObject(paging),
  output: page(fixtureView).extend({ failed: z.int() }),
});

export const removeFixture = operation({
  ...forOwner,
  description: "Delete a fixture.",
  method: "DELETE",
  path: "/intake/fixtures/{id}",
  input: byId,
  output: z.object({ id: z.string() }),
});

export const listRules = operation({
  ...forOwner,
  description: "List the router's rules, proposed ones first.",
  method: "GET",
  path: "/intake/rules",
  input: z.strictObject(paging),
  output: page(ruleView),
});

const ruling = { ...forOwner, notByKey: true, output: ruleView } as const;

export const addRule = operation({
  ...ruling,
  description: "Add a rule for the router. It takes effect at once.",
  method: "POST",
  path: "/intake/rules",
  creates: true,
  input: z.strictObject({ when: whenInput, then: thenInput }),
});

export const updateRule = operation({
  ...ruling,
  description: "Replace a rule's conditions or outcomes. A proposed one stays proposed.",
  method: "PATCH",
  path: "/intake/rules/{id}",
  input: z.strictObject({ id, when: whenInput.optional(), then: thenInput.optional() }),
});

export const confirmRule = operation({
  ...ruling,
  description: "Put a proposed rule into effect, by repeating the wording that you read.",
  method: "POST",
  path: "/intake/rules/{id}/confirmation",
  input: z.strictObject({ id, wording: filled() }),
});

export const removeRule = operation({
  ...ruling,
  description: "Remove or decline a rule. It will not be proposed again.",
  method: "DELETE",
  path: "/intake/rules/{id}",
  input: byId,
});
