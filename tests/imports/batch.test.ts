import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { IMPORT_CHUNK_SIZE } from "@/lib/ledger/imports/write";
import { expectRefusal, getRefusalCode } from "../support/test-app";
import { snapshotFolder, writeFiles } from "../support/folders";
import { ledgerSize, lines, reasons, withSheet, withSource } from "./support";

const SHEET = lines("Title,Status,Completed", "Oil the worktop,To do,", "Renew the passport,Done,2027-01-25");
const LONG = lines(
  "Title",
  ...Array.from({ length: 2 * IMPORT_CHUNK_SIZE + 10 }, (_, n) => `Label jar ${n}`),
);

test("a preview changes nothing, and the import does what it said", async () => {
  const { app, folder, preview, apply, cards } = await withSheet(SHEET);
  const [size, files] = [ledgerSize(app), snapshotFolder(folder)];
  const report = await preview();
  expect(report).toMatchObject({ found: 2, imported: 2, damage: null, statuses: { ready: 1, closed: 1 } });
  expect(ledgerSize(app)).toEqual(size);

  const done = await apply({ domain: "life" });
  expect(done).toMatchObject(report);
  expect(existsSync(done.backup)).toBe(true);
  expect(snapshotFolder(folder)).toEqual(files);
  expect(await cards()).toMatchObject({
    "Oil the worktop": {
      status: "ready",
      unverified: true,
      domain: "life",
      sourceRefs: ["csv: tasks.csv, row 2"],
    },
    "Renew the passport": { status: "closed", imported: true, completedOn: "2027-01-25", reviews: [] },
  });
});

test("an import that would differ from its preview is refused", async () => {
  const { app, folder, preview, start } = await withSheet(SHEET);
  const { digest: expectedDigest } = await preview();
  const size = ledgerSize(app);
  writeFiles(folder, { "tasks.csv": SHEET.replace("Oil", "Sand") });
  expect(await getRefusalCode(start({ expectedDigest }))).toBe("version_conflict");
  expect(ledgerSize(app)).toEqual(size);
  writeFiles(folder, { "tasks.csv": SHEET });
  expect((await start({ expectedDigest })).imported).toBe(2);
});

test("each card is made as the preview showed it, even one whose repeat cannot be kept", async () => {
  const note = lines(
    "- [ ] Bins 🔁 every Monday",
    "- [ ] Rent 🔁 every month 📅 2026-01-31",
    "- [ ] Physio 🔁 every week until 1 June 2027 📅 2027-07-01",
  );
  const { preview, apply, cards } = await withSource("vault", { "Home.md": note });
  const { sample } = await preview();
  await apply();
  expect(sample).toHaveLength(3);
  expect(Object.values(await cards()).toSorted((a, b) => a.title.localeCompare(b.title))).toMatchObject(
    sample
      .map(({ source: _, ...card }: any) => card)
      .toSorted((a: any, b: any) => a.title.localeCompare(b.title)),
  );
});

test("importing again, also from a copy, adds only what is new and keeps later edits", async () => {
  const { app, folder, apply, cards } = await withSheet(SHEET);
  await apply();
  const { id, version: expectedVersion } = (await cards())["Oil the worktop"];
  await app.owner("updateTask", { id, expectedVersion, title: "Wax the worktop" });
  expect(await apply()).toMatchObject({ imported: 0, batchId: null, backup: null });

  writeFiles(folder, { "copy.csv": `${SHEET}Sweep the yard,,\n` });
  const again = await apply({ path: `${folder}/copy.csv` });
  expect(reasons(again.skipped)).toEqual(["It is already here, as T-1.", "It is already here, as T-2."]);
  expect(Object.keys(await cards())).toEqual(["Wax the worktop", "Renew the passport", "Sweep the yard"]);
});

test("undo cancels the cards but for those edited since, and the rest can be imported afresh", async () => {
  const { app, apply, cards } = await withSheet(`${SHEET}Sweep the yard,,\n`);
  const { batchId } = await apply();
  const { id, version: expectedVersion } = (await cards())["Sweep the yard"];
  await app.owner("updateTask", { id, expectedVersion, priority: "P0" });
  const { steps } = await app.owner("undoBatch", { id: batchId });
  expect(steps.at(-1)).toMatchObject({ did: expect.stringContaining("kept 1 task"), reason: "T-3" });
  expect(Object.values(await cards()).map(({ status }) => status)).toEqual([
    "cancelled",
    "cancelled",
    "ready",
  ]);
  expect((await apply()).imported).toBe(2);
});

test("a long import reports progress, and after a restart goes on in the same batch", async () => {
  const { app, start, apply } = await withSheet(LONG);
  const { batchId, left } = await start();
  expect(left).toBe(IMPORT_CHUNK_SIZE + 10);
  await app.restart();
  expect((await expectRefusal(app.owner("continueImport", { id: batchId }))).detail).toContain("interrupted");
  expect(await apply()).toMatchObject({ batchId, imported: IMPORT_CHUNK_SIZE + 10, left: 10 });
  expect((await app.owner("listBatches")).items).toMatchObject([
    { title: "Imported 510 tasks from tasks.csv" },
  ]);
  expect((await app.owner("listTasks", { status: "ready" })).total).toBe(510);
  await app.owner("undoBatch", { id: batchId });
  expect((await app.owner("listTasks", { status: "ready" })).total).toBe(0);
});

test("an import that was undone half way cannot be continued", async () => {
  const { app, start } = await withSheet(LONG);
  const { batchId: id } = await start();
  await app.owner("undoBatch", { id });
  expect((await expectRefusal(app.owner("continueImport", { id }))).detail).toContain("undone");
});

test("only the owner imports", async () => {
  const { app, folder } = await withSheet(SHEET);
  const agent = await app.agent("helper", "operator");
  for (const name of ["previewImport", "startImport"] as const)
    expect(await getRefusalCode(agent(name, { kind: "csv", path: `${folder}/tasks.csv` }))).toBe("forbidden");
});

test("a wrong path or domain is named", async () => {
  const { folder, preview } = await withSheet(SHEET);
  for (const [more, words] of [
    [{ path: `${folder}/none.csv` }, "There is nothing at"],
    [{ path: "tasks.csv" }, "is not a full path"],
    [{ path: folder }, "is not a file"],
    [{ path: folder, kind: "backlog" }, "is not a Backlog.md folder"],
    [{ path: folder, kind: "beads" }, "holds no issues.jsonl"],
    [{ kind: "beads" }, "is not JSON Lines"],
    [{ kind: "vault" }, "neither a folder nor a note"],
    [{ domain: "moon" }, 'no domain "moon"'],
  ] as const)
    expect((await expectRefusal(preview(more))).detail).toContain(words);
});

test("a secret is masked and a long title kept in the summary", async () => {
  const [secret, long] = [`ghp_${"a1B2c3".repeat(6)}`, "word ".repeat(200).trim()];
  const { apply, cards } = await withSheet(lines("Title,Notes", `Rotate the key,${secret}`, `${long},`));
  const report = await apply();
  const all = await cards();
  expect(reasons(report.doubts)).toEqual(["A secret in it was masked."]);
  expect(JSON.stringify([report, all])).not.toContain(secret);
  expect(Object.values(all)[1]).toMatchObject({ title: expect.stringMatching(/…$/), summary: long });
});

test("a row of another sheet with the same title is other work if it is described otherwise", async () => {
  const sheet = (description: string) => lines("Title,Description", `Pay the invoice,${description}`);
  const { folder, apply } = await withSheet(sheet("For the roof"));
  writeFiles(folder, { "work.csv": sheet("For the printer"), "work (1).csv": sheet("For the printer") });
  const imported = [];
  for (const name of ["tasks.csv", "work.csv", "work (1).csv", "tasks.csv"])
    imported.push((await apply({ path: `${folder}/${name}` })).imported);
  expect(imported).toEqual([1, 1, 0, 0]);
});
