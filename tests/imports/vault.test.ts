import { mkdirSync, renameSync } from "node:fs";
import { expect, test } from "vitest";
import { expectRefusal } from "../support/test-app";
import { snapshotFolder } from "../support/folders";
import { lines, withSource } from "./support";

const NOTES = {
  "Projects/Garden.md": lines(
    "## Spring",
    "- [ ] Prune the roses ⏫ 📅 2027-03-14",
    "- [x] Order seeds",
    "```",
    "- [ ] Only an example",
    "```",
  ),
  "Tasks/Hear from the roofer.md": lines(
    "---",
    "type: task",
    "status: waiting",
    'waiting_on: "[[Ida]]"',
    "chase: 2027-03-09",
    "---",
  ),
  "Templates/Day.md": "- [ ] Plan the day\n",
};
const withVault = () => withSource("vault", {}, "../vault", NOTES);

test("open checkboxes and task notes become cards that link to their notes", async () => {
  const { app, apply, cards } = await withVault();
  const files = snapshotFolder(app.vault);
  expect(await apply()).toMatchObject({ imported: 2, skipped: [{ reason: "It is in a template." }] });
  expect(await cards()).toMatchObject({
    "Prune the roses": {
      status: "draft",
      unverified: true,
      priority: "P1",
      dueOn: "2027-03-14",
      noteRefs: [{ path: "Projects/Garden.md", heading: "Spring" }],
      trackedLine: { status: "open" },
    },
    "Hear from the roofer": { status: "waiting", wait: { on: "Ida", chaseOn: "2027-03-09" } },
  });
  await app.waitForIndex();
  expect(snapshotFolder(app.vault)).toEqual(files);
});

test("only the chosen folders are read", async () => {
  const { preview } = await withVault();
  expect((await preview({ folders: ["Projects"] })).sample).toMatchObject([{ title: "Prune the roses" }]);
  expect((await expectRefusal(preview({ folders: ["Attic"] }))).detail).toContain('no folder "Attic"');
});

test("a note that has moved gives no second card", async () => {
  const { app, apply } = await withVault();
  await apply();
  mkdirSync(`${app.vault}/Areas`);
  renameSync(`${app.vault}/Projects/Garden.md`, `${app.vault}/Areas/Garden.md`);
  await app.waitForIndex();
  expect((await apply()).imported).toBe(0);
});

test("notes outside Docket's vault are imported without links", async () => {
  const { apply, cards } = await withSource("vault", NOTES);
  await apply();
  expect((await cards())["Prune the roses"]).toMatchObject({
    noteRefs: [],
    sourceRefs: ["vault: Projects/Garden.md:2"],
  });
});
