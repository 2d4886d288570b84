import { chmodSync, rmSync, truncateSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { events } from "@/db/schema/history";
import { computeEventHash } from "@/lib/ledger/history/record";
import { verifyBackupOrExport, verifyLedger } from "@/lib/runtime/backups/verify";
import { openTestApp } from "../support/test-app";
import { tamperWithLedger } from "../support/backups";
import { createReadyTask } from "../support/work";

describe("verify", () => {
  const LAST = "(select max(position) from events)";
  test.each([
    [
      "an edited payload",
      "update events set payload = replace(payload, 'spoons', 'forks')",
      /^What event \d+ says about T-1 has been changed/,
    ],
    [
      "a payload that is no longer JSON",
      "update events set payload = '\"status\"{' where type = 'task.created'",
      /^What event \d+ says about T-1/,
    ],
    [
      "an edited actor",
      "update events set actor_id = 'docket' where type = 'task.claimed'",
      /^Event \d+ does not follow .* in T-1/,
    ],
    ["a removed event", "delete from events where type = 'task.claimed'", /^An event is missing before/],
    [
      "the last event removed",
      `delete from events where position = ${LAST}`,
      /^The history ends at event \d+, and had reached \d+/,
    ],
    [
      "a status set by hand",
      "update tasks set status = 'closed'",
      /^T-1 is closed, and its last event left it claimed/,
    ],
    ["a removed task", "delete from tasks", /has a history, and is gone/],
  ])("names %s first", async (_about, change, words) => {
    const app = await openTestApp();
    await (
      await app.agent("Ant")
    )("claimTask", { id: await createReadyTask(app.owner) });
    await app.owner("commentOnTask", { id: "T-1", text: "The last word" });
    await app.runtime().close();
    expect((await verifyLedger(app.home)).problems).toEqual([]);
    tamperWithLedger(app.home.ledger, change);
    expect((await verifyLedger(app.home)).problems[0]).toMatch(words);
  });

  test("sees a history that was rewritten with care, once it has been backed up", async () => {
    const app = await openTestApp();
    await createReadyTask(app.owner);
    const { path: backup } = await app.key("takeBackup");
    const last = app.runtime().ledger.db.select().from(events).all().at(-1)!;
    tamperWithLedger(
      app.home.ledger,
      `update events set channel = 'api', hash = '${computeEventHash({ ...last, channel: "api" })}' where position = ${LAST}`,
    );
    expect((await verifyLedger(app.home)).problems).toEqual([
      expect.stringContaining("is not the one that was backed up"),
    ]);
    expect((await verifyBackupOrExport(backup)).problems).toEqual([]);
  });
});

test("the doctor says what is wrong, and how to mend it", async () => {
  const app = await openTestApp({ notes: {} });
  const states = async () =>
    Object.fromEntries(
      (await app.key("runDoctor")).checks
        .filter(({ state }: any) => state === "fail")
        .map(({ name, fix }: any) => [name, fix]),
    );
  expect(await states()).toEqual({});
  truncateSync((await app.key("takeBackup")).path, 5000);
  rmSync(app.vault, { recursive: true });
  chmodSync(app.home.folder, 0o755);
  for (const live of [false, true])
    await app.owner("updateSettings", { adapters: { command: { command: ["no-such-program"], live } } });
  expect(await states()).toEqual({
    "Home folder": expect.stringContaining("chmod go-rwx"),
    Vault: expect.stringContaining("choose the vault again"),
    "Restore drill": expect.stringContaining("docket backup"),
    Command: expect.stringContaining("under Nudges"),
  });
});
