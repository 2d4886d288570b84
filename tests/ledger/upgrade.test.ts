import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { openAppWithPeople, readVaultNote } from "../support/intake";
import { SAMPLE_MAIL } from "../support/items";
import { getRefusalCode, openTestApp } from "../support/test-app";

test("the source notes of a case that the first release raised are raised at the next start, once", async () => {
  const app = await openAppWithPeople();
  const operator = await app.agent("Router", "operator");
  const { sourceNote } = await app.owner("fileItem", { item: SAMPLE_MAIL });
  // That release raised the rows, and left the note as it was.
  for (const table of ["cases", "tasks", "messages"])
    app.sqlite().prepare(`update ${table} set sensitivity = ?`).run(SENSITIVITIES.indexOf("restricted"));
  const before = readVaultNote(app, sourceNote);
  expect(await operator("getNote", { path: sourceNote })).toMatchObject({ sensitivity: "private" });

  await app.restart();
  expect(await operator("getNote", { path: sourceNote })).toMatchObject({ sensitivity: "private" });

  // Only a ledger without the mark of the upgrade is looked through.
  app.sqlite().exec("delete from floors where name = 'upgrade'");
  await app.restart();
  expect(await getRefusalCode(operator("getNote", { path: sourceNote }))).toBe("not_found");
  await app.waitForIndex();
  expect(readVaultNote(app, sourceNote)).toBe(
    before.replace("sensitivity: private", "sensitivity: restricted"),
  );

  writeFileSync(path.join(app.vault, sourceNote), before);
  await app.restart();
  await app.waitForIndex();
  expect(readVaultNote(app, sourceNote)).toBe(before);
});

test("an ended case that the first release gave open work is reopened", async () => {
  const app = await openTestApp();
  const loft = await app.owner("createCase", { title: "Loft" });
  const hall = await app.owner("createCase", { title: "Hall" });
  for (const { id } of [loft, hall]) await app.owner("updateCase", { id, lane: "done" });
  await app.owner("createTask", { title: "Sweep" });
  app.sqlite().prepare("update tasks set case_id = ?").run(loft.id);
  app.sqlite().exec("delete from floors where name = 'upgrade'");

  await app.restart();
  expect((await app.owner("getCase", { id: loft.id })).lane).toBe("todo");
  expect((await app.owner("getCase", { id: hall.id })).lane).toBe("done");
});
