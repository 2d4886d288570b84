import path from "node:path";
import Sqlite from "better-sqlite3";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { createTempFolder } from "../support/folders";
import { expectLedgerInvariants } from "../support/invariants";
import { useSharedServer } from "../support/shared-server";
import { type HttpCaller, expectOk, startTestServer } from "../support/server";
import { READY_TASK_INPUT } from "../support/work";
import { sampleOrSoak } from "../support/sweep";

const server = useSharedServer();
let owner: HttpCaller;
let agents: HttpCaller[];

beforeAll(async () => {
  owner = await server.signIn();
  agents = await Promise.all(Array.from({ length: 33 }, (_, n) => server.agent(`Agent ${n}`)));
});

test.each([
  ["by id", (id: string) => `/tasks/${id}/claims`, 409],
  ["for the next task", () => "/claims", 204],
])("of 32 racing claimers %s one wins, time after time", async (_, route, lost) => {
  const [latecomer, ...racers] = agents;
  for (let round = 0; round < sampleOrSoak({ sample: 4, soak: 100 }); round++) {
    const { id } = await expectOk(owner("POST", "/tasks", READY_TASK_INPUT));
    const replies = await Promise.all(racers.map((agent) => agent("POST", route(id))));
    expect(replies.map(({ status }) => status).sort()).toEqual([201, ...Array(31).fill(lost)]);
    expect((await latecomer!("POST", route(id))).status).toBe(lost);
    const { runs } = await expectOk(owner("GET", `/tasks/${id}`));
    expect(runs).toMatchObject([{ id: replies.find(({ status }) => status === 201)!.body.id }]);
  }
});

test("twenty parallel requests with one key make one record", async () => {
  const send = () => agents[0]!("POST", "/tasks", { title: "Once" }, { "idempotency-key": "once" });
  const replies = await Promise.all(Array.from({ length: 20 }, send));
  expect(new Set(replies.map(({ status, body }) => `${status} ${body.id}`)).size).toBe(1);
  expect((await expectOk(owner("GET", "/tasks?status=draft"))).total).toBe(1);
});

test("under a storm of heartbeats each revocation bites at once, and nobody meets a lock", async () => {
  const storms = await Promise.all(
    agents.slice(0, 16).map(async (agent) => {
      const task = await expectOk(owner("POST", "/tasks", READY_TASK_INPUT));
      const { id } = await expectOk(agent("POST", `/tasks/${task.id}/claims`));
      const beat = (n: number) => agent("POST", `/claims/${id}/heartbeat`, { progress: `Step ${n}` });
      const ended = (async () => {
        for (let n = 0; ; n++) {
          const reply = await beat(n);
          if (reply.status !== 200) return reply.body.code;
        }
      })();
      return { id, beat, ended };
    }),
  );
  for (const { id, beat, ended } of storms) {
    await expectOk(owner("POST", `/claims/${id}/revocation`));
    expect([(await beat(0)).body.code, await ended]).toEqual(["claim_revoked", "claim_revoked"]);
  }
  expect(server.errors()).toBe("");
});

test("every acknowledged write outlives kill -9", async () => {
  const { folder, remove } = createTempFolder();
  onTestFinished(remove);
  const acknowledged: string[] = [];
  for (const killAt of sampleOrSoak({ sample: [110], soak: [20, 55, 110] })) {
    const doomed = await startTestServer(["--home", folder]);
    const write = async () => {
      for (;;) {
        acknowledged.push((await expectOk(doomed.key("POST", "/tasks", { title: "Keep me" }))).id);
        if (acknowledged.length === killAt) await doomed.stop("SIGKILL");
      }
    };
    await Promise.allSettled([write(), write(), write(), write()]);
  }

  const sqlite = new Sqlite(path.join(folder, "ledger.db"));
  expect(acknowledged.length).toBeGreaterThanOrEqual(110);
  expect(sqlite.prepare("select id from tasks").pluck().all()).toEqual(expect.arrayContaining(acknowledged));
  expectLedgerInvariants(sqlite);
  sqlite.close();
});
