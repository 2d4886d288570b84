import { existsSync, readFileSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { DAY, HOUR } from "@/lib/domain/agenda/time";
import { exportLedger } from "@/lib/runtime/keeping/export";
import { restore } from "@/lib/runtime/keeping/restore";
import { verifyLedger } from "@/lib/runtime/keeping/verify";
import { openDesk, refusal, refusedAs } from "../support/desk";
import { snapshotOf, writeFiles } from "../support/folders";
import { FULL, restoring, tamper } from "../support/keeping";
import { EVIDENCE, ready } from "../support/work";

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
