import { renameSync, rmSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { openTestApp, getRefusalCode } from "../support/test-app";
import { snapshotFolder, writeFiles } from "../support/folders";
import { createReadyTask } from "../support/work";

test("[[Name]] in a summary links the card, and an unlinked note is not linked again by later edits", async () => {
  const { owner } = await openTestApp({ notes: { "People/Sam.md": "", "Kitchen.md": "", "plan.png": "" } });
  const { id, noteRefs } = await owner("createCase", {
    title: "Tiles",
    summary: "Ask [[sam#Prices|him]], not `[[Kitchen]]`, [[Nobody]] or ![[plan.png]]",
  });
  expect(noteRefs).toEqual([{ path: "People/Sam.md", heading: "Prices" }]);
  await owner("updateCase", { id, noteRefs: [] });
  expect((await owner("updateCase", { id, summary: "[[sam#Prices]] [[Kitchen]]" })).noteRefs).toEqual([
    { path: "Kitchen.md" },
  ]);
});

describe("a card follows its note", () => {
  const TEXT = "## Now\nOak worktops";
  type Move = (at: (name: string) => string, vault: string) => void;

  async function after(move: Move, { stopped = false, notes = {} } = {}) {
    const app = await openTestApp({ notes: { "Old/Kitchen.md": TEXT, ...notes } });
    const id = await createReadyTask(app.owner, { summary: "See [[Kitchen#Now|this]]" });
    await app.waitForIndex();
    const change = () => move((name) => path.join(app.vault, name), app.vault);
    if (stopped) await app.restart(() => [change(), rmSync(app.home.index)]);
    else change();
    await app.waitForIndex();
    return app.owner("getTask", { id });
  }

  const MOVES: [string, string, Move][] = [
    ["renamed", "Galley.md", (at) => renameSync(at("Old/Kitchen.md"), at("Galley.md"))],
    ["moved with its folder", "New/Kitchen.md", (at) => renameSync(at("Old"), at("New"))],
    [
      "renamed and edited",
      "Galley.md",
      (at, vault) => [
        renameSync(at("Old/Kitchen.md"), at("Galley.md")),
        writeFiles(vault, { "Galley.md": "Other" }),
      ],
    ],
    [
      "copied and deleted",
      "Galley.md",
      (at, vault) => [writeFiles(vault, { "Galley.md": TEXT }), rmSync(at("Old/Kitchen.md"))],
    ],
  ];

  describe.each([false, true])("with Docket stopped and its index deleted: %s", (stopped) => {
    test.each(MOVES)("when it is %s", async (_, to, move) => {
      expect(await after(move, { stopped })).toMatchObject({
        noteRefs: [{ path: to, heading: "Now" }],
        summary: `See [[${path.parse(to).name}#Now|this]]`,
        contextVersion: 1,
      });
    });
  });

  test("but keeps the link to a deleted one, even beside an old twin or a new stranger", async () => {
    const move: Move = (at, vault) => [
      rmSync(at("Old/Kitchen.md")),
      writeFiles(vault, { "Old/Stranger.md": "New" }),
    ];
    const task = await after(move, { notes: { "Twin.md": TEXT } });
    expect(task.noteRefs).toEqual([{ path: "Old/Kitchen.md", heading: "Now" }]);
  });
});

describe("a note that is renamed and saved as a new file", () => {
  const FORM = "## What this project is for\n\n## Who is involved in it\n\n## What happens next\n";
  const KITCHEN = `${FORM}The oak worktops come in May, and the plumber must be booked before then.\n`;
  const EDITED = `${KITCHEN.replace("May", "June")}Ask about the sink.\n`;

  async function scene() {
    const app = await openTestApp({ notes: { "Kitchen.md": KITCHEN, "Templates/Project.md": FORM } });
    const id = await createReadyTask(app.owner, { noteRefs: [{ path: "Kitchen.md" }] });
    await app.waitForIndex();
    const linked = async () => (
      await app.waitForIndex(),
      (await app.owner("getTask", { id })).noteRefs[0].path
    );
    return { app, linked, remove: () => rmSync(path.join(app.vault, "Kitchen.md")) };
  }

  test.each(["at once", "old file first", "new file first", "while Docket is stopped"])(
    "keeps its cards: %s",
    async (how) => {
      const { app, linked, remove } = await scene();
      const save = () =>
        writeFiles(app.vault, { "Home/Galley.md": EDITED, "Garden.md": `${FORM}Prune the roses.` });
      const [first, second] = how === "old file first" ? [remove, save] : [save, remove];
      if (how.endsWith("stopped")) await app.restart(() => [first(), second()]);
      else {
        first();
        if (how.endsWith("first")) await app.waitForIndex();
        second();
      }
      expect(await linked()).toBe("Home/Galley.md");
    },
  );

  test("is not mistaken for a new note from the same template", async () => {
    const { app, linked, remove } = await scene();
    writeFiles(app.vault, { "Garden.md": `${FORM}Prune the roses.` });
    remove();
    expect(await linked()).toBe("Kitchen.md");
  });

  test("is offered with the other likely ones if there are several, but never a hidden one", async () => {
    const { app, linked, remove } = await scene();
    writeFiles(app.vault, {
      "Galley.md": EDITED,
      "Secret.md": `---\nsensitivity: restricted\n---\n${KITCHEN}`,
      "Car.md": "Tyres",
    });
    remove();
    expect(await linked()).toBe("Kitchen.md");
    const asked = { path: "Kitchen.md" };
    expect((await app.owner("getNotePresence", asked)).likely.slice(0, 2)).toEqual([
      "Secret.md",
      "Galley.md",
    ]);
    const { likely } = await (await app.agent("Ant"))("getNotePresence", asked);
    expect([likely[0], likely.includes("Secret.md"), likely.includes("Car.md")]).toEqual([
      "Galley.md",
      false,
      false,
    ]);
  });
});

test("tracking a line makes one unverified draft, and ticking the line accepts nothing", async () => {
  const line = "Call **[[Sam]]** ⏫ 📅 2027-03-05";
  const app = await openTestApp({ notes: { "Plan.md": `## Calls\n- [ ] ${line}\nProse` } });
  const { owner } = app;
  const before = snapshotFolder(app.vault);
  const task = await owner("trackLine", { path: "Plan.md", line: 2 });
  expect(task).toMatchObject({
    title: "Call Sam",
    status: "draft",
    unverified: true,
    priority: "P1",
    dueOn: "2027-03-05",
    noteRefs: [{ path: "Plan.md", heading: "Calls" }],
  });
  expect(await getRefusalCode(owner("trackLine", { path: "Plan.md", line: 3 }))).toBe("invalid_input");
  expect(snapshotFolder(app.vault)).toEqual(before);

  writeFiles(app.vault, { "Plan.md": `New first line\n## Calls\n- [x] ${line} ✅ 2027-03-01` });
  expect((await owner("trackLine", { path: "Plan.md", line: 2, text: task.trackedLine.text })).id).toBe(
    task.id,
  );
  expect((await owner("getNote", { path: "Plan.md" })).taskLines[0].trackedBy).toBe(task.ref);
  expect(await owner("getTask", { id: task.id })).toMatchObject({
    status: "draft",
    trackedLine: { status: "done" },
  });
  expect((await owner("moveTask", { id: task.id, to: "ready" })).unverified).toBe(false);
});
