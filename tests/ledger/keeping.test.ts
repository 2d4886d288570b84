import {
  chmodSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import Sqlite from "better-sqlite3";
import { parse } from "csv-parse/sync";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { events } from "@/db/schema/history";
import { DAY, HOUR } from "@/lib/domain/agenda/time";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { hashOf } from "@/lib/ledger/history/record";
import { createRuntime } from "@/lib/runtime/create-runtime";
import { filesIn } from "@/lib/runtime/files";
import { homeAt } from "@/lib/runtime/home";
import { type ExportAsked, exportLedger } from "@/lib/runtime/keeping/export";
import { restore } from "@/lib/runtime/keeping/restore";
import { verifyCopy, verifyLedger } from "@/lib/runtime/keeping/verify";
import { type Desk, openDesk, refusal, refusedAs } from "../support/desk";
import { snapshotOf, writeFiles } from "../support/folders";
import { fillEveryTable, NOTES_OF_FULL_LEDGER, tablesIn } from "../support/full-ledger";
import { EVIDENCE, ready, review, work } from "../support/work";

const FULL = { as: "jsonl", redacted: false } as const;

/** With the triggers out of the way, as somebody with the file could. */
function tamper(file: string, change: string): void {
  const sqlite = new Sqlite(file);
  for (const name of sqlite
    .prepare("select name from sqlite_schema where type = 'trigger' and sql like '%RAISE%'")
    .pluck()
    .all())
    sqlite.exec(`drop trigger ${name as string}`);
  sqlite.exec(`pragma foreign_keys = off; ${change}`).close();
}

async function restoring(desk: Desk, file: string, options = {}) {
  await desk.runtime().close();
  return restore(desk.home, file, { now: desk.now(), ...options }).finally(() => desk.restart());
}

describe("a backup", () => {
  test("is taken once a day, with a drill once a month, and old ones are thinned", async () => {
    const desk = await openDesk();
    const drills = new Set();
    for (let hours = 0; hours < 32 * 24; hours += 12, desk.pass(12 * HOUR)) {
      await desk.runtime().backUpIfDue();
      drills.add(JSON.stringify((await desk.key("listBackups")).drill));
    }
    const { items: backups, problem } = await desk.key("listBackups");
    expect([backups.length, backups[0].at, problem]).toEqual([17, "2027-04-01T09:00:00.000Z", null]);
    expect([...drills].map((drill) => JSON.parse(drill as string))).toEqual(
      ["03-01", "03-31"].map((day) => ({ at: `2027-${day}T09:00:00.000Z`, problem: null })),
    );
    expect((await desk.key("getMetrics")).lastVerifiedRestoreAt).toBe("2027-03-31T09:00:00.000Z");
  });

  test("in a folder of the owner's brings everything back, evidence too, when the whole home is lost", async () => {
    const desk = await openDesk({ notes: {} });
    const [backupFolder, work] = [
      writeFiles(path.join(desk.folder, "other disk"), { "mine.txt": "" }),
      writeFiles(path.join(desk.folder, "work"), { "count.txt": "Twelve" }),
    ];
    for (const inside of [desk.vault, work])
      expect(
        (await refusal(desk.owner("updateSettings", { evidenceFolders: [work], backupFolder: inside })))
          .detail,
      ).toContain("would be inside");
    await desk.owner("updateSettings", { backupFolder, evidenceFolders: [work] });
    const ant = await desk.agent("Ant");
    const claim = await ant("claimTask", { id: await ready(desk.owner) });
    const { id } = await ant("addEvidence", {
      id: claim.id,
      ...EVIDENCE,
      type: "file",
      location: path.join(work, "count.txt"),
    });
    const backup = await desk.owner("takeBackup");
    rmSync(work, { recursive: true });

    await expect(desk.restart(() => truncateSync(desk.home.ledger, 0))).rejects.toMatchObject({
      refusal: { hint: expect.stringContaining(`docket restore '${backup.path}'`) },
    });
    rmSync(desk.home.folder, { recursive: true });
    await restoring(desk, backup.path);
    expect(JSON.stringify(await desk.key("getEvidence", { id }))).toContain('"Twelve"');

    renameSync(backupFolder, `${backupFolder} unplugged`);
    expect((await refusal(desk.key("takeBackup"))).detail).toContain("is not there");
    expect([(await desk.key("listBackups")).problem, existsSync(backupFolder)]).toEqual([
      expect.stringContaining("Connect its disk"),
      false,
    ]);
  });

  test("of a history that was altered raises the alarm, and thins nothing", async () => {
    const desk = await openDesk();
    for (let hours = 0; hours < 5; hours++, desk.pass(HOUR)) await desk.key("takeBackup");
    tamper(desk.home.ledger, "update events set payload = '{}' where position = 2");
    desk.pass(20 * DAY);
    await desk.key("takeBackup");
    expect(await desk.key("listBackups")).toMatchObject({
      alarm: expect.stringContaining("event 2"),
      total: 6,
    });
  });
});

describe("a restore", () => {
  test("sets the present ledger aside, ends live claims, and hands out no ref or fence twice", async () => {
    const desk = await openDesk();
    const { owner } = desk;
    const ant = await desk.agent("Ant");
    const id = await ready(owner);
    const held = await ant("claimTask", { id });
    const backup = await owner("takeBackup");
    await ant("releaseClaim", { id: held.id, reason: "Again" });
    expect((await ant("claimTask", { id })).fence).toBe(2);
    await owner("createTask", { title: "Later", caseId: (await owner("createCase", { title: "Later" })).id });
    expect(await refusedAs(restore(desk.home, backup.path, { now: desk.now() }))).toBe("busy");

    const { endedClaims, setAside } = await restoring(desk, backup.path);
    expect([
      endedClaims,
      (await owner("listTasks")).total,
      (await owner("search", { q: "later" })).total,
    ]).toEqual([1, 1, 0]);
    expect(await refusedAs(ant("heartbeat", { id: held.id }))).toBe("claim_revoked");
    const next = [
      await ant("claimTask", { id }),
      await owner("createTask", { title: "New" }),
      await owner("createCase", { title: "New" }),
    ];
    expect(next).toMatchObject([{ fence: 3 }, { ref: "T-3" }, { ref: "C-2" }]);
    expect((await verifyLedger(desk.home)).problems).toEqual([]);

    desk.pass(1);
    await restoring(desk, path.join(setAside!, "ledger.db"));
    expect((await owner("getTask", { id: "T-2" })).title).toBe("Later");
  });

  const edit = (change: (text: string) => string) => (file: string) =>
    writeFileSync(file, change(readFileSync(file, "utf8")));
  const flip = (file: string) => writeFileSync(file, readFileSync(file).fill(0xff, 8192, 8200));
  test.each<[kind: "backup" | "export", about: string, words: string, spoil: (file: string) => void]>([
    ["backup", "truncated", "cut short", (file) => truncateSync(file, statSync(file).size / 2)],
    ["backup", "one byte short", "cut short", (file) => truncateSync(file, statSync(file).size - 1)],
    ["backup", "empty", "is empty", (file) => truncateSync(file, 0)],
    ["backup", "missing", "There is no file", (file) => rmSync(file)],
    ["backup", "flipped", "is damaged", flip],
    ["backup", "newer", "newer version", (file) => tamper(file, "pragma user_version = 999")],
    ["backup", "another program's", "not a backup", (file) => tamper(file, "pragma application_id = 1")],
    ["backup", "altered", "does not verify", (file) => tamper(file, "delete from events where position = 2")],
    ["export", "cut within a line", "cut short", edit((text) => text.slice(0, text.length / 2))],
    ["export", "cut at a line", "cut short", edit((text) => text.replace(/.*\n$/, ""))],
    ["export", "newer", "newer version", edit((text) => text.replace('"version":1', '"version":2'))],
    [
      "export",
      "of a newer schema",
      "newer version",
      edit((text) => text.replace(/"schema":\d+/, '"schema":999')),
    ],
    ["export", "broken in the middle", "damaged at line 2", edit((text) => text.replace("\n{", "\n{{"))],
    [
      "export",
      "edited",
      "has been changed",
      edit((text) => text.replace(/("type":"tasks".*)spoons/, "$1forks")),
    ],
    [
      "export",
      "leading outside the home",
      "no place for a file",
      edit((text) => text.replace("\n", '\n{"type":"file","path":"evidence/../../x","base64":""}\n')),
    ],
    ["export", "something else", "not an export", edit(() => '{"id":"bd-1"}\n')],
    ["export", "prose", "neither a backup nor an export", edit(() => "Dear Ida")],
  ])("names a %s that is %s, and leaves the ledger untouched", async (kind, _about, words, spoil) => {
    const desk = await openDesk();
    await ready(desk.owner);
    const { path: file } = await (kind === "backup"
      ? desk.key("takeBackup")
      : exportLedger(desk.home, path.join(desk.folder, "all.jsonl"), FULL));
    spoil(file);
    await desk.runtime().close();
    const before = snapshotOf(desk.home.folder);
    expect((await refusal(restore(desk.home, file, { now: desk.now() }))).detail).toContain(words);
    expect(snapshotOf(desk.home.folder)).toEqual(before);
  });
});

describe("an export", () => {
  test("restored into an empty home gives every row, and the same export again, and has no credential", async () => {
    const desk = await openDesk({ notes: NOTES_OF_FULL_LEDGER });
    await fillEveryTable(desk);
    const [first, second] = ["a", "b"].map((name) => path.join(desk.folder, name)) as [string, string];
    await exportLedger(desk.home, first, FULL);
    const text = readFileSync(first, "utf8");
    // As an editor on Windows would save it.
    writeFileSync(first, `\uFEFF${text.replaceAll("\n", "\r\n")}\r\n`);
    const home = homeAt(path.join(desk.folder, "new home"));
    expect(await restore(home, first, { now: desk.now() })).toMatchObject({
      kind: "export",
      setAside: null,
      problems: [],
    });
    await createRuntime({ home, origin: () => "", clock: desk.now }).close();
    await exportLedger(home, second, FULL);
    expect(readFileSync(second, "utf8")).toBe(text);

    const kept = (file: string) => {
      const {
        credentials: _,
        idempotency_keys: __,
        sources: ___,
        card_counts,
        note_links,
        sqlite_sequence,
        ...rest
      } = tablesIn(file);
      const unordered = [card_counts!.filter(({ count }) => count !== 0), note_links!, sqlite_sequence!];
      return [rest, unordered.map((rows) => new Set(rows))];
    };
    expect(kept(home.ledger)).toEqual(kept(desk.home.ledger));
    expect(text).toContain('"type":"file"');
    expect(
      tablesIn(desk.home.ledger).credentials!.filter(({ secret_digest }) =>
        text.includes(secret_digest as string),
      ),
    ).toEqual([]);
  });

  async function withSensitiveWork() {
    const desk = await openDesk();
    const { id: caseId } = await desk.owner("createCase", {
      title: "Home (and #garden)",
      noteRefs: [{ path: "Marker/Scan.md" }],
    });
    const dependsOn = [];
    for (const sensitivity of SENSITIVITIES.slice(1))
      dependsOn.push(
        (await desk.owner("createTask", { title: `Marker ${sensitivity}`, sensitivity, caseId })).id,
      );
    await desk.owner("createTask", {
      title: '=HYPERLINK("x")',
      summary: '@SUM(1)\nand, "more"',
      tags: ["+1"],
      caseId,
      dependsOn,
    });
    await review(desk.owner, await work(await desk.agent("Ant"), await ready(desk.owner)));
    const written = async (name: string, as: ExportAsked["as"], redacted: boolean) =>
      (await exportLedger(desk.home, path.join(desk.folder, name), { as, redacted })).path;
    return { desk, written };
  }

  test("that is redacted gives private work by its ref, counts restricted work, and says nothing of the rest", async () => {
    const { desk, written } = await withSensitiveWork();
    const file = await written("a.jsonl", "jsonl", true);
    const records = readFileSync(file, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(records.slice(1)).toMatchObject([
      { ref: "C-1" },
      { ref: "T-1" },
      { ref: "T-4", dependsOn: [{ ref: "T-1" }] },
      { ref: "T-5" },
      { type: "end", restricted: 1 },
    ]);
    const files = [
      file,
      await written("a.csv", "csv", true),
      ...filesIn(await written("notes", "markdown", true)),
    ];
    expect(files.map((one) => path.basename(one) + readFileSync(one, "utf8")).join()).not.toMatch(
      /Marker|T-[23]\b/,
    );
    expect((await refusal(restoring(desk, file))).detail).toContain("redacted");
  });

  test("as a sheet keeps formulas as text, and as notes has links that lead somewhere", async () => {
    const { written } = await withSensitiveWork();
    const rows = parse(readFileSync(await written("a.csv", "csv", false)), { bom: true, columns: true });
    expect(rows[4]).toMatchObject({
      ref: "T-4",
      case: "C-1",
      title: `'=HYPERLINK("x")`,
      tags: "'+1",
      summary: '\'@SUM(1)\nand, "more"',
    });

    const folder = await written("notes", "markdown", false);
    const links = filesIn(folder).flatMap((file) =>
      [...readFileSync(file, "utf8").matchAll(/\]\(([^)]+\.md)\)/g)].map(([, target]) =>
        path.resolve(path.dirname(file), decodeURIComponent(target!)),
      ),
    );
    expect([links.length, links.filter((target) => !existsSync(target))]).toEqual([13, []]);
    expect(readFileSync(path.join(folder, "Tasks", "T-5 Count the spoons.md"), "utf8")).toMatch(
      /status: accepted[^]*There are twelve[^]*decided: approve/,
    );
    expect((await refusal(written("notes", "markdown", true))).detail).toContain("not an empty folder");
  });

  test("replaces an earlier one, and no other file", async () => {
    const { desk, written } = await withSensitiveWork();
    for (const name of ["a.jsonl", "a.jsonl"]) await written(name, "jsonl", false);
    writeFiles(desk.folder, { "thesis.txt": "Mine" });
    for (const name of ["thesis.txt", "home/ledger.db", "home", "thesis.txt/below"])
      expect(await refusedAs(written(name, "jsonl", false))).toBe("invalid_input");
    expect(readFileSync(path.join(desk.folder, "thesis.txt"), "utf8")).toBe("Mine");
  });
});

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

test("leases that run out while the machine sleeps expire, and do not block the task", async () => {
  const desk = await openDesk();
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const [ant, id] = [await desk.agent("Ant"), await ready(desk.owner)];
  const statusAfterThreeRuns = async (asleep: boolean) => {
    for (let runs = 0; runs < 3; runs++) {
      await ant("claimTask", { id, leaseSeconds: 60 });
      desk.pass(HOUR);
      if (asleep) vi.setSystemTime(Date.now() + 1000 * HOUR);
    }
    const { status, runs } = await desk.owner("getTask", { id });
    return [status, runs.at(-1).ending];
  };
  expect([await statusAfterThreeRuns(true), await statusAfterThreeRuns(false)]).toEqual([
    ["ready", "expired"],
    ["blocked", "expired"],
  ]);
});
