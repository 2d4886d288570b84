import { rmSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { runGuardrailJob } from "@/lib/runtime/guardrails/run-job";
import { resolveHomePaths } from "@/lib/runtime/home";
import { openTestHermesBoard } from "../support/hermes";
import { startTestServer } from "../support/server";
import { READY_TASK_INPUT } from "../support/work";
import { median, medians, type Part, printTable, send } from "./measure";
import { openToFill } from "./seed";

const SIZES = [10_000, 100_000];
const ROUNDS = 5;

/** Open work only, which is the most that the detectors can be given. */
async function seedOpenWork(home: string, tasks: number): Promise<void> {
  const { runtime, docket, worker } = await openToFill(home);
  await docket("updateSettings", { guardSeconds: null });
  let caseId;
  for (let n = 0; n < tasks; n++) {
    if (n % 20 === 0) caseId = (await docket("createCase", { title: `Case ${n / 20}`, lane: "doing" })).id;
    const tags = n % 50 === 0 ? ["agent:worker", "agent:other"] : ["agent:worker"];
    const { id } = await docket("createTask", {
      ...READY_TASK_INPUT,
      title: `ENG-${n} Count`,
      caseId,
      tags,
      planRequired: n % 10 === 3,
    });
    if (n % 100 > 1) continue;
    const claim = await worker("claimTask", { id });
    if (n % 100 === 1) await worker("releaseClaim", { id: claim.id, reason: "Tired" });
  }
  await runtime.close();
}

function fillBoard(file: string, cards: number): void {
  const board = openTestHermesBoard(file);
  board.sqlite.transaction(() => {
    for (let n = 0; n < cards; n++) {
      const held = n % 100 === 0 && {
        status: "running",
        claim_lock: "host:1",
        claim_expires: new Date(Date.now() + 86_400_000),
      };
      board.addComment(
        board.addTask({ title: `ENG-${n} Polish`, status: "ready", assignee: "ada", ...held }),
        "Nothing yet.",
      );
    }
  })();
  board.close();
}

export const benchGuardrails: Part = async ({ folder }) => {
  const [homeOf, boardOf] = ["guarded", "hermes"].map(
    (name) => (size: number) => path.join(folder, `${name}-${size}`),
  );
  for (const size of SIZES) {
    await seedOpenWork(homeOf!(size), size);
    fillBoard(boardOf!(size), size);
  }
  const guard = (size: number, withBoard: boolean) => () => {
    const home = resolveHomePaths(homeOf!(size));
    rmSync(home.snapshots, { recursive: true, force: true });
    return runGuardrailJob(home, { job: "guardrails", hermes: withBoard ? boardOf!(size) : undefined });
  };
  const rows = [];
  for (const withBoard of [false, true]) {
    const [small, large] = Object.values(
      await medians(Object.fromEntries(SIZES.map((size) => [size, guard(size, withBoard)])), ROUNDS),
    );
    rows.push([withBoard ? "and a Hermes board as large" : "the ledger", small!, large!, large! / small!]);
  }
  printTable("Guardrails, without the start of a process (target: at most 12 x)", [
    ["", "10,000 ms", "100,000 ms", "ratio"],
    ...rows,
  ]);

  const server = await startTestServer(["--home", homeOf!(100_000)]);
  try {
    const { headers } = await server.agent("Timed");
    const call = (route: string, as = headers) => send(`${server.url}/api/v1${route}`, "POST", as, {});
    const { id } = await call("/claims");
    const beatsUntil = async (done: Promise<unknown>) => {
      const times: number[] = [];
      let over = false as boolean;
      void done.then(() => (over = true));
      while (!over) {
        const start = performance.now();
        await call(`/claims/${id}/heartbeat`);
        times.push(performance.now() - start);
      }
      return [median(times), Math.max(...times)] as const;
    };
    await beatsUntil(sleep(2000));
    const [idle, busy] = [
      await beatsUntil(sleep(4000)),
      await beatsUntil(call("/guard-runs", server.key.headers)),
    ];
    printTable("A heartbeat while the server guards both, at 100,000", [
      ["", "median ms", "slowest ms", "x idle"],
      ["idle", ...idle],
      ["guarding", ...busy, busy[0] / idle[0]],
    ]);
  } finally {
    await server.stop();
  }
};
