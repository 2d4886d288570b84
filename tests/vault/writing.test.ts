import { chmodSync, readFileSync, renameSync, statSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { afterEach, describe, expect, test, vi } from "vitest";
import { updateVaultIndex } from "@/vault-adapter/index/update";
import * as files from "@/vault-adapter/write/files";
import * as journal from "@/vault-adapter/write/journal";
import { openTestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import { snapshotFolder, writeFiles } from "../support/folders";
import { serialiseLedger } from "../support/invariants";
import { createReadyTask, postReview, claimAndSubmit } from "../support/work";

vi.mock("@/vault-adapter/write/journal", { spy: true });
vi.mock("@/vault-adapter/write/files", { spy: true });
vi.mock("@/vault-adapter/index/update", { spy: true });
const real = {
  ...(await vi.importActual<typeof files>("@/vault-adapter/write/files")),
  ...(await vi.importActual<typeof journal>("@/vault-adapter/write/journal")),
};
const realIndex = await vi.importActual<{ updateVaultIndex: typeof updateVaultIndex }>(
  "@/vault-adapter/index/update",
);
afterEach(() => void vi.resetAllMocks());

const KITCHEN = "## Now\nOld\n\n## Log\n- 2027-01-01 Began\n";
const LOG = { action: "log", path: "Kitchen.md", text: "Tiles chosen" };
const LOGGED = `${KITCHEN}- 2027-03-01 Tiles chosen\n`;

async function scene(notes = {}) {
  const app = await openTestApp({ notes: { "Kitchen.md": KITCHEN, ...notes } });
  return {
    app,
    owner: app.owner,
    text: (name = "Kitchen.md") => readFileSync(path.join(app.vault, name), "utf8"),
  };
}

describe("a run of mail", () => {
  const IDA = "People/Ida Berg.md";
  const letters = (from: number, count: number) =>
    Array.from({ length: count }, (_, n) => ({
      channel: "mail",
      externalId: `<${from + n}@berg.example>`,
      from: "Ida Berg <ida@berg.example>",
      title: `Letter ${from + n}`,
      text: "Thanks!",
    }));
  const withIda = () => scene({ [IDA]: "---\nemail: ida@berg.example\n---\n" });
  const logged = (text: string) => text.match(/(?<=Letter )\d+/g)?.map(Number) ?? [];
  const rewrites = () =>
    vi.mocked(files.prepareNoteWrite).mock.calls.filter(([, , note]) => note === IDA).length;
  afterEach(() => void vi.useRealTimers());

  test("rewrites its sender's note once, however many notes lie between the lines", async () => {
    const { owner, text } = await withIda();
    await owner("fileItems", { items: letters(0, 100) });
    expect(logged(text(IDA))).toEqual([...Array(100).keys()]);
    expect(rewrites()).toBe(1);
  });

  test("that says more will follow gets its source notes at once, and its lines with the last", async () => {
    const { app, owner, text } = await withIda();
    for (let run = 0; run < 7; run++) {
      const { items } = await owner("fileItems", { items: letters(100 * run, 100), more: true });
      expect(text(items.at(-1).sourceNote)).toContain("Thanks!");
    }
    await app.waitForIndex();
    expect(rewrites()).toBe(0);

    await owner("fileItems", { items: letters(700, 1) });
    expect(logged(text(IDA))).toEqual([...Array(701).keys()]);
    expect(rewrites()).toBe(1);
  });

  test.each(["a minute", "a restart"])("whose sequel never comes gets its lines after %s", async (wait) => {
    const { app, owner, text } = await withIda();
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    await owner("fileItems", { items: letters(0, 2), more: true });
    expect(logged(text(IDA))).toEqual([]);

    if (wait === "a minute") vi.advanceTimersByTime(60_000);
    vi.useRealTimers();
    if (wait === "a restart") await app.restart();
    await app.waitForIndex();
    expect(logged(text(IDA))).toEqual([0, 1]);
  });

  test("keeps a newcomer's note when the batch that made it is undone before the later lines are in", async () => {
    const { owner, text } = await scene();
    const [first, second] = letters(0, 2);
    await owner("fileItems", {
      items: [{ ...first, title: "Plans", text: "Can you send the plans?" }, second],
      more: true,
    });
    await owner("undoBatch", { id: (await owner("listBatches")).items[1].id });
    expect(logged(text(IDA))).toEqual([1]);
  });

  test("sends its waiting lines after a note that is renamed", async () => {
    const { app, owner, text } = await withIda();
    await owner("createCase", { title: "Letters", noteRefs: [{ path: IDA }] });
    await app.waitForIndex();
    await owner("fileItems", { items: letters(0, 1), more: true });
    renameSync(path.join(app.vault, IDA), path.join(app.vault, "People/Ida.md"));
    await app.waitForIndex();
    await owner("fileItems", { items: letters(1, 1) });
    expect(logged(text("People/Ida.md"))).toEqual([0, 1]);
  });

  test("that is undone while its lines wait leaves none", async () => {
    const { owner, text } = await withIda();
    await owner("fileItems", { items: letters(0, 2), more: true });
    await owner("undoBatch", { id: (await owner("listBatches")).items[0].id });
    expect(logged(text(IDA))).toEqual([0]);
  });
});

describe("a new note", () => {
  test.each([
    [{ title: "Primer #1" }, "Inbox/Primer 1.md"],
    [{ title: 'a*"\\/<>:|?#^[]%b' }, "Inbox/a b.md"],
    [{ title: "../.hidden" }, "Inbox/hidden.md"],
    [{ title: "???" }, "Inbox/Untitled.md"],
    [{ title: "桂".repeat(200) }, `Inbox/${"桂".repeat(60)}.md`],
    [{ title: "KITCHEN", folder: "Projects/" }, "Projects/KITCHEN 2.md"],
    [{ path: "Cafe\u0301.md" }, "Café 2.md"],
    [{ title: "Call", on: "2027-02-03" }, "Inbox/2027-02-03 Call.md"],
  ])("from %j is %s, and can be linked to at once", async (asked, made) => {
    const { owner } = await scene({ "Deep/cafe\u0301.md": "" });
    expect(await owner("writeNote", { action: "create", text: "Words", ...asked })).toMatchObject({
      path: made,
      state: "written",
    });
    expect(
      (await owner("createCase", { title: "A", summary: `[[${path.parse(made).name}]]` })).noteRefs,
    ).toEqual([{ path: made }]);
  });

  test("gets a name of its own when its namesakes are made at the same moment, in other folders", async () => {
    const { owner } = await scene();
    // An index that is behind, as one in a busy thread would be.
    vi.mocked(updateVaultIndex).mockImplementation((...job) =>
      delay(50).then(() => realIndex.updateVaultIndex(...job)),
    );
    const made = await Promise.all(
      ["A", "B", "C"].map((folder) => owner("writeNote", { action: "create", title: "Oak", folder })),
    );
    expect(made.map(({ path }) => path)).toEqual(["A/Oak.md", "B/Oak 2.md", "C/Oak 3.md"]);
  });

  test("has its properties, stays out of the ledger, and is undone into the trash", async () => {
    const { app, owner, text } = await scene({ "entities/A.md": "", "concepts/B.md": "" });
    const { id } = await owner("writeNote", {
      action: "create",
      title: "Oak",
      text: "Quercus robur",
      properties: { see: "[[Kitchen]]", on: "2027-03-01" },
    });
    expect(text("inbox/Oak.md")).toBe('---\nsee: "[[Kitchen]]"\non: 2027-03-01\n---\nQuercus robur\n');
    expect(serialiseLedger(app.sqlite())).not.toContain("Quercus");
    expect((await owner("undoNoteWrite", { id })).state).toBe("undone");
    expect(text(".trash/Oak.md")).toContain("Quercus");
    expect((await owner("search", { q: "quercus" })).total).toBe(0);
  });
});

test("a write keeps the file's mode, is undone byte for byte, and is not undone over a later edit", async () => {
  const { app, owner, text } = await scene();
  const file = path.join(app.vault, "Kitchen.md");
  chmodSync(file, 0o640);
  await owner("writeNote", LOG);
  expect([text(), statSync(file).mode & 0o777]).toEqual([LOGGED, 0o640]);
  expect((await owner("undoChange", { id: owner.change })).noteWrites).toMatchObject([{ state: "undone" }]);
  expect(text()).toBe(KITCHEN);

  const { id } = await owner("writeNote", LOG);
  writeFiles(app.vault, { "Kitchen.md": `${LOGGED}Mine` });
  expect(await owner("undoNoteWrite", { id })).toMatchObject({
    state: "kept",
    detail: expect.stringContaining("edited"),
  });
  expect(text()).toBe(`${LOGGED}Mine`);
});

test("an edit made outside during a write survives it", async () => {
  const { app, owner, text } = await scene();
  vi.mocked(journal.commitNoteWrite).mockImplementationOnce((...args) => {
    writeFiles(app.vault, { "Kitchen.md": `Theirs\n${KITCHEN}` });
    return real.commitNoteWrite(...args);
  });
  await owner("writeNote", LOG);
  expect(text()).toBe(`Theirs\n${LOGGED}`);
  expect(Object.keys(snapshotFolder(app.vault))).toEqual(["Kitchen.md"]);
});

test.each([
  ["prepareNoteWrite", false],
  ["prepareNoteWrite", true],
  ["commitNoteWrite", false],
  ["commitNoteWrite", true],
] as const)(
  "a write that is cut off at %s (after it: %s) is made exactly once at the next start",
  async (step, after) => {
    const { app, owner, text } = await scene();
    // A ledger that stops answering leaves things as a crash would.
    vi.mocked({ ...files, ...journal }[step]).mockImplementation(((...args: any[]) => {
      if (after) (real[step] as any)(...args);
      vi.mocked(journal.recoverInterruptedWrite).mockImplementation(crash);
      crash();
    }) as any);
    const crash = (): never => {
      throw Object.assign(new Error("Power cut"), { code: "SQLITE_IOERR" });
    };
    expect(await getRefusalCode(owner("writeNote", LOG, "key"))).toBe("request_pending");
    expect(await getRefusalCode(owner("writeNote", LOG, "key"))).toBe("request_pending");

    await app.restart(() => [
      vi.resetAllMocks(),
      writeFiles(app.vault, { "Kitchen.md": `Edited meanwhile\n${text()}` }),
    ]);
    await app.waitForIndex();
    expect((await owner("writeNote", LOG, "key")).state).toBe("written");
    expect(text()).toBe(`Edited meanwhile\n${LOGGED}`);
    expect(Object.keys(snapshotFolder(app.vault))).toEqual(["Kitchen.md"]);
  },
);

test("parallel Log lines all land", async () => {
  const { owner, text } = await scene();
  await Promise.all(Array.from({ length: 20 }, (_, n) => owner("writeNote", { ...LOG, text: `Line ${n}` })));
  expect(text().match(/Line \d+/g)).toHaveLength(20);
});

test("a worker writes drafts, and a linked note only while it holds a task that allows it", async () => {
  const { app, owner } = await scene({ "Other.md": "" });
  const ant = await app.agent("Ant");
  const draft = await ant("writeNote", { action: "create", title: "Idea" });
  expect(draft.path).toBe("Inbox/Drafts/Idea.md");
  await ant("writeNote", { action: "now", path: draft.path, text: "Half done" });
  expect(await getRefusalCode(ant("writeNote", { action: "create", path: "Top.md" }))).toBe("forbidden");

  const noteRefs = [{ path: "Kitchen.md" }];
  await ant("claimTask", { id: await createReadyTask(owner, { noteRefs }) });
  expect(await getRefusalCode(ant("writeNote", LOG))).toBe("forbidden");
  await ant("claimTask", {
    id: await createReadyTask(owner, { noteRefs, allowedEffects: ["edit_notes"] }),
    leaseSeconds: 60,
  });
  await ant("writeNote", LOG);
  expect(await getRefusalCode(ant("writeNote", { ...LOG, path: "Other.md" }))).toBe("forbidden");
  app.advanceClock(60);
  expect(await getRefusalCode(ant("writeNote", LOG))).toBe("forbidden");
});

test.each([
  [{ ...LOG, path: "Conversations/Mail.md" }, "source note"],
  [{ ...LOG, path: "Gone.md" }, "no note"],
  [{ ...LOG, path: "Locked.md" }, "read-only"],
  [{ ...LOG, text: " " }, "no text"],
  [{ ...LOG, title: "New" }, '"title" has no use'],
  [{ action: "create", title: "A", properties: { Cases: ["C-1"] } }, "keeps"],
  [{ action: "create", path: "Kitchen.md/Inner.md" }, "not a folder"],
])("%j is refused, and the vault stays as it was", async (asked, words) => {
  const { app, owner } = await scene({ "Conversations/Mail.md": "Dear Sam", "Locked.md": "" });
  chmodSync(path.join(app.vault, "Locked.md"), 0o444);
  const before = snapshotFolder(app.vault);
  expect((await expectRefusal(owner("writeNote", asked))).detail).toContain(words);
  expect(snapshotFolder(app.vault)).toEqual(before);
});

test("a note lists the cases that agents may know of", async () => {
  const { owner } = await scene();
  for (const sensitivity of ["normal", "restricted"])
    await owner("createCase", { title: "A", sensitivity, noteRefs: [{ path: "Kitchen.md" }] });
  await owner("writeNote", { action: "cases", path: "Kitchen.md" });
  expect((await owner("getNote", { path: "Kitchen.md" })).properties).toEqual({
    cases: ["http://localhost:4870/c/C-1"],
  });
  expect((await owner("checkVault")).items).toEqual([]);
});

describe("a closeout's Log line", () => {
  const closeout = { noteRefs: [{ path: "Kitchen.md" }], log: "Twelve spoons" };
  const WRITTEN = `${KITCHEN}- 2027-03-01 Twelve spoons ([T-1](http://localhost:4870/t/T-1))\n`;

  test("is written with the closing, and undone with it", async () => {
    const { app, owner, text } = await scene();
    const id = await createReadyTask(owner);
    await postReview(owner, await claimAndSubmit(await app.agent("Ant"), id));
    await owner("moveTask", { id, to: "closed", closeout });
    const { change } = owner;
    await app.waitForIndex();
    expect(text()).toBe(WRITTEN);
    await owner("undoChange", { id: change });
    expect([(await owner("getTask", { id })).status, text()]).toEqual(["accepted", KITCHEN]);
  });

  test("waits for a vault that is away", async () => {
    const { app, owner, text } = await scene();
    const submission = await claimAndSubmit(await app.agent("Ant"), await createReadyTask(owner));
    renameSync(app.vault, `${app.vault}-away`);
    expect((await postReview(owner, submission, "approve", { closeout })).taskStatus).toBe("closed");
    await app.restart();
    await app.waitForIndex();
    renameSync(`${app.vault}-away`, app.vault);
    await vi.waitFor(() => expect(text()).toBe(WRITTEN), 20_000);
  });
});
