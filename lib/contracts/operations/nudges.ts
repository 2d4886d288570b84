import * as z from "zod";
import { NUDGE_ADAPTERS } from "@/lib/domain/nudges/adapter";
import { NUDGE_DELIVERY_STATES } from "@/lib/domain/nudges/delivery";
import { idField, enumListField, pageSchema, pagingFields } from "../fields";
import { defineOperation, OWNER_ONLY } from "../operation";
import { deliveryView, nudgeItem } from "../views/guardrails";

export const runNudges = defineOperation("POST", "/nudge-runs", {
  description: "Have the adapters deliver what is due, or only show what they would send.",
  roles: OWNER_ONLY,
  input: z.strictObject({ dryRun: z.boolean().default(false) }),
  output: z.object({ items: z.array(nudgeItem) }),
});

export const testAdapter = defineOperation("POST", "/adapters/{id}/test", {
  description: "Check an adapter's destination and, unless it is in dry run, send it a test.",
  roles: OWNER_ONLY,
  input: z.strictObject({ id: z.enum(NUDGE_ADAPTERS) }),
  output: nudgeItem,
});

export const listDeliveries = defineOperation("GET", "/deliveries", {
  description: "List what has become of each nudge, the latest first.",
  roles: OWNER_ONLY,
  input: z.strictObject({
    state: enumListField(NUDGE_DELIVERY_STATES).optional(),
    needs: z.enum(["decision"]).optional().describe("Only those that went wrong, and wait for the owner."),
    ...pagingFields,
  }),
  output: pageSchema(deliveryView),
});

export const decideDelivery = defineOperation("POST", "/deliveries/{id}/decision", {
  description: "Decide about a nudge that was given up, or that may not have arrived.",
  roles: OWNER_ONLY,
  input: z.strictObject({ id: idField, decision: z.enum(["resend", "leave"]) }),
  output: deliveryView,
});
