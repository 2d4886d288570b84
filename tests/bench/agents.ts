import { execFileSync } from "node:child_process";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DOCKET_BIN, startTestServer } from "../support/server";
import { READY_TASK_INPUT } from "../support/work";
import { median, medians, type Part, printTable, send } from "./measure";

export const benchAgents: Part = async ({ folder }) => {
  const server = await startTestServer(["--home", path.join(folder, "agents-home")]);
  const agent = await server.agent("Bench");
  const post = (route: string, { headers }: typeof server.key, body: object) =>
    send(`${server.url}/api/v1${route}`, "POST", headers, body);

  const wakes: number[] = [];
  let claim = { id: "" };
  for (let round = 0; round < 60; round++) {
    const waiting = post("/claims", agent, { waitSeconds: 55 });
    await sleep(20);
    await post("/tasks", server.key, READY_TASK_INPUT);
    const added = performance.now();
    claim = await waiting;
    wakes.push(performance.now() - added);
  }

  // With no other variables: some, such as NODE_EXTRA_CA_CERTS, slow every start of Node and would flatter the ratio.
  const node =
    (args: string[], env = {}) =>
    () =>
      execFileSync(process.execPath, args, { env: { DOCKET_HOME: server.home, ...env } });
  const times = await medians(
    {
      'node -e ""': node(["-e", ""]),
      "docket add": node([DOCKET_BIN, "add", "Buy milk"]),
      "docket list": node([DOCKET_BIN, "list"]),
      "docket show": node([DOCKET_BIN, "show", "T-1", "--json"]),
      "docket heartbeat": node([DOCKET_BIN, "heartbeat"], {
        DOCKET_TOKEN: agent.token,
        DOCKET_CLAIM: claim.id,
      }),
    },
    30,
  );
  await server.stop();
  printTable("Commands", [
    ["", "median ms", "x node"],
    ...Object.entries(times).map(([name, ms]) => [name, ms, ms / times['node -e ""']!]),
    ["from a new task to its waiting claim", median(wakes)],
  ]);
};
