import { expect } from "vitest";
import type { TestApp, TestParticipant } from "./test-app";

export const WORKER_ACTIONS = [
  "getTask",
  "listTasks",
  "getPacket",
  "claimTask",
  "claimNext",
  "heartbeat",
  "submit",
  "requestEffect",
];

export function giveGrant(giver: TestParticipant, holder: TestParticipant, actions: string[], more = {}) {
  return giver("issueGrant", { holderId: holder.id, actions, ...more });
}

/** An agent whose role has been revoked, so that it has only what it is given. */
export async function addAgentWithoutGrants(app: TestApp, name: string) {
  const agent = await app.agent(name, "observer");
  await app.owner("revokeGrant", { id: (await agent("listGrants")).items[0].id, reason: "Too wide" });
  return agent;
}

export const listVisibleTitles = async (
  reader: TestParticipant,
  name: "listTasks" | "listCases" = "listTasks",
) => {
  const { items, total } = await reader(name);
  expect(total).toBe(items.length);
  return items.map(({ title }: any) => title).sort();
};
