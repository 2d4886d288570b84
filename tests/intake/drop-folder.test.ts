import path from "node:path";
import { expect, test } from "vitest";
import { readVaultNote, openAppWithPeople } from "../support/intake";
import { writeFiles } from "../support/folders";

const START =
  "Message-ID: <one@quill.example>\nFrom: ada@quill.example\nSubject: Proofs\n\nThe proofs are ready.";

test("a mail whose writer paused is filed whole once the rest has come", async () => {
  const app = await openAppWithPeople();
  const dropFolder = writeFiles(path.join(app.folder, "drop"), { "proofs.eml": START });
  await app.owner("updateSettings", { dropFolder });
  const filed = async () => (await app.owner("listBatches")).items;
  await expect.poll(filed, { timeout: 30_000 }).toHaveLength(1);

  writeFiles(dropFolder, { "proofs.eml": `${START} Can you sign them by Tuesday?` });
  await expect.poll(filed, { timeout: 30_000 }).toHaveLength(2);
  await app.waitForIndex();
  const { sourceNote } = await app.owner("getMessage", { id: (await filed())[0].message.id });
  expect(readVaultNote(app, sourceNote)).toContain("sign them by Tuesday");
  expect((await app.owner("listTasks")).total).toBe(1);
});
