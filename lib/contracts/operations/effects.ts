import * as z from "zod";
import { idOnlyInput, nonEmptyTextField, idField, shortTextField, nameField } from "../fields";
import { INPUT_LIMITS } from "../limits";
import { EVERY_ROLE, defineOperation } from "../operation";
import { effectView } from "../views/effects";

const byHolder = { roles: ["worker"], notByKey: true, output: effectView } as const;

export const requestEffect = defineOperation("POST", "/claims/{id}/effects", {
  ...byHolder,
  description:
    "Ask for approval of one allowed effect on one target. Asking in the same words again gives the open request.",
  creates: true,
  input: z.strictObject({
    id: idField,
    effect: nameField,
    target: shortTextField,
    summary: nonEmptyTextField(),
  }),
});

export const getEffect = defineOperation("GET", "/effects/{id}", {
  description: "Read a request for an effect. It can wait for the decision.",
  roles: EVERY_ROLE,
  input: z.strictObject({
    id: idField,
    waitSeconds: z.coerce.number<number>().min(0).max(INPUT_LIMITS.waitSeconds).optional(),
  }),
  output: effectView,
});

export const decideEffect = defineOperation("POST", "/effects/{id}/decision", {
  description: "Approve or decline an effect. It takes a person in the browser.",
  roles: ["reviewer"],
  notByKey: true,
  input: z.strictObject({
    id: idField,
    decision: z.enum(["approve", "decline"]),
    comment: nonEmptyTextField().optional(),
  }),
  output: effectView,
});

export const markEffectUsed = defineOperation("POST", "/effects/{id}/use", {
  ...byHolder,
  description:
    "Use up an approval, just before doing what it approves. The submission then needs a readback.",
  input: idOnlyInput,
});
