import { readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { ERASED_PLACEHOLDER } from "@/lib/domain/history/erasure";
import { eraseTextInSourceNotes } from "@/vault-adapter/write/erase";
import { overwriteFileInPlace } from "@/vault-adapter/write/in-place";
import { SAMPLE_MAIL } from "../support/items";
import { openTestApp, getRefusalCode } from "../support/test-app";
import { listVaultFiles, readVaultNote } from "../support/intake";

vi.mock("@/vault-adapter/write/in-place", { spy: true });
afterEach(() => void vi.resetAllMocks());

const note = (now: string) => `## Now\n${now}\n\n## Log\n- 2027-01-01 Began\n`;
const BEFORE = note("Choosing the tiles");
const now = (text: string) => ({ action: "now", path: "Kitchen.md", text });

/** Leaves so much of the new text over the old, and stops everything as a power cut would. */
function cutOffAfter(bytes: number): void {
  const crash = () => {
    throw Object.assign(new Error("Power cut"), { code: "SQLITE_IOERR" });
  };
  vi.mocked(overwriteFileInPlace)
    .mockImplementation(crash)
    .mockImplementationOnce((file, present, wanted) => {
      const grown = Buffer.concat([present, wanted.subarray(present.length)]);
      wanted.copy(grown, 0, 0, bytes);
      writeFileSync(file, grown);
      crash();
    });
}

test("a note keeps its creation time through a write and its undo", async () => {
  const app = await openTestApp({ notes: { "Kitchen.md": BEFORE } });
  const born = () => {
    const { ino, birthtimeMs } = statSync(path.join(app.vault, "Kitchen.md"));
    return { ino, birthtimeMs };
  };
  const first = born();
  const { id } = await app.owner("writeNote", now("Done"));
  expect([readVaultNote(app, "Kitchen.md"), born()]).toEqual([note("Done"), first]);
  await app.owner("undoNoteWrite", { id });
  expect([readVaultNote(app, "Kitchen.md"), born()]).toEqual([BEFORE, first]);
});

test.each([
  ["Done", 10],
  ["Done", 1000],
  ["Waiting for the tiles, which come from far away", 0],
  ["Waiting for the tiles, which come from far away", 30],
  ["Waiting for the tiles, which come from far away", 1000],
])("writing %j, cut off after %i bytes, ends whole at the next start", async (text, bytes) => {
  const app = await openTestApp({ notes: { "Kitchen.md": BEFORE } });
  cutOffAfter(bytes);
  expect(await getRefusalCode(app.owner("writeNote", now(text)))).toBe("request_pending");
  expect(readVaultNote(app, "Kitchen.md")).not.toBe(BEFORE);
  await app.restart(() => vi.resetAllMocks());
  await app.waitForIndex();
  expect([readVaultNote(app, "Kitchen.md"), listVaultFiles(app)]).toEqual([note(text), ["Kitchen.md"]]);
});

test("an undo that is cut off ends whole too", async () => {
  const app = await openTestApp({ notes: { "Kitchen.md": BEFORE } });
  const { id } = await app.owner("writeNote", now("Done"));
  cutOffAfter(20);
  await app.owner("undoNoteWrite", { id });
  await app.restart(() => vi.resetAllMocks());
  await app.waitForIndex();
  expect([readVaultNote(app, "Kitchen.md"), listVaultFiles(app)]).toEqual([BEFORE, ["Kitchen.md"]]);
});

test("an erasure that is cut off is finished by the next, which leaves no copy of the text", async () => {
  const app = await openTestApp({ notes: {} });
  const text = "the gate code is quince-walnut";
  const { sourceNote } = await app.owner("fileItem", {
    item: { ...SAMPLE_MAIL, text: `Well, ${text}. Goodbye.` },
  });
  const before = readVaultNote(app, sourceNote);
  const erase = () => eraseTextInSourceNotes({ root: app.vault, linkTargets: [] }, text, false);
  cutOffAfter(before.indexOf(text) + 3);
  expect((await erase()).erased).toEqual([]);

  vi.resetAllMocks();
  await erase();
  expect([readVaultNote(app, sourceNote), listVaultFiles(app)]).toEqual([
    before.replace(text, ERASED_PLACEHOLDER),
    [sourceNote],
  ]);
});

test("a half-written note that is edited before the next start keeps the edit, and its old text is in the trash", async () => {
  const app = await openTestApp({ notes: { "Kitchen.md": BEFORE } });
  const file = path.join(app.vault, "Kitchen.md");
  cutOffAfter(30);
  await getRefusalCode(app.owner("writeNote", now("Waiting for the tiles, which come from far away")));
  await app.restart(() => [vi.resetAllMocks(), writeFileSync(file, `Mine\n${readFileSync(file, "utf8")}`)]);
  await app.waitForIndex();
  expect(readVaultNote(app, "Kitchen.md")).toMatch(
    /^Mine\n## Now\nWaiting for the tiles, which come from far away\n/,
  );
  expect(readVaultNote(app, ".trash/Kitchen.md")).toBe(BEFORE);
});
