import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { iteratePagedItems } from "@/lib/client/pages";
import { openSignedInBrowser, waitUntilLive } from "../support/browser";
import { expectOk } from "../support/server";
import { atMost, callerAt, type Part, printTable } from "./measure";

const AGENTS = 64;
const TABS = ["/", "/board", "/board?view=tasks", "/review", "/leases", "/week"];
/** Long enough for the guardrails, which run every five minutes, to take their turn. */
const SECONDS = 300;

/** Seconds of processor time, with that of its ended child processes. */
function cpuSecondsOf(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]!.split(" ");
  return fields.slice(11, 15).reduce((ticks, field) => ticks + Number(field), 0) / 100;
}

export const benchIdle: Part = async ({ homes }) => {
  if (process.platform !== "linux") return console.log("\nThe idle server is measured on Linux only.");
  const server = await homes.serve("usual");
  const owner = callerAt(server.url, server.key);
  // The ready tasks stay, but are somebody else's.
  const { id: assignee } = await server.agent("Away");
  const ready = iteratePagedItems<any>((page) => owner("listTasks", { status: "ready", ...page }));
  for await (const { id, executionMode } of ready)
    if (executionMode !== "human_only") await owner("updateTask", { id, assignee });

  const { page, close } = await openSignedInBrowser(server);
  for (const [at, address] of TABS.entries()) {
    const tab = at === 0 ? page : await page.context().newPage();
    await tab.goto(address);
    await waitUntilLive(tab);
  }
  let waits = 0;
  let isOver = false;
  const waiting = Array.from({ length: AGENTS }, async (_, n) => {
    const agent = await server.agent(`Waiting ${n}`);
    await sleep(n * 500);
    for (; !isOver; waits++)
      if (await expectOk(agent("POST", "/claims", { waitSeconds: 55 })))
        throw new Error("An agent found work.");
  });

  // Past the first minute's jobs.
  await sleep(90_000);
  const [before, waitsBefore] = [cpuSecondsOf(server.pid), waits];
  await sleep(SECONDS * 1000);
  const percent = (100 * (cpuSecondsOf(server.pid) - before)) / SECONDS;
  printTable(`${AGENTS} waiting agents and ${TABS.length} tabs, for ${SECONDS} s`, [
    ["waits that ended", waits - waitsBefore],
    ["percent of a core", ...atMost(1, percent)],
  ]);
  isOver = true;
  await Promise.all([...waiting, close()]);
  await server.stop();
};
