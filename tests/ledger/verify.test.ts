import { chmodSync, rmSync, truncateSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { events } from "@/db/schema/history";
import { hashOf } from "@/lib/ledger/history/record";
import { verifyCopy, verifyLedger } from "@/lib/runtime/keeping/verify";
import { openDesk } from "../support/desk";
import { tamper } from "../support/keeping";
import { ready } from "../support/work";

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
    const desk = await openDesk();
    await (
      await desk.agent("Ant")
    )("claimTask", { id: await ready(desk.owner) });
    await desk.owner("commentOnTask", { id: "T-1", text: "The last word" });
    await desk.runtime().close();
    expect((await verifyLedger(desk.home)).problems).toEqual([]);
    tamper(desk.home.ledger, change);
    expect((await verifyLedger(desk.home)).problems[0]).toMatch(words);
  });

  test("sees a history that was rewritten with care, once it has been backed up", async () => {
    const desk = await openDesk();
    await ready(desk.owner);
    const { path: backup } = await desk.key("takeBackup");
    const last = desk.runtime().ledger.db.select().from(events).all().at(-1)!;
    tamper(
      desk.home.ledger,
      `update events set channel = 'api', hash = '${hashOf({ ...last, channel: "api" })}' where position = ${LAST}`,
    );
    expect((await verifyLedger(desk.home)).problems).toEqual([
      expect.stringContaining("is not the one that was backed up"),
    ]);
    expect((await verifyCopy(backup)).problems).toEqual([]);
  });
});

test("the doctor says what is wrong, and how to mend it", async () => {
  const desk = await openDesk({ notes: {} });
  const states = async () =>
    Object.fromEntries(
      (await desk.key("runDoctor")).checks
        .filter(({ state }: any) => state === "fail")
        .map(({ name, fix }: any) => [name, fix]),
    );
  expect(await states()).toEqual({});
  truncateSync((await desk.key("takeBackup")).path, 5000);
  rmSync(desk.vault, { recursive: true });
  chmodSync(desk.home.folder, 0o755);
  for (const live of [false, true])
    await desk.owner("updateSettings", { adapters: { command: { command: ["no-such-program"], live } } });
  expect(await states()).toEqual({
    "Home folder": expect.stringContaining("chmod go-rwx"),
    Vault: expect.stringContaining("choose the vault again"),
    "Restore drill": expect.stringContaining("docket backup"),
    Command: expect.stringContaining("under Nudges"),
  });
});
