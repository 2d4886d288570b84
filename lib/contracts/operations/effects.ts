import { z } from "zod";
import { byId, filled, id, line, name } from "../fields";
import { LIMITS } from "../limits";
import { EVERY_ROLE, operation } from "../operation";
import { effectView } from "../views/effects";

const byHolder = { method: "POST", roles: ["worker"], notByKey: true, output: effectView } as const;

export const requestEffect = operation({
  ...byHolder,
  description:
    "Ask for approval of one allowed effect on one target. Asking in the same words again gives the open request.",
  path: "/claims/{id}/effects",
  creates: true,
  input: z.strictObject({ id, effect: name, target: line, summary: filled() }),
});

export const getEffect = operation({
  description: "Read a request for an effect. It can wait for the decision.",
  method: "GET",
  path: "/effects/{id}",
  roles: EVERY_ROLE,
  input: z.strictObject({
    id,
    waitSeconds: z.coerce.number<number>().min(0).max(LIMITS.waitSeconds).optional(),
  }),
  output: effectView,
});

export const decideEffect = operation({
  description: "Approve or decline an effect. It takes a person in the browser.",
  method: "POST",
  path: "/effects/{id}/decision",
  roles: ["reviewer"],
  notByKey: true,
  input: z.strictObject({ id, decision: z.enum(["approve", "decline"]), comment: filled().optional() }),
  output: effectView,
});

export const markEffectUsed = operation({
  ...byHolder,
  description:
    "Use up an approval, just before doing what it approves. The submission then needs a readback.",
  path: "/effects/{id}/use",
  input: byId,
});
