import type { OperationCaller } from "../support/tour/context";
import { READY_TASK_INPUT, SAMPLE_SUBMISSION } from "../support/work";
import type { Bench } from "./homes";
import { atMost, callerAt, median, medians, type Part, printTable, send } from "./measure";

const CONNECTIONS = 8;
const EACH = 50;
const ROUNDS = 21;
const WARM_UP = 8;
const LEASES = 20;

export async function workers(server: Bench, count: number): Promise<OperationCaller[]> {
  const names = Array.from({ length: count }, (_, n) => `Bench ${n}`);
  return Promise.all(names.map(async (name) => callerAt(server.url, await server.agent(name))));
}

/** Work under way now, which no seeded home can hold, since leases run out. */
export async function startWork(server: Bench): Promise<void> {
  for (const worker of await workers(server, LEASES))
    await worker("heartbeat", { id: (await worker("claimNext")).id, progress: "Begun" });
}

export const benchReads: Part = async ({ homes, startFloor }) => {
  const [server, floor] = [await homes.serve("usual"), await startFloor()];
  await startWork(server);
  const agent = await server.agent("Reader");
  const call = callerAt(server.url, agent);
  const { empty, ...times } = await medians(
    {
      empty: () => send(floor.read, "GET", agent.headers),
      "a task, with its run and review": () => call("getTask", { id: "T-5061" }),
      "a page of 50 tasks": () => call("listTasks", { order: "recent" }),
      "the review queue, of 50": () => call("listReviewQueue"),
      [`${LEASES} leases`]: () => call("listLeases"),
    },
    1000,
  );
  printTable("Reads, one at a time", [
    ["", "median ms", "x floor"],
    ["the read floor", empty!],
    ...Object.entries(times).map(([name, ms]) => [name, ms, ...atMost(3, ms / empty!)]),
  ]);
  await Promise.all([server.stop(), floor.stop()]);
};

export const benchWrites: Part = async ({ homes, startFloor }) => {
  const [server, floor] = [await homes.serve("usual"), await startFloor()];
  const [owner, agents] = [callerAt(server.url, server.key), await workers(server, CONNECTIONS)];
  const claims = agents.map((): { id: string }[] => []);
  const jobs: Record<
    string,
    (agent: OperationCaller, held: { id: string }[], n: number) => Promise<unknown>
  > = {
    floor: () => send(floor.write, "POST", server.key.headers, {}),
    claim: async (agent, held, n) => (held[n] = { id: (await agent("claimNext")).id }),
    heartbeat: (agent, held, n) => agent("heartbeat", { ...held[n], progress: "Half" }),
    submit: (agent, held, n) => agent("submit", { ...held[n], ...SAMPLE_SUBMISSION }),
  };

  const rates = Object.fromEntries(Object.keys(jobs).map((name) => [name, [] as number[]]));
  for (let round = -WARM_UP; round < ROUNDS; round++) {
    for (let n = 0; n < CONNECTIONS * EACH; n++) await owner("createTask", READY_TASK_INPUT);
    for (const [name, job] of Object.entries(jobs)) {
      const start = performance.now();
      await Promise.all(
        agents.map(async (agent, at) => {
          for (let n = 0; n < EACH; n++) await job(agent, claims[at]!, n);
        }),
      );
      if (round >= 0) rates[name]!.push((1000 * CONNECTIONS * EACH) / (performance.now() - start));
    }
  }
  const { floor: bare, ...own } = rates;
  // Round by round, since the machine's speed drifts.
  const share = (all: number[]) => median(all.map((rate, round) => rate / bare![round]!));
  printTable(`Writes, at ${CONNECTIONS} connections`, [
    ["", "a second", "of the floor"],
    ["the write floor", median(bare!)],
    ...Object.entries(own).map(([name, all]) => [name, median(all), share(all)]),
  ]);
  await Promise.all([server.stop(), floor.stop()]);
};
