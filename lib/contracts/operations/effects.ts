import * as z from "zod";
import { idOnlyInput, nonEmptyTextField, idField, shortTextField, nameField } from "../fields";
import { INPUT_LIMITS } from "../limits";
import { ALL_NON_OWNER_ROLES, defineOperation } from "../operation";
import { effectView } from "../views/effects";

const byHolder = { method: "POST", roles: ["worker"], notByKey: true, output: effectView } as const;

export const requestEffect = defineOperation({
  ...byHolder,
  description:
    "Ask for approval of one allowed effect on one target. Asking in the same words again gives the open request.",
  path: "/claims/{id}/effects",
  creates: true,
  input: z.strictObject({
    id: idField,
    effect: nameField,
    target: shortTextField,
    summary: nonEmptyTextField(),
  }),
});

export const getEffect = defineOperation({
  description: "Read a request for an effect. It can wait for the decision.",
  method: "GET",
  path: "/effects/{id}",
  roles: ALL_NON_OWNER_ROLES,
  input: z.strictObject({
    id: idField,
    waitSeconds: z.coerce.number<number>().min(0).max(INPUT_LIMITS.waitSeconds).optional(),
  }),
  output: effectView,
});

export const decideEffect = defineOperation({
  description: "Approve or decline an effect. It takes a person in the browser.",
  method: "POST",
  path: "/effects/{id}/decision",
  roles: ["reviewer"],
  notByKey: true,
  input: z.strictObject({
    id: idField,
    decision: z.enum(["approve", "decline"]),
    comment: nonEmptyTextField().optional(),
  }),
  output: effectView,
});

export const markEffectUsed = defineOperation({
  ...byHolder,
  description:
    "Use up an approval, just before doing what it approves. The submission then needs a readback.",
  path: "/effects/{id}/use",
  input: idOnlyInput,
});
