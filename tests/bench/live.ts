import { setTimeout as sleep } from "node:timers/promises";
import { openSignedInBrowser, waitUntilLive } from "../support/browser";
import { READY_TASK_INPUT, SAMPLE_SUBMISSION } from "../support/work";
import { atMost, callerAt, median, type Part, printTable } from "./measure";
import { holds, whenPainted } from "./painted";

const ROUNDS = 21;

/** From the moment that an agent sends its request until the open board has painted the outcome. */
export const benchLive: Part = async ({ homes }) => {
  const server = await homes.serve("usual");
  const [owner, agent] = [
    callerAt(server.url, server.key),
    callerAt(server.url, await server.agent("Bench")),
  ];
  const { page, close } = await openSignedInBrowser(server);
  await page.goto("/board?view=tasks");
  await waitUntilLive(page);

  const times = { "a new task": [] as number[], "a claim": [] as number[], "a submission": [] as number[] };
  for (let round = 0; round < ROUNDS; round++) {
    const title = `Count shelf ${round}.`;
    const shown = async (lane: string, all: number[], change: () => Promise<any>) => {
      await sleep(1000);
      const { painted } = await whenPainted(
        page,
        `${holds(`[aria-label="${lane}"]`)}.textContent.includes("${title}")`,
      );
      const sent = Date.now();
      const answer = await change();
      all.push((await painted) - sent);
      return answer;
    };
    const { id } = await shown("Draft", times["a new task"], () =>
      agent("createTask", { ...READY_TASK_INPUT, title, status: "draft" }),
    );
    await owner("moveTask", { id, to: "ready" });
    const claim = await shown("In progress", times["a claim"], () => agent("claimTask", { id }));
    await shown("In review", times["a submission"], () =>
      agent("submit", { id: claim.id, ...SAMPLE_SUBMISSION }),
    );
  }
  printTable("An agent's change, until the board shows it", [
    ["", "slowest ms", "median ms"],
    ...Object.entries(times).map(([name, all]) => [name, Math.max(...all), ...atMost(100, median(all))]),
  ]);
  await close();
  await server.stop();
};
