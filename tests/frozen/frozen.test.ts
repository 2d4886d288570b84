import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { operations } from "@/lib/contracts/operations/index";
import { keysOf } from "@/lib/domain/values";
import { verifyLedger } from "@/lib/runtime/keeping/verify";
import { shippedMigrations } from "@/lib/runtime/open-home";
import { openDesk } from "../support/desk";
import { fillEveryTable, NOTES_OF_FULL_LEDGER, tablesIn } from "../support/full-ledger";
const frozenFile = (version: number) => path.join(import.meta.dirname, `ledger-${version}.db.gz`);
const VERSIONS = shippedMigrations().map((_, index) => index + 1);

// Only a new schema version is frozen: `FREEZE=1 npx vitest run frozen`. A released one is never written again.
test.runIf(process.env.FREEZE)("freezes the present schema", async () => {
  const desk = await openDesk({ notes: NOTES_OF_FULL_LEDGER });
  await fillEveryTable(desk);
  const file = path.join(desk.folder, "frozen.db");
  desk.sqlite().prepare("vacuum into ?").run(file);
  // The scratch folder is this machine's business, and no event depends on these.
  const frozen = new Sqlite(file);
  frozen.exec("delete from settings where name = 'vaultPath'; vacuum").close();
  writeFileSync(frozenFile(VERSIONS.length), gzipSync(readFileSync(file)), { flag: "wx" });
  expect(existsSync(frozenFile(VERSIONS.length))).toBe(true);
});

test.each(VERSIONS)(
  "a ledger of schema version %i, with a row in every table, opens whole",
  async (version) => {
    const desk = await openDesk({ now: "2027-04-01T09:00:00.000Z" });
    const frozen = path.join(desk.folder, "frozen.db");
    writeFileSync(frozen, gunzipSync(readFileSync(frozenFile(version))));
    const before = tablesIn(frozen);
    expect(Object.keys(before).filter((table) => before[table]!.length === 0)).toEqual([]);

    await desk.restart(() => copyFileSync(frozen, desk.home.ledger));
    // Each start replaces the owner's key.
    const { credentials: _, migrations: __, ...stored } = before;
    expect(tablesIn(desk.home.ledger)).toMatchObject(stored);
    expect((await verifyLedger(desk.home)).problems).toEqual([]);

    for (const { id } of before.tasks!) expect(await desk.key("getTask", { id })).toMatchObject({ id });
    for (const { id } of before.cases!) expect(await desk.key("getCase", { id })).toMatchObject({ id });
    for (const name of keysOf(operations))
      if (
        operations[name].method === "GET" &&
        operations[name].input.safeParse({}).success &&
        !/Vault|Note|Transcripts|PasskeyOptions/.test(name)
      )
        await desk.key(name);
    expect((await desk.key("createTask", { title: "One more" })).ref).toMatch(/^T-\d+$/);
  },
);
