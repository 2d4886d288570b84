import * as z from "zod";
import { idField, packetBytesField } from "../fields";
import { ALL_NON_OWNER_ROLES, defineOperation } from "../operation";
import { packetView } from "../views/packet";

export const getPacket = defineOperation({
  description: "Read what a worker needs to take the task over. Reading it again clears staleSince.",
  method: "GET",
  path: "/tasks/{id}/packet",
  roles: ALL_NON_OWNER_ROLES,
  input: z.strictObject({
    id: idField,
    format: z.enum(["json", "markdown"]).default("json"),
    budget: z.coerce.number<number>().pipe(packetBytesField).optional().describe("In bytes."),
    as: z.enum(["me", "agent"]).default("me").describe("With agent, only what the task's agent could see."),
  }),
  output: z.union([packetView, z.string()]),
});
