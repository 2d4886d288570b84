import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { openTestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import { snapshotFolder, writeFiles } from "../support/folders";

const NOTE =
  '---\ntags: [home]\nwith: "[[Café]]"\n---\n# Küche\n- [ ] Measure 📅 2027-03-02\n[[Nowhere]] [[#Küche]]\n';

test("a note comes with its links, backlinks and work, and nothing in the vault changes", async () => {
  const app = await openTestApp({
    notes: { "Leg Day + Run.md": NOTE, "Cafe\u0301.md": "Back to [[leg day + run|the note]] soon." },
  });
  const before = snapshotFolder(app.vault);
  const noteRefs = [{ path: "Leg Day + Run.md" }];
  const open = await app.owner("createCase", { title: "Open", noteRefs });
  const past = await app.owner(
    "completeTask",
    await app.owner("createTask", { title: "Past", noteRefs }).then(({ id }) => ({ id })),
  );

  expect(await app.owner("getNote", { path: "Leg Day + Run" })).toMatchObject({
    title: "Leg Day + Run",
    tags: ["home"],
    headings: [{ level: 1, text: "Küche" }],
    links: [
      { target: "Café", resolved: "Café.md" },
      { target: "Nowhere", resolved: null },
      { target: "", resolved: "Leg Day + Run.md" },
    ],
    backlinks: [{ path: "Café.md", snippet: "Back to the note soon." }],
    taskLines: [{ line: 6, text: "Measure", dueOn: "2027-03-02" }],
    work: [{ id: open.id }, { id: past.id }],
    obsidianUrl: expect.stringMatching(/^obsidian:\/\/open\?path=%2F.*%2FLeg%20Day%20%2B%20Run\.md$/),
  });
  await app.owner("checkVault");
  await app.restart();
  await app.waitForIndex();
  expect(snapshotFolder(app.vault)).toEqual(before);
});

test("a note reads the same however it was saved", async () => {
  const plain = NOTE.replace(" 📅 2027-03-02", "");
  const notes = {
    "clean.md": plain,
    "crlf.md": `\uFEFF${plain.replaceAll("\n", "\r\n")}`,
    "nul.md": plain.replace("Measure", "Measure\0"),
    "cr.md": plain.replaceAll("\n", "\r"),
    "le.md": Buffer.from(`\uFEFF${plain}`, "utf16le"),
    "be.md": Buffer.from(`\uFEFF${plain}`, "utf16le").swap16(),
    "windows.md": Buffer.from(plain, "latin1"),
  };
  const { owner } = await openTestApp({ notes });
  const read = async (path: string) => {
    const { properties, headings, taskLines, body } = await owner("getNote", { path });
    return { properties, headings, taskLines, body };
  };
  for (const name of Object.keys(notes)) expect(await read(name), name).toEqual(await read("clean.md"));
  expect((await owner("search", { q: "kuche" })).total).toBe(7);
});

describe("search", () => {
  const notes = {
    "Trips/Spring.md": "春に東京タワーへ。我们去桂林旅游。需要修改api服务。",
    "Kitchen renovation.md": "Oak.",
    "People/Zoë Müller.md":
      "---\naliases: [The Joiner]\nemail: zoe@joinery.example\n---\nLives on the Hauptstraße.",
    "Diary.md": `${"Nothing much. ".repeat(60)}Spoke of the kitchen, the kitchen and the kitchen with a joiner. ${"More. ".repeat(60)}`,
  };

  test.each<[string, string[]]>([
    ["桂林", ["Spring"]],
    ["api", ["Spring"]],
    ["改API服", ["Spring"]],
    ["ﾀﾜｰ", ["Spring"]],
    ["林桂", []],
    ["zoe muller", ["Zoë Müller"]],
    ["HAUPTSTRASSE", ["Zoë Müller"]],
    ["zoe@joinery.example", ["Zoë Müller"]],
    ["ki re", ["Kitchen renovation"]],
    ["kitchen", ["Kitchen", "Kitchen renovation", "Order tiles", "Diary"]],
    ["the joiner", ["Zoë Müller", "Diary"]],
    ["t-1", ["Order tiles"]],
    ["oak", ["Kitchen renovation"]],
  ])("for %j finds %j", async (q, titles) => {
    const { owner } = await openTestApp({ notes });
    await owner("createCase", { title: "Kitchen" });
    await owner("createTask", { title: "Order tiles", summary: "For the kitchen wall" });
    const { items, total } = await owner("search", { q });
    expect([items.map((item: any) => item.title), total]).toEqual([titles, titles.length]);
  });

  test("shows the passage that matched, and takes nothing as syntax", async () => {
    const { owner } = await openTestApp({ notes });
    expect((await owner("search", { q: "spoke" })).items[0].snippet).toMatch(/^….* Spoke of the kitchen.*…$/);
    expect((await owner("search", { q: "zoe@joinery" })).items[0].snippet).toBe("email: zoe@joinery.example");
    for (const q of [
      "",
      '"',
      'a"b',
      "*",
      "oak*",
      "NOT",
      "a AND",
      "NEAR(",
      "names:x",
      "-",
      "^a",
      "{",
      "'",
      "\u0301",
      "x ".repeat(900),
    ])
      expect((await owner("search", { q })).partial).toBe(false);
  });

  test("follows edits to cards, needs no vault, and is rebuilt if its files are deleted or damaged", async () => {
    const app = await openTestApp();
    const total = async (q: string, more = {}) => (await app.owner("search", { q, ...more })).total;
    const { id } = await app.owner("createTask", { title: "Buy milk" });
    expect(await total("milk")).toBe(1);
    await app.owner("updateTask", { id, title: "Buy eggs" });
    expect([
      await total("milk"),
      await total("eggs", { domain: "life" }),
      await total("eggs", { kind: "case" }),
    ]).toEqual([0, 0, 0]);

    await app.owner("updateSettings", { vaultPath: writeFiles(app.vault, { "Eggs.md": "" }) });
    const files = [app.home.index, app.home.cardIndex];
    for (const harm of [
      rmSync,
      (file: string) => writeFileSync(file, "x".repeat(9000)),
      (file: string) => writeFileSync(file, readFileSync(file).fill(7, 4096, 40_000)),
    ]) {
      await app.waitForIndex();
      await app.restart(() => files.forEach((file) => harm(file)));
      await vi.waitFor(async () => expect(await total("eggs")).toBe(2), 20_000);
    }
  });

  test("offers notes for a few letters of a name or an alias", async () => {
    const { owner } = await openTestApp({
      notes: { ...notes, "Old kitchen.md": "", "Archive/Long ago/Kitchen.md": "" },
    });
    const offered = async (q: string) =>
      (await owner("listNotes", { q })).items.map((item: any) => item.title);
    expect(await offered("kitchen")).toEqual(["Kitchen", "Kitchen renovation", "Old kitchen"]);
    expect([await offered("mull"), await offered("joiner"), await offered("%")]).toEqual([
      ["Zoë Müller"],
      ["Zoë Müller"],
      [],
    ]);
  });
});

test("the index follows edits, new folders and deletions by itself", async () => {
  const app = await openTestApp({ notes: { "A.md": "apple" } });
  const eventually = (q: string, paths: string[]) =>
    vi.waitFor(
      async () =>
        expect((await app.owner("search", { q })).items.map((item: any) => item.path)).toEqual(paths),
      20_000,
    );
  writeFiles(app.vault, { "A.md": "grape" });
  await eventually("grape", ["A.md"]);
  await eventually("apple", []);
  writeFiles(app.vault, { "New/Deeper/B.md": "melon", ".obsidian/C.md": "melon" });
  await eventually("melon", ["New/Deeper/B.md"]);
  renameSync(path.join(app.vault, "New"), path.join(app.vault, "Moved"));
  await eventually("melon", ["Moved/Deeper/B.md"]);
  writeFiles(app.vault, { "Moved/Deeper/B.md": "lemon" });
  await eventually("lemon", ["Moved/Deeper/B.md"]);
  rmSync(path.join(app.vault, "Moved"), { recursive: true });
  await eventually("lemon", []);
});

test("what cannot be read is reported, and the rest keeps working", async () => {
  const app = await openTestApp({
    notes: {
      "Fine.md": "word [[Huge]]",
      "Yaml.md": "---\na: 1\nb: [\n---\nword",
      "Binary.md": Buffer.from([137, 80, 0, 0, 1]),
      "Huge.md": "word ".repeat(1_100_000),
      "Folder.md/Inner.md": "",
    },
  });
  const at = (name: string) => path.join(app.vault, name);
  symlinkSync(at("Loop.md"), at("Loop.md"));
  symlinkSync(app.vault, at("Round"));
  symlinkSync(at("Gone.md"), at("Dangling.md"));
  execFileSync("mkfifo", [at("Pipe.md")]);

  const { items } = await app.owner("checkVault");
  expect(items.map(({ rule, path, line }: any) => `${path}:${line} ${rule}`)).toEqual([
    "Binary.md:1 unreadable",
    "Dangling.md:1 unreadable",
    "Huge.md:1 unreadable",
    "Loop.md:1 unreadable",
    "Round:1 unreadable",
    "Yaml.md:3 bad_frontmatter",
  ]);
  expect(await app.owner("getVault")).toMatchObject({ state: "ready", notes: 5, problems: 6 });
  expect((await app.owner("search", { q: "word" })).total).toBe(2);
  expect(await app.owner("getNote", { path: "Huge.md" })).toMatchObject({
    body: "",
    problem: expect.stringContaining("5 MB"),
    backlinkCount: 1,
  });
  expect(await getRefusalCode(app.owner("getNote", { path: "Pipe.md" }))).toBe("not_found");
});

test("no path leaves the vault, unless the owner lists where a link leads", async () => {
  const app = await openTestApp({
    notes: { "In.md": "[[../Outside/Secret]]", ".hidden/Dot.md": "secret", ".hidden/a.png": "" },
  });
  const outside = writeFiles(path.join(app.folder, "Outside"), { "Secret.md": "secret", "a.png": "" });
  symlinkSync(outside, path.join(app.vault, "Linked"));
  symlinkSync(path.join(app.vault, ".hidden"), path.join(app.vault, "Unhidden"));
  symlinkSync(path.join(app.vault, "In.md"), path.join(app.vault, "note.png"));
  await app.waitForIndex();

  for (const folder of [
    "../Outside",
    outside,
    "a/../../Outside",
    "%2e%2e/Outside",
    "..\\Outside",
    "Linked",
    ".hidden",
    "Unhidden",
  ]) {
    for (const name of ["Secret.md", "Dot.md"]) {
      await expectRefusal(app.owner("getNote", { path: `${folder}/${name}` }));
      await expectRefusal(app.owner("writeNote", { action: "log", path: `${folder}/${name}`, text: "x" }));
    }
    await expectRefusal(app.owner("getAttachment", { path: `${folder}/a.png` }));
  }
  for (const name of ["In.md", "note.png"]) await expectRefusal(app.owner("getAttachment", { path: name }));
  await expectRefusal(app.owner("writeNote", { action: "create", path: "Linked/Sub/New.md" }));
  expect(Object.keys(snapshotFolder(outside))).toEqual(["Secret.md", "a.png"]);
  expect((await app.owner("getNote", { path: "In.md" })).links[0].resolved).toBeNull();
  expect((await app.owner("search", { q: "secret" })).items).toMatchObject([{ path: "In.md" }]);

  await app.owner("updateSettings", { linkTargets: [outside] });
  await app.waitForIndex();
  expect((await app.owner("search", { q: "secret" })).items[0].path).toBe("Linked/Secret.md");
  expect((await app.owner("getNote", { path: "Linked/Secret.md" })).body).toBe("secret");
});

test.each([
  ["vanishes", () => undefined],
  ["leaves an empty mount point", mkdirSync],
])("a vault that %s is unavailable, not broken, and comes back", async (_, leave) => {
  const app = await openTestApp({ notes: { "A.md": "apple" } });
  const { id } = await app.owner("createCase", { title: "Fruit", noteRefs: [{ path: "A.md" }] });
  renameSync(app.vault, `${app.vault}-away`);
  leave(app.vault);
  await app.waitForIndex();
  expect((await app.owner("getVault")).state).toBe("unavailable");
  expect((await app.owner("getNotePresence", { path: "A.md" })).state).toBe("unavailable");
  expect(await app.owner("search", { q: "apple" })).toMatchObject({ total: 1, partial: true });
  expect((await app.owner("updateCase", { id, priority: "P1" })).noteRefs).toEqual([{ path: "A.md" }]);

  writeFiles(`${app.vault}-away`, { "A.md": "grape" });
  rmSync(app.vault, { recursive: true, force: true });
  renameSync(`${app.vault}-away`, app.vault);
  await vi.waitFor(
    async () => expect(await app.owner("search", { q: "grape" })).toMatchObject({ total: 1, partial: false }),
    20_000,
  );
});

test("a restricted note does not exist for an agent", async () => {
  const app = await openTestApp({ notes: { "Open.md": "[[Teeth]] visit" } });
  const ant = await app.agent("Ant");
  const seen = () =>
    Promise.all([
      ant("getNote", { path: "Open.md" }),
      ant("search", { q: "visit" }),
      ant("listNotes"),
      ant("getVault"),
      ant("getNotePresence", { path: "Teeth.md" }),
      expectRefusal(ant("getNote", { path: "Teeth.md" })),
    ]);
  const before = await seen();
  writeFiles(app.vault, { "Teeth.md": "---\nsensitivity: Highly restricted\n---\n[[Open]] visit" });
  await app.owner("createTask", { title: "A visit", sensitivity: "restricted" });
  await app.waitForIndex();
  expect(await seen()).toEqual(before);
  expect((await app.owner("search", { q: "visit" })).total).toBe(3);
});
