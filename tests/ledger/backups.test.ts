import { existsSync, readFileSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { DAY_SECONDS, HOUR_SECONDS } from "@/lib/domain/agenda/time";
import { exportLedgerToPath } from "@/lib/runtime/backups/export";
import { restoreLedger } from "@/lib/runtime/backups/restore";
import { verifyLedger } from "@/lib/runtime/backups/verify";
import { openTestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import { snapshotFolder, writeFiles } from "../support/folders";
import { FULL_EXPORT_OPTIONS, restoreAndRestart, tamperWithLedger } from "../support/backups";
import { SAMPLE_EVIDENCE, createReadyTask } from "../support/work";

describe("a backup", () => {
  test("is taken once a day, with a drill once a month, and old ones are thinned", async () => {
    const app = await openTestApp();
    const drills = new Set();
    for (let hours = 0; hours < 32 * 24; hours += 12, app.advanceClock(12 * HOUR_SECONDS)) {
      await app.runtime().backUpIfDue();
      drills.add(JSON.stringify((await app.key("listBackups")).drill));
    }
    const { items: backups, problem } = await app.key("listBackups");
    expect([backups.length, backups[0].at, problem]).toEqual([17, "2027-04-01T09:00:00.000Z", null]);
    expect([...drills].map((drill) => JSON.parse(drill as string))).toEqual(
      ["03-01", "03-31"].map((day) => ({ at: `2027-${day}T09:00:00.000Z`, problem: null })),
    );
    expect((await app.key("getMetrics")).lastVerifiedRestoreAt).toBe("2027-03-31T09:00:00.000Z");
  });

  test("in a folder of the owner's brings everything back, evidence too, when the whole home is lost", async () => {
    const app = await openTestApp({ notes: {} });
    const [backupFolder, work] = [
      writeFiles(path.join(app.folder, "other disk"), { "mine.txt": "" }),
      writeFiles(path.join(app.folder, "work"), { "count.txt": "Twelve" }),
    ];
    const keyFile = path.join(app.folder, "key.txt");
    await app.owner("saveBackupKey", { path: keyFile });
    for (const inside of [app.vault, work])
      expect(
        (await expectRefusal(app.owner("updateSettings", { evidenceFolders: [work], backupFolder: inside })))
          .detail,
      ).toContain("would be inside");
    await app.owner("updateSettings", { backupFolder, evidenceFolders: [work] });
    const ant = await app.agent("Ant");
    const claim = await ant("claimTask", { id: await createReadyTask(app.owner) });
    const { id } = await ant("addEvidence", {
      id: claim.id,
      ...SAMPLE_EVIDENCE,
      type: "file",
      location: path.join(work, "count.txt"),
    });
    const backup = await app.owner("takeBackup");
    rmSync(work, { recursive: true });

    await expect(app.restart(() => truncateSync(app.home.ledger, 0))).rejects.toMatchObject({
      refusal: { hint: expect.stringContaining(`docket restore '${backup.path}'`) },
    });
    rmSync(app.home.folder, { recursive: true });
    expect((await expectRefusal(restoreLedger(app.home, backup.path, { now: app.now() }))).hint).toContain(
      "--key",
    );
    await restoreAndRestart(app, backup.path, { keyFile });
    expect(await app.key("takeBackup")).toEqual({ path: expect.stringMatching(/\.db\.age$/) });
    expect(JSON.stringify(await app.key("getEvidence", { id }))).toContain('"Twelve"');

    renameSync(backupFolder, `${backupFolder} unplugged`);
    expect((await expectRefusal(app.key("takeBackup"))).detail).toContain("is not there");
    expect([(await app.key("listBackups")).problem, existsSync(backupFolder)]).toEqual([
      expect.stringContaining("Connect its disk"),
      false,
    ]);
  });

  test("that was dated by a clock a year ahead is not taken for the newest, nor does it set the pace", async () => {
    const app = await openTestApp();
    app.advanceClock(365 * DAY_SECONDS);
    await app.runtime().backUpIfDue();
    app.advanceClock(-365 * DAY_SECONDS);
    for (let hours = 0; hours < 30; hours += 3, app.advanceClock(3 * HOUR_SECONDS))
      await app.runtime().backUpIfDue();
    expect((await app.key("listBackups")).items.map(({ at }: any) => at.slice(0, 10))).toEqual([
      "2027-03-02",
      "2027-03-01",
      "2028-02-29",
    ]);
  });

  test("of a history that was altered raises the alarm, and thins nothing", async () => {
    const app = await openTestApp();
    for (let hours = 0; hours < 5; hours++, app.advanceClock(HOUR_SECONDS)) await app.key("takeBackup");
    tamperWithLedger(app.home.ledger, "update events set payload = '{}' where position = 2");
    app.advanceClock(20 * DAY_SECONDS);
    await app.key("takeBackup");
    expect(await app.key("listBackups")).toMatchObject({
      alarm: expect.stringContaining("event 2"),
      total: 6,
    });
  });
});

describe("a restore", () => {
  test("sets the present ledger aside, ends live claims, and hands out no ref or fence twice", async () => {
    const app = await openTestApp();
    const { owner } = app;
    const ant = await app.agent("Ant");
    const id = await createReadyTask(owner);
    const held = await ant("claimTask", { id });
    const backup = await owner("takeBackup");
    await ant("releaseClaim", { id: held.id, reason: "Again" });
    expect((await ant("claimTask", { id })).fence).toBe(2);
    await owner("createTask", { title: "Later", caseId: (await owner("createCase", { title: "Later" })).id });
    expect(await getRefusalCode(restoreLedger(app.home, backup.path, { now: app.now() }))).toBe("busy");

    const { endedClaims, setAside } = await restoreAndRestart(app, backup.path);
    expect([
      endedClaims,
      (await owner("listTasks")).total,
      (await owner("search", { q: "later" })).total,
    ]).toEqual([1, 1, 0]);
    expect(await getRefusalCode(ant("heartbeat", { id: held.id }))).toBe("claim_revoked");
    const next = [
      await ant("claimTask", { id }),
      await owner("createTask", { title: "New" }),
      await owner("createCase", { title: "New" }),
    ];
    expect(next).toMatchObject([{ fence: 3 }, { ref: "T-3" }, { ref: "C-2" }]);
    expect((await verifyLedger(app.home)).problems).toEqual([]);

    app.advanceClock(1);
    await restoreAndRestart(app, path.join(setAside!, "ledger.db"));
    expect((await owner("getTask", { id: "T-2" })).title).toBe("Later");
  });

  test("over a ledger that is lost does not bring back access that was ended since", async () => {
    const app = await openTestApp();
    const { owner } = app;
    const [leaked, retired, revoked, kept] = [
      await app.agent("Ant"),
      await app.agent("Bee"),
      await app.agent("Cat"),
      await app.agent("Dog"),
    ];
    const renewed = app.withToken((await owner("replaceToken", { id: kept.id })).token);
    const guest = await app.person("Eve");
    const backup = await owner("takeBackup");

    await owner("replaceToken", { id: leaked.id });
    await owner("retireParticipant", { id: retired.id });
    const [grant] = (await owner("listGrants", { holderId: revoked.id })).items;
    await owner("revokeGrant", { id: grant.id, reason: "Enough" });
    await owner("endSignIn", { id: (await guest("listSignIns")).items[0].id });

    for (let round = 0; round < 2; round++, app.advanceClock(1)) {
      await app.runtime().close();
      truncateSync(app.home.ledger, 0);
      expect((await restoreAndRestart(app, backup.path)).endedAccess).toBeGreaterThanOrEqual(4);
      for (const shutOut of [leaked, retired, guest])
        expect(await getRefusalCode(shutOut("listTasks"))).toBe("unauthenticated");
      expect(await getRefusalCode(revoked("listTasks"))).toBe("forbidden");
      expect((await renewed("listTasks")).total).toBe(0);
    }
    expect((await verifyLedger(app.home)).problems).toEqual([]);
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
    ["backup", "newer", "newer version", (file) => tamperWithLedger(file, "pragma user_version = 999")],
    [
      "backup",
      "another program's",
      "not a backup",
      (file) => tamperWithLedger(file, "pragma application_id = 1"),
    ],
    [
      "backup",
      "altered",
      "does not verify",
      (file) => tamperWithLedger(file, "delete from events where position = 2"),
    ],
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
    const app = await openTestApp();
    await createReadyTask(app.owner);
    const { path: file } = await (kind === "backup"
      ? app.key("takeBackup")
      : exportLedgerToPath(app.home, path.join(app.folder, "all.jsonl"), FULL_EXPORT_OPTIONS));
    spoil(file);
    await app.runtime().close();
    const before = snapshotFolder(app.home.folder);
    expect((await expectRefusal(restoreLedger(app.home, file, { now: app.now() }))).detail).toContain(words);
    expect(snapshotFolder(app.home.folder)).toEqual(before);
  });
});

test("a restore on a new machine does not bring back access that was ended after the backup", async () => {
  const app = await openTestApp();
  const [leaked, kept] = [await app.agent("Ant"), await app.agent("Bee")];
  const keyFile = path.join(app.folder, "key");
  await app.owner("saveBackupKey", {
    path: keyFile,
    backupFolder: writeFiles(path.join(app.folder, "disk"), {}),
  });
  const backup = await app.owner("takeBackup");
  await app.owner("replaceToken", { id: leaked.id });

  await app.runtime().close();
  rmSync(app.home.folder, { recursive: true });
  await restoreAndRestart(app, backup.path, { keyFile });
  expect(await getRefusalCode(leaked("listTasks"))).toBe("unauthenticated");
  expect((await kept("listTasks")).total).toBe(0);
});
