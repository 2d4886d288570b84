import { existsSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { readVaultNote, openAppWithPeople } from "../support/intake";
import { writeFiles } from "../support/folders";

const HEADERS = "Message-ID: <one@quill.example>\nFrom: ada@quill.example\nSubject: Proofs\n\n";

test.each([
  ["proofs.eml", `${HEADERS}Can you sign the proofs? The paper is`, " late. Can you call the printer?"],
  ["proofs.txt", "I need to sign the proofs. The paper is", " late. I need to call the printer."],
])("of %s, which grew after it was read, nothing is lost or filed twice", async (name, start, rest) => {
  const app = await openAppWithPeople();
  const dropFolder = writeFiles(path.join(app.folder, "drop"), { [name]: start });
  await app.owner("updateSettings", { dropFolder });
  const filed = async () => (await app.owner("listBatches")).items;
  await expect.poll(filed, { timeout: 30_000 }).toHaveLength(1);
  await expect.poll(() => existsSync(app.home.watched), { timeout: 30_000 }).toBe(true);

  await app.restart(() => writeFiles(dropFolder, { [name]: start + rest }));
  await expect.poll(filed, { timeout: 30_000 }).toHaveLength(2);
  await app.waitForIndex();
  const { sourceNote } = await app.owner("getMessage", { id: (await filed())[0].message.id });
  expect(readVaultNote(app, sourceNote)).toContain(`The paper is${rest}`);
  expect((await app.owner("listTasks")).items.map(({ title }: any) => title).sort()).toEqual([
    "Call the printer",
    "Sign the proofs",
  ]);
});
