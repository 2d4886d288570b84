import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DOCKET_BIN, CLEAN_ENV, expectOk, ROOT, startTestServer } from "../support/server";
import {
  assertKept,
  assertVerified,
  command,
  idsIn,
  randomFrom,
  SEED,
  served,
  startClients,
  usedHome,
} from "./support";

const CLIENTS = 24;
const preload = (name: string) => `--require ${JSON.stringify(path.join(ROOT, "tests", name))}`;

export async function killsUnderLoad(folder: string, kills: number): Promise<string> {
  const [home, random] = [path.join(folder, "home"), randomFrom(SEED)];
  let server = await startTestServer(["--home", home]);
  const clients = await startClients(server, CLIENTS);
  try {
    for (let kill = 1; kill <= kills; kill++) {
      await clients.wrote(1 + random(60));
      await sleep(random(20));
      await server.stop("SIGKILL");
      if (kill < kills) clients.url = (server = await startTestServer(["--home", home])).url;
    }
  } finally {
    await Promise.all([clients.stop(), server.stop("SIGKILL")]);
  }
  const events = await assertVerified(home);
  assertKept(home, clients.acknowledged);
  assert.deepEqual(clients.unexpected, []);
  assert.equal(new Set(clients.refs).size, clients.refs.length);
  return `${CLIENTS} clients, ${kills} kills: all ${clients.acknowledged.length} acknowledged writes kept, ${events} events verified`;
}

export async function backupsUnderLoad(folder: string, rounds: number): Promise<string> {
  const home = path.join(folder, "home");
  const taken = await served(startTestServer(["--home", home]), async (server) => {
    const clients = await startClients(server, CLIENTS);
    const all = [];
    for (let round = 0; round < rounds; round++) {
      await clients.wrote(50);
      const before = [...clients.acknowledged];
      const how = round % 2 ? ["export", path.join(folder, `${round}.jsonl`)] : ["backup"];
      all.push({
        before,
        file: (await command([...how, "--home", home])).answer.path,
        during: clients.acknowledged.length - before.length,
      });
    }
    await clients.stop();
    assert.deepEqual(clients.unexpected, []);
    return all;
  });
  for (const [index, { before, file, during }] of taken.entries()) {
    const other = path.join(folder, `restored-${index}`);
    assert(during > 0, "Nothing was written while it was taken.");
    assert.equal((await command(["restore", file, "--home", other])).status, 0);
    assertKept(other, before);
    await assertVerified(other);
  }
  return `${rounds} backups and exports under ${CLIENTS} clients: each restored whole`;
}

export async function killsDuringMigration(folder: string, kills: number): Promise<string> {
  const [used, random] = [path.join(folder, "used"), randomFrom(SEED)];
  const { backedUp } = await usedHome(used);
  const env = { NODE_OPTIONS: preload("faults/long-migration.cjs") };
  const sizeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  for (let kill = 0; kill < kills; kill++) {
    const home = path.join(folder, `home-${kill}`);
    cpSync(used, home, { recursive: true });
    const child = spawn(process.execPath, [DOCKET_BIN, "serve", "--port", "0", "--no-open", "--home", home], {
      env: { ...CLEAN_ENV, ...env },
      stdio: "ignore",
    });
    const exited = once(child, "exit");
    // The log grows while the migration's one transaction is open.
    for (
      const bytes = 1e6 * (1 + random(30));
      sizeOf(path.join(home, "ledger.db-wal")) < bytes && child.exitCode === null;
    )
      await sleep(1);
    child.kill("SIGKILL");
    await exited;
    // This Docket lacks the migration, so it could not read a ledger that had any of it.
    await assertVerified(home);
    assertKept(home, backedUp);
    await served(startTestServer(["--home", home], { env }), async ({ key }) =>
      assert((await expectOk(key("GET", "/tasks"))).total > 0),
    );
    assertKept(home, backedUp);
    rmSync(home, { recursive: true });
  }
  return `${kills} kills inside a migration: each left the old ledger whole, and the next start migrated it`;
}

/** Kills it at every `stride`th of the steps at which it renames or removes something. */
export async function killsDuringRestore(folder: string, { stride }: { stride: number }): Promise<string> {
  const used = path.join(folder, "used");
  const { backup, backedUp, later } = await usedHome(used);
  const left = { old: 0, restored: 0 };
  for (let step = 1; ; step += stride) {
    const home = path.join(folder, `home-${step}`);
    cpSync(used, home, { recursive: true });
    const { status } = await command(["restore", backup, "--home", home], {
      NODE_OPTIONS: preload("faults/die-at-move.cjs"),
      DIE_AT_MOVE: String(step),
    });
    if (status === 0) break;
    assert.equal(status, "SIGKILL");
    const next = await served(startTestServer(["--home", home]), ({ key }) =>
      expectOk(key("POST", "/tasks", { title: "Next" })),
    );
    assert(Number(next.ref.slice(2)) > Number(later.ref.slice(2)), "A ref was handed out twice.");
    assertKept(home, backedUp);
    await assertVerified(home);
    const isOld = idsIn(home).has(later.id);
    if (!isOld)
      assertKept(path.join(home, "set-aside", readdirSync(path.join(home, "set-aside"))[0]!), [later.id]);
    left[isOld ? "old" : "restored"]++;
  }
  assert(left.old > 0 && left.restored > 0, JSON.stringify(left));
  return `${left.old + left.restored} kills during a restore: ${left.old} left the old ledger, ${left.restored} the restored one, all whole`;
}
