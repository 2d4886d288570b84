import { expectOk } from "../support/server";
import { type Jobs, atMost, medians, type Part, printTable, send } from "./measure";

const ROUNDS = 1500;
const ACTIONS = ["claimNext", "heartbeat", "getTask", "listTasks"];

/** The same requests under a role, and under the last of three grants that each name a domain. */
export const benchGrants: Part = async ({ homes }) => {
  const server = await homes.serve("usual");

  let giver = server.key;
  for (const depth of [2, 1, 0]) {
    const holder = await server.agent(`Depth ${depth}`, "observer");
    const [role] = (await expectOk(holder("GET", "/grants"))).items;
    await expectOk(server.key("POST", `/grants/${role.id}/revocation`, { reason: "Only the chain counts" }));
    await expectOk(
      giver("POST", "/grants", {
        holderId: holder.id,
        actions: ACTIONS,
        targets: { domains: ["work", "life"] },
        depth,
      }),
    );
    giver = holder;
  }

  const jobs: Jobs = {};
  for (const [under, { headers }] of Object.entries({ role: await server.agent("Bench"), chain: giver })) {
    const call = (method: string, route: string) =>
      send(`${server.url}/api/v1${route}`, method, headers, method === "POST" ? {} : undefined);
    const claim = await call("POST", "/claims");
    jobs[`heartbeat ${under}`] = () => call("POST", `/claims/${claim.id}/heartbeat`);
    jobs[`one task ${under}`] = () => call("GET", "/tasks/T-2");
    jobs[`50 tasks ${under}`] = () => call("GET", "/tasks?status=ready&order=recent");
  }
  const times = await medians(jobs, ROUNDS);
  printTable("Authorisation, 10,000 tasks", [
    ["", "role ms", "3 grants ms", "ratio"],
    ...["heartbeat", "one task", "50 tasks"].map((name) => {
      const [role, chain] = [times[`${name} role`]!, times[`${name} chain`]!];
      return [name, role, chain, ...atMost(1.1, chain / role)];
    }),
  ]);
  await server.stop();
};
