import * as z from "zod";
import { idField, packetBytesField } from "../fields";
import { EVERY_ROLE, defineOperation } from "../operation";
import { packetView } from "../views/packet";

export const getPacket = defineOperation("GET", "/tasks/{id}/packet", {
  description: "Read what a worker needs to take the task over. Reading it again clears staleSince.",
  roles: EVERY_ROLE,
  input: z.strictObject({
    id: idField,
    format: z.enum(["json", "markdown"]).default("json"),
    budget: z.coerce.number<number>().pipe(packetBytesField).optional().describe("In bytes."),
    as: z.enum(["me", "agent"]).default("me").describe("With agent, only what the task's agent could see."),
  }),
  output: z.union([packetView, z.string()]),
});
