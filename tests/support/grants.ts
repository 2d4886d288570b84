import { expect } from "vitest";
import type { Desk, Participant } from "./desk";

export const WORK = [
  "getTask",
  "listTasks",
  "getPacket",
  "claimTask",
  "claimNext",
  "heartbeat",
  "submit",
  "requestEffect",
];

export function give(giver: Participant, holder: Participant, actions: string[], more = {}) {
  return giver("issueGrant", { holderId: holder.id, actions, ...more });
}

/** An agent whose role has been revoked, so that it has only what it is given. */
export async function bare(desk: Desk, name: string) {
  const agent = await desk.agent(name, "observer");
  await desk.owner("revokeGrant", { id: (await agent("listGrants")).items[0].id, reason: "Too wide" });
  return agent;
}

export const titles = async (reader: Participant, name: "listTasks" | "listCases" = "listTasks") => {
  const { items, total } = await reader(name);
  expect(total).toBe(items.length);
  return items.map(({ title }: any) => title).sort();
};
