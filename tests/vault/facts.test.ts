import { chmodSync, renameSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { writeFiles } from "../support/folders";
import { getLastBatch, readVaultNote, undoLastBatch } from "../support/intake";
import { openTestApp, type TestApp } from "../support/test-app";
import { createReadyTask } from "../support/work";

const [MARCO, KITCHEN, CAR] = ["People/Marco Bellini.md", "Projects/Kitchen renovation.md", "Areas/Car.md"];
const NOTES = {
  [MARCO]: "---\nemail: marco@build.example\n---\n## Now\n\nQuoted 14,200. Starts 11 January\n",
  [KITCHEN]:
    "---\r\naliases: [kitchen]\r\n---\r\nWith [[Marco Bellini]].\r\n\r\n## Now\r\n* Starts 11 January\r\n\r\n## Log\r\n",
  [CAR]: "MOT due in February\n",
  "Recipes.md": "Soup\n",
};
const quote = "there is news";
const fact = (note: string, more: object) => ({
  kind: "record_fact",
  quote,
  note,
  log: "It changed",
  ...more,
});
const move = (note: string, from: number, to: number) =>
  fact(note, {
    now: `Starts ${to} January`,
    replaces: `Starts ${from} January`,
    log: `Start moved to ${to} January`,
  });
const openCase = (title: string) => ({ kind: "open_case", quote, title });

async function openApp() {
  const app = await openTestApp({ notes: NOTES });
  let count = 0;
  async function file(steps: object[], { item = {}, plan = {} } = {}) {
    const title = `Item ${++count}`;
    await app.owner("fileItem", {
      item: {
        channel: "voice",
        externalId: title,
        occurredAt: "2027-02-26T10:00:00Z",
        text: `So ${quote}.`,
        ...item,
      },
      plan: { title, summary: "Some news came", steps, ...plan },
    });
    return getLastBatch(app);
  }
  const read = (note: string) => readVaultNote(app, note);
  return { app, owner: app.owner, file, read };
}

const didOf = (batch: any) => batch.steps.map(({ did }: any) => did);
const setWritable = ({ vault }: TestApp, note: string, is: boolean) =>
  chmodSync(path.join(vault, note), is ? 0o644 : 0o444);

test("a fact replaces one sentence, logs the old one and makes the note private, until it is undone", async () => {
  const { app, file, read } = await openApp();
  const batch = await file([move(MARCO, 11, 18), move(KITCHEN, 11, 18), fact(CAR, { now: "MOT is booked" })]);
  expect(read(MARCO)).toBe(
    "---\nemail: marco@build.example\nsensitivity: private\n---\n## Now\n\nQuoted 14,200. Starts 18 January\n\n## Log\n\n" +
      "- 2027-02-26 Voice note: [[2027-02-26 Item 1]] — Start moved to 18 January (was: Starts 11 January)\n",
  );
  expect(read(KITCHEN)).toContain("## Now\r\n* Starts 18 January\r\n");
  expect(read(CAR)).toContain("## Now\n\n- MOT is booked\n");
  expect(didOf(batch)).toContain("Made Kitchen renovation private");

  await undoLastBatch(app);
  for (const [note, text] of Object.entries(NOTES)) expect(read(note)).toBe(text);
});

test("a fact from somebody else says who said it, and the same fact again adds nothing", async () => {
  const { file, read } = await openApp();
  const item = { channel: "mail", from: "Marco Bellini <marco@build.example>" };
  await file([move(MARCO, 11, 18), move(MARCO, 11, 18)], { item });
  const now = "Quoted 14,200. Starts 18 January (according to Marco Bellini)\n\n## Log";
  expect(read(MARCO)).toContain(now);
  await file([move(MARCO, 11, 18)]);
  expect(read(MARCO)).toContain(now);
  expect(read(MARCO).match(/Start moved/g)).toHaveLength(1);
});

test("facts start a new person's note, and those that say the same share a Log line", async () => {
  const { file, read } = await openApp();
  const dev = (now: string) => ({ kind: "record_fact", quote, person: "Dev Patel", now, log: "Met him" });
  await file([dev("Installs solar panels"), dev("Climbs")]);
  expect(read("People/Dev Patel.md")).toMatch(
    /## Now\n\n- Installs solar panels\n- Climbs\n\n## Log\n\n.* — Met him\n$/,
  );
});

test.each([
  [move(MARCO, 12, 18), "It has “Quoted 14,200”, “Starts 11 January”"],
  [fact("Recipes.md", {}), "is not the note of a person, a project or an area"],
  [fact("People/Nobody.md", {}), "People/Nobody.md"],
  [{ kind: "record_fact", quote, log: "Lost" }, 'needs a "note"'],
])("%j is refused", async (step, reason) => {
  const { file } = await openApp();
  await expect(file([step])).rejects.toThrow(reason);
});

describe("while a note cannot be written", () => {
  test("a second item builds on the first, and both are written in order", async () => {
    const { app, file, read } = await openApp();
    setWritable(app, MARCO, false);
    await file([move(MARCO, 11, 18)]);
    await expect(file([move(MARCO, 11, 20)])).rejects.toThrow("“Starts 18 January”");
    await file([move(MARCO, 18, 25)]);
    expect(read(MARCO)).toBe(NOTES[MARCO]);
    setWritable(app, MARCO, true);
    await app.restart();
    await app.waitForIndex();
    expect(read(MARCO)).toMatch(
      /200\. Starts 25 January\n[^]*was: Starts 11 January\)\n.*was: Starts 18 January\)\n$/,
    );
  });

  test("the owner's new wording of the line stays", async () => {
    const { app, file, read } = await openApp();
    renameSync(app.vault, `${app.vault}-away`);
    await file([move(MARCO, 11, 18)]);
    writeFiles(`${app.vault}-away`, { [MARCO]: NOTES[MARCO]!.replace("11 January", "11 January at 8") });
    renameSync(`${app.vault}-away`, app.vault);
    await app.waitForIndex();
    await expect
      .poll(() => read(MARCO), { timeout: 20_000 })
      .toContain("11 January at 8\n\n- Starts 18 January\n");
    expect(read(MARCO)).not.toContain("was:");
  });
});

describe("undoing", () => {
  test("an earlier fact keeps the note private until its last fact has gone", async () => {
    const { owner, file, read } = await openApp();
    const first = await file([move(KITCHEN, 11, 18)]);
    const second = await file([fact(KITCHEN, { now: "Worktop is quartz" })]);
    await owner("undoBatch", { id: first.id });
    expect(read(KITCHEN)).toMatch(/sensitivity: private[^]*\* Starts 11 January\r\n\* Worktop is quartz/);
    await owner("undoBatch", { id: second.id });
    expect(read(KITCHEN)).toBe(NOTES[KITCHEN]);
  });

  test("leaves a note that the owner has edited, and says so", async () => {
    const { app, file, read } = await openApp();
    await file([move(MARCO, 11, 18)]);
    const edited = read(MARCO).replace("Starts 18", "Starts 19");
    writeFiles(app.vault, { [MARCO]: edited });
    const { noteWrites } = await undoLastBatch(app);
    expect(read(MARCO)).toBe(edited);
    expect(noteWrites).toContainEqual(expect.objectContaining({ path: MARCO, state: "kept" }));
  });

  test("leaves the owner's line and the note's level after a later item too", async () => {
    const { app, owner, file, read } = await openApp();
    const { id } = await file([move(KITCHEN, 11, 18)]);
    writeFiles(app.vault, { [KITCHEN]: read(KITCHEN).replace("Starts 18", "Starts 19") });
    await file([openCase("Kitchen")]);
    const { noteWrites } = await owner("undoBatch", { id });
    expect(read(KITCHEN)).toMatch(/sensitivity: private[^]*## Now\r\n\* Starts 19 January\r\n\r\n/);
    expect(noteWrites.find((write: any) => write.path === KITCHEN).detail).toContain("that line was left");
  });

  test("by a better plan keeps a fact that both plans record", async () => {
    const { file, read } = await openApp();
    const item = { externalId: "same" };
    await file([move(MARCO, 11, 18)], { item });
    await file([move(MARCO, 11, 18), fact(MARCO, { now: "Has a van" })], { item });
    expect(read(MARCO)).toMatch(/sensitivity: private[^]*Starts 18 January\n\n- Has a van/);
    expect(read(MARCO).match(/Start moved/g)).toHaveLength(1);
  });
});

describe("who can read it", () => {
  test("a task's holder reads the project's Now, but no Log line about a private item", async () => {
    const { app, owner, file, read } = await openApp();
    const { id: caseId } = await owner("createCase", { title: "Kitchen renovation" });
    const id = await createReadyTask(owner, { caseId });
    const [holder, other] = [await app.agent("Ant"), await app.agent("Bee")];
    await holder("claimTask", { id });

    await file([{ kind: "add_todo", quote, title: "Pick a worktop", case: caseId }]);
    expect(read(KITCHEN)).toContain("(C-1) — Some news came");
    expect((await other("getNote", { path: KITCHEN })).body).not.toContain("news");
    expect((await other("search", { q: "news" })).items).toEqual([]);

    await file([move(KITCHEN, 11, 18)]);
    await expect(other("getNote", { path: KITCHEN })).rejects.toThrow(KITCHEN);
    const { body } = await holder("getNote", { path: KITCHEN });
    expect(body).toContain("Starts 18 January");
    expect(body).not.toMatch(/news|moved/);
  });

  test("a restricted item leaves nothing in a less restricted note", async () => {
    const { file, read } = await openApp();
    const batch = await file([move(MARCO, 11, 18)], { plan: { sensitivity: "restricted" } });
    expect(read(MARCO)).toBe(NOTES[MARCO]);
    expect(didOf(batch)).toContain("Kept “Start moved to 18 January” out of Marco Bellini");
  });

  test("restricting a case restricts the notes that took its facts", async () => {
    const { owner, file, read } = await openApp();
    await file([openCase("Dispute"), fact(MARCO, { now: "Is being sued" })]);
    await owner("updateCase", { id: "C-1", sensitivity: "restricted" });
    expect(read(MARCO)).toContain("sensitivity: restricted");
  });

  test("an erased text leaves Docket's lines, and stays in the owner's", async () => {
    const { app, owner, file, read } = await openApp();
    const text = "zebra[horse]$$";
    writeFiles(app.vault, { [CAR]: `Mine: ${text}\n` });
    await file(
      [MARCO, CAR].map((note) => fact(note, { now: `The gate opens with ${text}.`, log: `Gave ${text}` })),
    );
    const { remaining } = await owner("eraseText", { text });
    expect(read(MARCO)).toMatch(/- The gate opens with \\\[erased\]\n[^]*Gave \\\[erased\]\n$/);
    expect(read(CAR).match(/.*zebra.*/g)).toEqual([`Mine: ${text}`]);
    expect(remaining).toEqual([`The note ${CAR}`]);
  });
});

describe("a case and its note", () => {
  const linksOf = (card: any) => card.noteRefs.map((link: any) => link.path);

  test("are linked both ways by intake, and unlinked by its undo", async () => {
    const { app, owner, file, read } = await openApp();
    await file([{ ...openCase("Choose the kitchen worktop"), people: [MARCO] }]);
    expect(linksOf(await owner("getCase", { id: "C-1" }))).toContain(KITCHEN);
    expect(read(KITCHEN)).toMatch(/\/c\/C-1[^]*\(C-1\) — Some news came\r\n$/);
    await undoLastBatch(app);
    expect(read(KITCHEN)).toBe(NOTES[KITCHEN]);
  });

  test("are linked when the owner makes or renames it, but not again after the owner has parted them", async () => {
    const { owner, read } = await openApp();
    expect(linksOf(await owner("createCase", { title: "Car: MOT" }))).toEqual([CAR]);
    const { id, noteRefs } = await owner("createCase", { title: "Kitchen knives" });
    expect(noteRefs).toEqual([]);
    expect(linksOf(await owner("updateCase", { id, title: "Kitchen renovation" }))).toEqual([KITCHEN]);
    await expect.poll(() => read(CAR) + read(KITCHEN)).toMatch(/\/c\/C-1[^]*\/c\/C-2/);

    await owner("updateCase", { id, noteRefs: [] });
    expect(linksOf(await owner("updateCase", { id, title: "The kitchen renovation" }))).toEqual([]);
    await expect.poll(() => read(KITCHEN)).not.toContain("C-2");
  });
});
