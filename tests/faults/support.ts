import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import fc from "fast-check";
import {
  DOCKET_BIN,
  createHttpCaller,
  type HttpCaller,
  CLEAN_ENV,
  expectOk,
  startTestServer,
  type TestServer,
} from "../support/server";
import { READY_TASK_INPUT, SAMPLE_SUBMISSION } from "../support/work";

export const SEED = Number(process.env.SEED ?? 4870);

/** Whole numbers up to a limit, the same on every run. */
export function randomFrom(seed: number): (below: number) => number {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 10_000 });
  let next = 0;
  return (below) => numbers[next++ % numbers.length]! % below;
}

/** A command that is awaited, so that clients in this process go on meanwhile. */
export function command(
  args: string[],
  env: Record<string, string> = {},
): Promise<{ status: number | string; answer: any; errors: string }> {
  return new Promise((resolve) =>
    execFile(
      process.execPath,
      [DOCKET_BIN, ...args, "--json"],
      { env: { ...CLEAN_ENV, ...env } },
      (error, stdout, errors) =>
        resolve({ status: error?.signal ?? error?.code ?? 0, answer: JSON.parse(stdout || "null"), errors }),
    ),
  );
}

export async function assertVerified(home: string): Promise<number> {
  const { status, answer } = await command(["verify", "--home", home]);
  assert.deepEqual([status, answer.problems], [0, []], JSON.stringify(answer));
  return answer.events;
}

export function idsIn(home: string): Set<string> {
  const sqlite = new Sqlite(path.join(home, "ledger.db"), { readonly: true });
  const ids = sqlite
    .prepare<[], string>(
      "select id from tasks union all select id from claims union all select id from submissions",
    )
    .pluck()
    .all();
  sqlite.close();
  return new Set(ids);
}

export function assertKept(home: string, acknowledged: string[]): void {
  const kept = idsIn(home);
  assert.deepEqual(
    acknowledged.filter((id) => !kept.has(id)),
    [],
    "Acknowledged writes were lost.",
  );
}

/** Clients that each add a task, claim it and submit it, over and over, at whichever server is there. */
export async function startClients(server: TestServer, count: number) {
  await expectOk(server.key("PATCH", "/settings", { writesPerMinute: 1e9, guardSeconds: null }));
  const owner = (await server.signIn()).headers;
  const state = {
    url: server.url,
    running: true,
    acknowledged: [] as string[],
    refs: [] as string[],
    unexpected: [] as string[],
  };
  const post = async (headers: Record<string, string>, route: string, body?: object) => {
    const { status, body: answer } = await createHttpCaller(state.url, headers)("POST", route, body);
    if (status >= 300)
      throw new Error(state.unexpected[state.unexpected.push(`${status} ${answer.detail}`) - 1]);
    state.acknowledged.push(answer.id);
    return answer;
  };
  const work = async ({ headers }: HttpCaller) => {
    while (state.running)
      try {
        const task = await post(owner, "/tasks", READY_TASK_INPUT);
        state.refs.push(task.ref);
        await post(
          headers,
          `/claims/${(await post(headers, `/tasks/${task.id}/claims`)).id}/submission`,
          SAMPLE_SUBMISSION,
        );
      } catch {
        await sleep(100);
      }
  };
  const agents = await Promise.all(Array.from({ length: count }, (_, n) => server.agent(`Client ${n}`)));
  const working = Promise.all(agents.map(work));
  return Object.assign(state, {
    async wrote(more: number) {
      const [wanted, deadline] = [state.acknowledged.length + more, Date.now() + 60_000];
      while (state.acknowledged.length < wanted) {
        assert(Date.now() < deadline, `Nothing is being written. ${state.unexpected[0] ?? ""}`);
        await sleep(2);
      }
    },
    stop: () => ((state.running = false), working),
  });
}

/** Runs the work with a server that is stopped afterwards, whatever happens. */
export async function served<T>(
  starting: Promise<TestServer>,
  work: (server: TestServer) => Promise<T>,
): Promise<T> {
  const server = await starting;
  return work(server).finally(() => server.stop());
}

/** A stopped home with work in it, and a backup of its first half. */
export function usedHome(home: string) {
  return served(startTestServer(["--home", home]), async (server) => {
    const clients = await startClients(server, 4);
    await clients.wrote(60);
    await clients.stop();
    const backedUp = [...clients.acknowledged];
    const backup: string = (await command(["backup", "--home", home])).answer.path;
    const later = await expectOk(server.key("POST", "/tasks", { title: "After the backup" }));
    return { backup, backedUp, later };
  });
}
