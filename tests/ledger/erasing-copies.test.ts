import { readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { HOUR_SECONDS } from "@/lib/domain/agenda/time";
import { listFilesRecursively } from "@/lib/runtime/files";
import { resolveHomePaths } from "@/lib/runtime/home";
import { readBackupKeyFile } from "@/lib/runtime/backups/backup-key";
import { restoreLedger } from "@/lib/runtime/backups/restore";
import { verifyBackupOrExport } from "@/lib/runtime/backups/verify";
import { openTestApp } from "../support/test-app";
import { readVaultNote, undoLastBatch, openAppWithPeople } from "../support/intake";
import { writeFiles } from "../support/folders";
import { SAMPLE_MAIL } from "../support/items";
import { restoreAndRestart, tamperWithLedger } from "../support/backups";

const SECRET = "zebrahorse";
const holding = (folder: string) =>
  listFilesRecursively(folder).filter((file) => readFileSync(file).includes(SECRET));

test("an erased text is gone from plain, encrypted and set-aside ledgers, which all still restore", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const clean = await owner("takeBackup");
  const untouched = readFileSync(clean.path);
  await owner("createTask", { title: `The code is ${SECRET}` });
  // With no vault, its text waits in the home folder, and so beside the backups.
  await owner("fileItem", { item: { ...SAMPLE_MAIL, text: `Use ${SECRET}` } });
  app.advanceClock(HOUR_SECONDS);
  const plain = await owner("takeBackup");
  const { setAside } = await restoreAndRestart(app, plain.path);

  const keyFile = path.join(app.folder, "key.txt");
  const encrypted = [];
  for (const disk of ["earlier disk", "present disk"]) {
    await owner("saveBackupKey", {
      path: keyFile,
      backupFolder: writeFiles(path.join(app.folder, disk), {}),
    });
    encrypted.push((await owner("takeBackup")).path);
  }

  const before = holding(app.folder);
  expect(await owner("eraseText", { text: SECRET, preview: true })).toMatchObject({
    backups: 4,
    remaining: [],
  });
  expect(holding(app.folder)).toEqual(before);
  expect(await owner("eraseText", { text: SECRET })).toMatchObject({ backups: 4, remaining: [] });
  expect(readFileSync(clean.path).equals(untouched)).toBe(true);

  for (const [index, file] of [plain.path, path.join(setAside!, "ledger.db"), ...encrypted].entries()) {
    const home = resolveHomePaths(path.join(app.folder, `restored ${index}`));
    expect((await restoreLedger(home, file, { keyFile, now: app.now() })).problems).toEqual([]);
    expect(readFileSync(home.ledger).includes("The code is [erased]")).toBe(true);
    expect(listFilesRecursively(home.texts).map((text) => readFileSync(text, "utf8"))).toEqual([
      "Use [erased]",
    ]);
  }
  expect(holding(app.folder)).toEqual([]);
});

test("a backup that is out of reach is listed, and is cleaned by erasing again once it is back", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const [backupFolder, keyFile] = [
    writeFiles(path.join(app.folder, "disk"), {}),
    path.join(app.folder, "key"),
  ];
  await owner("createTask", { title: SECRET });
  const damaged = await owner("takeBackup");
  writeFileSync(damaged.path, "No ledger");
  await owner("saveBackupKey", { path: keyFile, backupFolder });
  const away = await owner("takeBackup");

  renameSync(backupFolder, `${backupFolder} unplugged`);
  expect((await owner("eraseText", { text: SECRET })).remaining).toEqual(
    [backupFolder, damaged.path].map((place) => expect.stringContaining(place)),
  );
  renameSync(`${backupFolder} unplugged`, backupFolder);
  expect(await owner("eraseText", { text: SECRET })).toMatchObject({ erased: true, records: 0, backups: 1 });
  expect((await verifyBackupOrExport(away.path, readBackupKeyFile(keyFile))).problems).toEqual([]);
});

test("a backup of the first release is cleaned in its own schema", async () => {
  const app = await openTestApp();
  const name = "ledger-2027-01-01T00-00-00.000Z.db";
  const frozen = gunzipSync(readFileSync(path.join(import.meta.dirname, "../frozen/ledger-1.db.gz")));
  const file = path.join(writeFiles(app.home.backups, { [name]: frozen }), name);
  tamperWithLedger(file, `update cases set summary = '${SECRET}'`);
  expect(await app.owner("eraseText", { text: SECRET })).toMatchObject({ backups: 1, remaining: [] });
  expect([holding(app.folder), (await verifyBackupOrExport(file)).problems]).toEqual([[], []]);
});

test("it is erased in source notes, even in the trash, and the owner's own notes are only listed", async () => {
  const own = `Inside a word: my${SECRET}s`;
  const app = await openAppWithPeople({ "Diary.md": own });
  const { owner } = app;
  const mail = {
    ...SAMPLE_MAIL,
    attachments: [`${SECRET}: codes.pdf`],
    text: `The code is ${SECRET}, as agreed.`,
  };
  await owner("fileItem", { item: { ...mail, externalId: "undone", title: "Undone" } });
  await undoLastBatch(app);
  await owner("fileItem", { item: mail });
  await app.waitForIndex();
  const sources = holding(app.vault).filter((file) => !file.endsWith("Diary.md"));
  const source = path.relative(
    app.vault,
    sources.find((file) => !file.includes(".trash"))!,
  );

  for (const preview of [true, false])
    expect(await owner("eraseText", { text: SECRET, preview })).toMatchObject({
      notes: 2,
      remaining: ["The note Diary.md"],
    });
  expect([holding(app.vault).length, readVaultNote(app, "Diary.md")]).toEqual([1, own]);
  expect(readVaultNote(app, source)).toContain("The code is [erased], as agreed.");
  await app.waitForIndex();
  expect(await owner("getNote", { path: source })).toMatchObject({
    sensitivity: "private",
    properties: { attachments: ["[erased]: codes.pdf"] },
  });

  writeFiles(app.vault, { "Diary.md": "Nothing" });
  await owner("eraseText", { text: SECRET });
  await app.waitForIndex();
  expect(holding(app.folder)).toEqual([]);
  await undoLastBatch(app);
  expect(() => readVaultNote(app, source)).toThrow("ENOENT");
});

test("it is erased from an item's people and from its source note's name, and the links still lead there", async () => {
  const app = await openAppWithPeople();
  const { owner } = app;
  const item = {
    ...SAMPLE_MAIL,
    title: `The code is ${SECRET}`,
    from: `Ada ${SECRET} <ada@quill.example>`,
    to: [`${SECRET}@home.example`],
    speakers: [SECRET],
    origin: `${SECRET}.eml`,
  };
  const { id, caseId } = await owner("fileItem", { item });
  await app.waitForIndex();
  await owner("takeBackup");

  for (const preview of [true, false])
    expect(await owner("eraseText", { text: SECRET, preview })).toMatchObject({ backups: 1, remaining: [] });
  await app.waitForIndex();
  expect([
    holding(app.folder),
    listFilesRecursively(app.folder).filter((file) => file.includes(SECRET)),
  ]).toEqual([[], []]);
  const { sourceNote } = await owner("getMessage", { id });
  expect(sourceNote).toMatch(/2027-02-26 The code is erased-\w+\.md$/);
  expect((await owner("getCase", { id: caseId })).noteRefs).toContainEqual(
    expect.objectContaining({ path: sourceNote }),
  );
  expect(readVaultNote(app, "People/Ada Quill.md")).toContain(`[[${path.basename(sourceNote, ".md")}]]`);

  await undoLastBatch(app);
  expect(() => readVaultNote(app, sourceNote)).toThrow("ENOENT");
  expect(readVaultNote(app, "People/Ada Quill.md")).not.toContain("The code");
});
