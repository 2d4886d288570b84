import { z } from "zod";
import { GIVEN_ROLES } from "@/lib/domain/authority/actor";
import { byId, filled, id, name, page, paging } from "../fields";
import { EVERY_ROLE, operation, OWNER_ONLY } from "../operation";
import { participantView } from "../views/people";

const newcomer = z.strictObject({ name, role: z.enum(GIVEN_ROLES) });
const withToken = participantView.extend({
  token: z.string(),
  mcp: z
    .object({ command: z.string(), args: z.array(z.string()), env: z.record(z.string(), z.string()) })
    .describe("How an MCP client starts Docket's server as this agent."),
});

export const listParticipants = operation({
  description: "List people and agents.",
  method: "GET",
  path: "/participants",
  roles: EVERY_ROLE,
  input: z.strictObject(paging),
  output: page(participantView),
});

export const addAgent = operation({
  description: "Add an agent. Its token is shown only in this answer.",
  method: "POST",
  path: "/agents",
  creates: true,
  showsOnce: true,
  roles: OWNER_ONLY,
  input: newcomer,
  output: withToken,
});

export const addPerson = operation({
  description: "Add a person, who then needs a sign-in link.",
  method: "POST",
  path: "/people",
  creates: true,
  roles: OWNER_ONLY,
  input: newcomer,
  output: participantView,
});

export const updateParticipant = operation({
  description: "Rename, pause or resume a participant, or give it a role afresh. Pausing revokes its claims.",
  method: "PATCH",
  path: "/participants/{id}",
  roles: OWNER_ONLY,
  input: z.strictObject({
    id,
    name: name.optional(),
    paused: z.boolean().optional(),
    role: z.enum(GIVEN_ROLES).optional(),
  }),
  output: participantView,
});

export const replaceToken = operation({
  description: "Give an agent a new token. The old one stops working.",
  method: "POST",
  path: "/agents/{id}/token",
  creates: true,
  showsOnce: true,
  roles: OWNER_ONLY,
  input: byId,
  output: withToken,
});

export const retireParticipant = operation({
  description: "Revoke a participant's grants, credentials and claims. Its history stays.",
  method: "POST",
  path: "/participants/{id}/retirement",
  roles: OWNER_ONLY,
  input: z.strictObject({ id, reason: filled().optional() }),
  output: participantView,
});

export const nameSuccessor = operation({
  description: "Pass a retired participant's open tasks to another, who gets none of its grants.",
  method: "POST",
  path: "/participants/{id}/successor",
  roles: OWNER_ONLY,
  input: z.strictObject({ id, successorId: id }),
  output: participantView,
});
