import { z } from "zod";
import { ADAPTERS } from "@/lib/domain/nudges/adapter";
import { DELIVERY_STATES } from "@/lib/domain/nudges/delivery";
import { id, oneOrMore, page, paging } from "../fields";
import { operation, OWNER_ONLY } from "../operation";
import { deliveryView, nudgeItem } from "../views/oversight";

export const runNudges = operation({
  description: "Have the adapters deliver what is due, or only show what they would send.",
  method: "POST",
  path: "/nudge-runs",
  roles: OWNER_ONLY,
  input: z.strictObject({ dryRun: z.boolean().default(false) }),
  output: z.object({ items: z.array(nudgeItem) }),
});

export const testAdapter = operation({
  description: "Check an adapter's destination and, unless it is in dry run, send it a test.",
  method: "POST",
  path: "/adapters/{id}/test",
  roles: OWNER_ONLY,
  input: z.strictObject({ id: z.enum(ADAPTERS) }),
  output: nudgeItem,
});

export const listDeliveries = operation({
  description: "List what has become of each nudge, the latest first.",
  method: "GET",
  path: "/deliveries",
  roles: OWNER_ONLY,
  input: z.strictObject({ state: oneOrMore(DELIVERY_STATES).optional(), ...paging }),
  output: page(deliveryView),
});

export const decideDelivery = operation({
  description: "Decide about a nudge that was given up, or that may not have arrived.",
  method: "POST",
  path: "/deliveries/{id}/decision",
  roles: OWNER_ONLY,
  input: z.strictObject({ id, decision: z.enum(["resend", "leave"]) }),
  output: deliveryView,
});
