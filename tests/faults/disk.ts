import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import Sqlite from "better-sqlite3";
import { expectOk, startTestServer } from "../support/server";
import { assertKept, assertVerified, command, randomFrom, SEED, served, usedHome } from "./support";

const PAGE = 4096;
/** A full disk sends no signal, as the limit does. */
const NO_SIGNAL = "--import data:text/javascript,process.on('SIGXFSZ',()=>{})";

/** A limit on the size of files stands in for the disk, since it needs no privilege. */
export async function fullDisk(folder: string): Promise<string> {
  const home = path.join(folder, "home");
  const acknowledged = await served(
    startTestServer(["--home", home], {
      under: ["bash", "-c", 'ulimit -f 3000; exec "$@"', "-"],
      env: { NODE_OPTIONS: NO_SIGNAL },
    }),
    async ({ key }) => {
      const kept: string[] = [];
      for (let refused = 0; refused < 5;) {
        const { status, body } = await key("POST", "/tasks", {
          title: "Large",
          summary: "word ".repeat(10_000),
        });
        if (status === 201) assert(kept.push(body.id) < 1000, "The disk never filled.");
        else
          assert.deepEqual(
            [status, body.code, /free space|disk is full/.test(body.detail + body.hint), ++refused > 0],
            [503, "ledger_unavailable", true, true],
          );
      }
      assert.equal((await expectOk(key("GET", "/tasks"))).total, kept.length);
      return kept;
    },
  );
  await served(startTestServer(["--home", home]), ({ key }) =>
    expectOk(key("POST", "/tasks", { title: "There is room again" })),
  );
  assertKept(home, acknowledged);
  await assertVerified(home);
  return `A full disk: refused with its cause, reads went on, and all ${acknowledged.length} earlier writes were kept`;
}

export async function flippedBytes(folder: string, trials: number): Promise<string> {
  const [home, random] = [path.join(folder, "home"), randomFrom(SEED)];
  const { backup, backedUp } = await usedHome(home);
  const ledger = path.join(home, "ledger.db");
  const whole = readFileSync(ledger);
  const flip = (offsets: number[]) => {
    const bytes = Buffer.from(whole);
    for (const offset of offsets) bytes[offset]! ^= 0xff;
    for (const suffix of ["-wal", "-shm"]) rmSync(ledger + suffix, { force: true });
    writeFileSync(ledger, bytes);
    return bytes;
  };
  const isCaught = async (offsets: number[]) => {
    const damaged = flip(offsets);
    const { status, answer, errors } = await command(["verify", "--home", home]);
    assert(
      !/^\s+at /m.test(errors) &&
        (status === 0 || answer.problems?.length > 0 || answer.code === "ledger_unavailable"),
      errors,
    );
    assert(readFileSync(ledger).equals(damaged), "A damaged ledger was changed.");
    return status !== 0;
  };

  const sqlite = new Sqlite(ledger, { readonly: true });
  const pages = sqlite
    .prepare<[], number>("select pageno from dbstat where pagetype <> 'overflow' and pageno > 1")
    .pluck()
    .all();
  const texts = sqlite.prepare<[], string>("select hash from events").pluck().all();
  sqlite.close();
  const everywhere = (text: string) =>
    [...whole.toString("latin1").matchAll(new RegExp(text, "g"))].map(({ index }) => index + 7);
  let caught = 0;
  for (let trial = 0; trial < trials; trial++) {
    assert(
      await isCaught(everywhere(texts[random(texts.length)]!)),
      "A flipped byte in the history was missed.",
    );
    assert(await isCaught([(pages[random(pages.length)]! - 1) * PAGE]), "A flipped page header was missed.");
    caught += Number(await isCaught([random(whole.length)]));
  }

  const damaged = flip([(pages.at(-1)! - 1) * PAGE]);
  const refused = await command(["serve", "--port", "0", "--no-open", "--home", home]);
  assert(
    refused.errors.includes("is damaged") && refused.errors.includes(`docket restore ${backup}`),
    refused.errors,
  );
  assert.equal((await command(["backup", "--home", home])).status, 1);
  assert(readFileSync(ledger).equals(damaged));
  assert.equal((await command(["restore", backup, "--home", home])).status, 0);
  assertKept(home, backedUp);
  return `Flipped bytes: ${trials} of ${trials} caught in the history, as many in page headers, and ${caught} of ${trials} anywhere in the file`;
}
