import { copyFileSync, existsSync, readFileSync, rmSync, truncateSync, watch, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { DAY_SECONDS, HOUR_SECONDS } from "@/lib/domain/agenda/time";
import { listFilesRecursively } from "@/lib/runtime/files";
import { resolveHomePaths } from "@/lib/runtime/home";
import { readBackupKeyFile, generateBackupKey } from "@/lib/runtime/backups/backup-key";
import { restoreLedger } from "@/lib/runtime/backups/restore";
import { verifyBackupOrExport } from "@/lib/runtime/backups/verify";
import { openTestApp, expectRefusal } from "../support/test-app";
import { snapshotFolder, writeFiles } from "../support/folders";
import { setBackupFolderWithoutKey, restoreAndRestart } from "../support/backups";

async function withOtherDisk() {
  const app = await openTestApp({ notes: {} });
  await app.owner("createTask", { title: "See the cardiologist" });
  writeFiles(app.home.skills, { "mine/SKILL.md": "Ask the cardiologist" });
  const backupFolder = writeFiles(path.join(app.folder, "other disk"), { "mine.txt": "" });
  const keyFile = path.join(app.folder, "key.txt");
  return {
    app,
    owner: app.owner,
    backupFolder,
    keyFile,
    confirm: () => app.owner("saveBackupKey", { path: keyFile, backupFolder }),
    plainFiles: () =>
      listFilesRecursively(backupFolder).filter((file) => readFileSync(file).includes("cardiologist")),
    doctorSays: async () => (await app.owner("runDoctor")).checks.find(({ name }: any) => name === "Backups"),
  };
}

test("a folder outside the home is chosen only together with a copy of the key, kept in a fit place", async () => {
  const { app, owner, backupFolder, keyFile, confirm } = await withOtherDisk();
  expect((await expectRefusal(owner("updateSettings", { backupFolder }))).facts).toEqual({
    needsBackupKey: true,
  });
  const taken = path.join(writeFiles(path.join(app.folder, "papers"), { "key.txt": "Mine" }), "key.txt");
  for (const [file, why] of [
    [path.join(app.home.folder, "key.txt"), "lost with it"],
    [path.join(backupFolder, "key.txt"), "beside the backups"],
    [path.join(app.vault, "key.txt"), "agents or intake can read"],
    [taken, "is there already"],
    [path.join(taken, "key.txt"), "could not be written"],
  ])
    expect((await expectRefusal(owner("saveBackupKey", { path: file, backupFolder }))).detail).toContain(why);
  expect([(await owner("getSettings")).backupFolder, existsSync(app.home.backupKey)]).toEqual([null, false]);

  await confirm();
  expect(await owner("listBackups")).toMatchObject({ folder: backupFolder, encryption: "on" });
  await owner("saveBackupKey", { path: `${keyFile}.2` });
  for (const copy of [keyFile, `${keyFile}.2`])
    expect(readFileSync(copy, "utf8")).toBe(readFileSync(app.home.backupKey, "utf8"));
});

test("nothing plain is ever made in that folder, and its backups are drilled and thinned", async () => {
  const { app, owner, backupFolder, confirm, plainFiles, doctorSays } = await withOtherDisk();
  await confirm();
  const seen = new Set<string | null>();
  const watcher = watch(backupFolder, (_, name) => seen.add(name));
  for (let hours = 0; hours < 5; hours++, app.advanceClock(HOUR_SECONDS)) await owner("takeBackup");
  app.advanceClock(20 * DAY_SECONDS);
  await app.runtime().backUpIfDue();
  const { items, drill } = await owner("listBackups");
  await vi.waitFor(() => expect(seen).toContain(path.basename(items[0].path)));
  watcher.close();

  expect([...seen].filter((name) => !/\.db\.age(\.part)?$|^files-/.test(name ?? ""))).toEqual([]);
  expect([plainFiles(), existsSync(app.home.backupWork)]).toEqual([[], false]);
  expect([items.length, drill.problem]).toEqual([4, null]);
  expect((await doctorSays()).detail).toContain("4 encrypted backups");
});

test("a folder that was chosen before there were keys stays plain until the owner confirms", async () => {
  const { app, owner, backupFolder, keyFile, confirm, plainFiles, doctorSays } = await withOtherDisk();
  setBackupFolderWithoutKey(app.home, backupFolder);
  const older = await owner("takeBackup");
  const keptPlain = path.join(app.folder, "kept.db");
  copyFileSync(older.path, keptPlain);
  await owner("updateSettings", { backupFolder, stalledDays: 9 });
  expect([plainFiles().length, existsSync(app.home.backupKey)]).toEqual([2, false]);
  expect((await owner("listBackups")).encryption).toBe("unconfirmed");
  expect(await doctorSays()).toMatchObject({
    state: "warn",
    detail: expect.stringContaining("not encrypted"),
  });

  await confirm();
  app.advanceClock(HOUR_SECONDS);
  await owner("takeBackup");
  expect([plainFiles(), (await owner("listBackups")).total]).toEqual([[], 2]);

  const elsewhere = resolveHomePaths(path.join(app.folder, "new machine"));
  await restoreLedger(elsewhere, older.path, { keyFile, now: app.now() });
  expect(readFileSync(path.join(elsewhere.skills, "mine/SKILL.md"), "utf8")).toBe("Ask the cardiologist");
  await restoreAndRestart(app, keptPlain);
  expect([(await owner("listTasks")).total, (await owner("listBackups")).encryption]).toEqual([1, "on"]);
});

test("a home that has lost its key takes no backup rather than a plain one", async () => {
  const { app, owner, backupFolder, keyFile, confirm, doctorSays } = await withOtherDisk();
  await confirm();
  await owner("takeBackup");
  rmSync(app.home.backupKey);
  app.advanceClock(HOUR_SECONDS);
  const before = snapshotFolder(backupFolder);
  expect((await expectRefusal(owner("takeBackup"))).hint).toContain(app.home.backupKey);
  expect([snapshotFolder(backupFolder), (await doctorSays()).state]).toEqual([before, "fail"]);

  copyFileSync(keyFile, app.home.backupKey);
  await owner("takeBackup");
  expect(await owner("listBackups")).toMatchObject({ total: 2, problem: null });
});

test("a wrong key and a damaged file are each named, and the good backup is the one to restore", async () => {
  const { app, owner, keyFile, confirm } = await withOtherDisk();
  await confirm();
  const good = await owner("takeBackup");
  app.advanceClock(HOUR_SECONDS);
  const bad = await owner("takeBackup");
  const key = readBackupKeyFile(keyFile);
  expect((await verifyBackupOrExport(bad.path, key)).problems).toEqual([]);
  expect((await expectRefusal(verifyBackupOrExport(bad.path, await generateBackupKey()))).detail).toContain(
    "another key",
  );

  const whole = readFileSync(bad.path);
  for (const spoilt of [
    whole.subarray(0, 60),
    whole.subarray(0, -1),
    Buffer.from(whole).fill(0, 9000, 9010),
  ]) {
    writeFileSync(bad.path, spoilt);
    expect((await expectRefusal(verifyBackupOrExport(bad.path, key))).detail).toContain("is damaged");
  }
  await expect(app.restart(() => truncateSync(app.home.ledger, 0))).rejects.toMatchObject({
    refusal: { hint: expect.stringContaining(good.path) },
  });
});
