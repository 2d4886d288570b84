import path from "node:path";
import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { openSignedInBrowser, waitUntilLive } from "../support/browser";
import { startTestServer } from "../support/server";
import { median, type Part, printTable } from "./measure";
import { openToFill } from "./seed";

const TASKS = 10_000;
const IN_ONE_LANE = 1000;
const ROUNDS = 9;

/** A tenth of the tasks are ready, every other open column has a hundred, and the rest are done. */
async function seedBoard(home: string): Promise<void> {
  const { runtime, owner } = await openToFill(home);
  for (let n = 0; n < TASKS; n++) {
    const to =
      n < IN_ONE_LANE
        ? "ready"
        : (["draft", "active", "waiting"][Math.floor((n - IN_ONE_LANE) / 100)] ?? "closed");
    const { id } = await owner("createTask", {
      title: `Count drawer ${n}${n % 3 === 0 ? ", and note what is missing" : ""}`,
      status: to === "draft" ? to : "ready",
      priority: `P${n % 4}`,
      dueOn: n % 3 === 1 ? "2031-05-01" : null,
      noteRefs: n % 4 === 0 ? [{ path: "Projects/Stocktaking.md" }] : [],
    });
    if (to !== "ready" && to !== "draft")
      await owner("moveTask", { id, to, ...(to === "waiting" && { wait: { on: "the key" } }) });
  }
  await runtime.close();
}

/** From the input's own time stamp until the frame that shows its outcome has been painted. */
async function paintedAfter(page: Page, input: string, outcome: string, gesture: () => Promise<unknown>) {
  // As text, since tsx adds helpers to a function that the page does not have.
  await page.evaluate(`void (window.painted = new Promise((resolve) => {
    let began;
    const note = (event) => (began ??= event.timeStamp);
    addEventListener(${JSON.stringify(input)}, note, { capture: true, once: true });
    const look = () => {
      if (began === undefined || !document.querySelector(${JSON.stringify(outcome)})) return requestAnimationFrame(look);
      const channel = new MessageChannel();
      channel.port1.onmessage = () => resolve(performance.now() - began);
      channel.port2.postMessage(null);
    };
    requestAnimationFrame(look);
  }))`);
  await gesture();
  return page.evaluate<number>("window.painted");
}

export const benchBoard: Part = async ({ folder }) => {
  const home = path.join(folder, "board");
  await seedBoard(home);
  const server = await startTestServer(["--home", home]);
  const { page, close } = await openSignedInBrowser(server);
  const lane = (name: string) => page.getByRole("region", { name, exact: true });
  const nodes = () => page.locator("*").count();

  const scripts = new Set<string>();
  page.on("request", (request) => request.resourceType() === "script" && scripts.add(request.url()));
  await page.goto("/board?view=tasks");
  await waitUntilLive(page);
  await page.waitForTimeout(2000);
  let bytes = 0;
  for (const url of scripts) bytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;
  const atFirst = await nodes();

  // To the end of the long lane and halfway back, so that all of it has been read.
  const scroller = lane("Ready").locator("ul").locator("..");
  while ((await lane("Ready").locator(`[aria-posinset="${IN_ONE_LANE}"]`).count()) === 0)
    await scroller.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await scroller.evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
  await page.waitForTimeout(500);
  const inTheMiddle = await nodes();

  const times: Record<string, number[]> = {
    "select a card": [],
    "pick it up": [],
    "drop it in another lane": [],
  };
  const [selecting, lifting, dropping] = Object.values(times) as [number[], number[], number[]];
  for (let round = 0; round < ROUNDS; round++) {
    const card = lane("Ready").locator("[data-card]").nth(4);
    const id = await card.getAttribute("data-card");
    await card.locator("[data-item]").focus();
    selecting.push(
      await paintedAfter(page, "keydown", "[aria-label=Selection]", () => page.keyboard.press("x")),
    );
    await page.keyboard.press("Escape");

    const [from, to] = [(await card.boundingBox())!, (await lane("In progress").boundingBox())!];
    await page.mouse.move(from.x + 20, from.y + 35);
    await page.mouse.down();
    lifting.push(
      await paintedAfter(page, "mousemove", "[data-welcomes]", () =>
        page.mouse.move(from.x + 40, from.y + 35),
      ),
    );
    await page.mouse.move(to.x + to.width / 2, to.y + 300, { steps: 5 });
    await page.waitForTimeout(200);
    dropping.push(
      await paintedAfter(page, "mouseup", `[aria-label="In progress"] [data-card="${id}"]`, () =>
        page.mouse.up(),
      ),
    );
    await page.waitForTimeout(2000);
  }

  printTable(`The board, with ${TASKS} tasks and ${IN_ONE_LANE} in one lane`, [
    ["JavaScript, kB with gzip", bytes / 1000],
    ["elements at first", atFirst],
    ["elements in the middle of the lane", inTheMiddle],
  ]);
  printTable("Until a gesture is painted", [
    ["", "median ms", "slowest ms"],
    ...Object.entries(times).map(([name, all]) => [name, median(all), Math.max(...all)]),
  ]);
  await close();
  await server.stop();
};
