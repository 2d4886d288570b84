import * as z from "zod";
import { nonEmptyTextField, idField, shortTextField, nameField } from "@/lib/contracts/fields";
import { pick } from "@/lib/domain/values";
import { defineTool } from "../tool";

export const EFFECT_APPROVAL_TOOL = defineTool("requestEffect", {
  name: "effect",
  description:
    "Get a person's approval before you merge, deploy, send or the like. request (id: your claim; effect, target, summary), then await (id: the effect), then use just before acting. Afterwards add readback evidence.",
  roles: ["worker"],
  input: z.strictObject({
    action: z.enum(["request", "await", "use"]),
    id: idField,
    effect: nameField.optional(),
    target: shortTextField.optional(),
    summary: nonEmptyTextField().optional(),
    waitSeconds: z.number().optional(),
  }),
  async run(client, { action, ...args }, options) {
    const operation = ({ request: "requestEffect", await: "getEffect", use: "markEffectUsed" } as const)[
      action
    ];
    // The cast is safe because the server validates the input, and reports missing or unexpected fields for each
    // action.
    const input = (action === "await" ? { waitSeconds: 50, ...args } : args) as never;
    return [pick(await client(operation, input, options), ["id", "state", "comment"])];
  },
});
