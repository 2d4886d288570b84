import path from "node:path";
import { iteratePagedItems } from "@/lib/client/pages";
import { openSignedInBrowser } from "../support/browser";
import { BACKLOG_VERSION, startBacklog } from "./backlog";
import { atLeast, callerAt, median, medians, type Part, printTable, send } from "./measure";
import { word } from "./notes";
import { holds, paintScript } from "./painted";

export const benchPeer: Part = async ({ folder, homes }) => {
  const server = await homes.serve("usual");
  const call = callerAt(server.url, server.key);
  const tasks = [];
  for await (const task of iteratePagedItems<any>((page) => call("listTasks", page)))
    tasks.push({ ...task, number: Number(task.ref.slice(2)) });
  const peer = await startBacklog(path.join(folder, "peer"), tasks);
  const ask = (method: string, route: string, body?: object) =>
    send(`${peer.url}/api${route}`, method, { "content-type": "application/json" }, body);

  const { page: signedIn, close } = await openSignedInBrowser(server);
  await signedIn.goto("about:blank");
  /** In a new tab, from asking for the address until a card has been painted. */
  const board = async (url: string, card: string) => {
    const times = [];
    for (let round = -1; round < 5; round++) {
      const tab = await signedIn.context().newPage();
      await tab.addInitScript(paintScript(`${holds(card)}?.checkVisibility()`));
      await tab.goto(url, { waitUntil: "commit", timeout: 0 });
      const ms = await tab.evaluate<number>("window.painted.then((at) => at - performance.timeOrigin)");
      if (round >= 0) times.push(ms);
      await tab.close();
    }
    return median(times);
  };
  const boards = [
    await board(`${server.url}/board?view=tasks`, "[data-card]"),
    await board(peer.url, "[draggable=true]"),
  ] as const;
  await close();

  let n = 0;
  const [title, q] = [() => `Weigh the ${word(n++)}`, () => word(7000 + (n++ % 3000))];
  // Not in turns: Backlog.md goes on working after it has answered a write.
  const own = await medians(
    {
      get: () => call("getTask", { id: "T-5061" }),
      search: () => call("search", { q: q() }),
      create: () => call("createTask", { title: title() }),
      update: () => call("updateTask", { id: "T-5051", title: title() }),
    },
    300,
  );
  const other = await medians(
    {
      get: () => ask("GET", "/task/TASK-5061"),
      search: () => ask("GET", `/search?query=${q()}&limit=50`),
      create: () => ask("POST", "/tasks", { title: title() }),
      update: () => ask("PUT", "/tasks/TASK-5051", { title: title() }),
    },
    9,
  );
  printTable(`Against Backlog.md ${BACKLOG_VERSION}, with ${tasks.length} tasks`, [
    ["", "Docket ms", "peer ms", "times faster"],
    ...Object.entries(own).map(([name, ms]) => [name, ms, other[name]!, ...atLeast(100, other[name]! / ms)]),
    ["the board's cards", ...boards, ...atLeast(15, boards[1] / boards[0])],
  ]);
  await Promise.all([server.stop(), peer.stop()]);
};
