import { setTimeout as sleep } from "node:timers/promises";
import { READY_TASK_INPUT, SAMPLE_SUBMISSION } from "../support/work";
import { atMost, callerAt, median, type Part, printTable, residentMegabytesOf, send } from "./measure";
import { word } from "./notes";
import { workers } from "./requests";

const MINUTES = 10;
const CONNECTIONS = 8;

/** Both servers are loaded at once, as fast as they answer. */
export const benchMemory: Part = async ({ homes, startFloor }) => {
  const [server, floor] = [await homes.serve("usual"), await startFloor()];
  const person = await server.signIn();
  const owner = callerAt(server.url, person);
  let [isOver, tasks, requests] = [false, 0, 0];

  const onDocket = (await workers(server, CONNECTIONS)).map(async (agent) => {
    while (!isOver) {
      const n = tasks++;
      await owner("createTask", { ...READY_TASK_INPUT, title: `Weigh the ${word(n)}` });
      const { id, taskId } = await agent("claimNext");
      await agent("getPacket", { id: taskId });
      await agent("heartbeat", { id, progress: "Half" });
      const { evidence, ...submission } = await agent("submit", { id, ...SAMPLE_SUBMISSION });
      await owner("listReviewQueue");
      await owner("reviewSubmission", {
        id: submission.id,
        decision: "approve",
        evidenceIds: [evidence[0].id],
      });
      await agent("getTask", { id: taskId });
      await agent("listTasks", { status: "ready" });
      if (n % 10 === 0) await agent("search", { q: word(n % 5000) });
      if (n % 100 === 0)
        for (const page of ["/", "/board?view=tasks"]) await send(server.url + page, "GET", person.headers);
    }
  });
  const onFloor = Array.from({ length: CONNECTIONS }, async () => {
    for (; !isOver; requests += 2) {
      await send(floor.read, "GET", person.headers);
      await send(floor.write, "POST", person.headers, {});
    }
  });

  const rows: [string, number, number][] = [];
  for (let minute = 1; minute <= MINUTES; minute++) {
    const samples = { floor: [] as number[], docket: [] as number[] };
    for (let n = 0; n < 12; n++) {
      await sleep(5000);
      samples.floor.push(residentMegabytesOf(floor.pid));
      samples.docket.push(residentMegabytesOf(server.pid));
    }
    rows.push([`minute ${minute}`, median(samples.floor), median(samples.docket)]);
  }
  isOver = true;
  await Promise.all([...onDocket, ...onFloor]);

  const [[, , halfway], [, bare, own]] = [rows[MINUTES / 2 - 1]!, rows.at(-1)!];
  printTable(`Resident memory, over ${tasks} tasks and ${requests} requests to the floor`, [
    ["", "floor MB", "Docket MB"],
    ...rows,
    ["at the end, x floor", "", ...atMost(1.5, own / bare)],
    ["at the end, x halfway", "", ...atMost(1.05, own / halfway)],
  ]);
  await Promise.all([server.stop(), floor.stop()]);
};
