import { z } from "zod";
import { filled, id, line, name } from "@/lib/contracts/fields";
import { pick } from "@/lib/domain/values";
import { type Tool, tool } from "../tool";

export const EFFECT: Tool = tool({
  name: "effect",
  needs: "requestEffect",
  description:
    "Get a person's approval before you merge, deploy, send or the like. request (id: your claim; effect, target, summary), then await (id: the effect), then use just before acting. Afterwards add readback evidence.",
  roles: ["worker"],
  effect: "adds",
  input: z.strictObject({
    action: z.enum(["request", "await", "use"]),
    id,
    effect: name.optional(),
    target: line.optional(),
    summary: filled().optional(),
    waitSeconds: z.number().optional(),
  }),
  async run(client, { action, ...args }, options) {
    const operation = ({ request: "requestEffect", await: "getEffect", use: "markEffectUsed" } as const)[
      action
    ];
    // The server says which fields an action lacks, or does not take.
    const input = (action === "await" ? { waitSeconds: 50, ...args } : args) as never;
    return [pick(await client(operation, input, options), ["id", "state", "comment"])];
  },
});
