import { chmodSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { type TestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import {
  getLastBatch,
  listVaultFiles,
  readVaultNote,
  undoLastBatch,
  openAppWithPeople,
} from "../support/intake";
import { writeFiles } from "../support/folders";
import { SAMPLE_MAIL, PEOPLE_NOTES, SAMPLE_INTAKE_PLAN, SAMPLE_MAIL_REPLY } from "../support/items";
import { canMountTmpfs, moveToSmallDisk } from "../support/small-disk";
import { createReadyTask, postReview, claimAndSubmit } from "../support/work";

const ADA = "People/Ada Quill.md";
const SOURCE = "Conversations/2027-02-26 Brochure proofs.md";

/** What the catch-up says of writes. */
async function told({ owner }: TestApp): Promise<string> {
  const { items = [] } = (await owner("getCatchUp")).groups.find(({ key }: any) => key === "findings") ?? {};
  return items
    .flatMap(({ kind, title, detail }: any) => (kind === "note" ? `${title}: ${detail}` : []))
    .join();
}

const watermark = async ({ owner }: TestApp) => (await owner("getWatermark", { channel: "mail" })).externalId;

test("a file in a folder's place holds up only its own writes, which finish by themselves once it has gone", async () => {
  const app = await openAppWithPeople({ Conversations: "In the way" });
  await app.owner("fileItem", { item: SAMPLE_MAIL });
  expect(readVaultNote(app, ADA)).toContain("Brochure proofs");
  expect(await told(app)).toContain('A write to the vault is waiting: "Conversations" is not a folder');
  expect(await watermark(app)).toBeNull();

  await app.restart();
  await app.waitForIndex();
  rmSync(path.join(app.vault, "Conversations"));
  await vi.waitFor(async () => expect(await told(app)).toBe(""), 30_000);
  expect(readVaultNote(app, SOURCE)).toContain(SAMPLE_MAIL.text);
  expect(await watermark(app)).toBe(SAMPLE_MAIL.externalId);
});

test("lines for a read-only note wait for it, in their order", async () => {
  const app = await openAppWithPeople();
  chmodSync(path.join(app.vault, ADA), 0o444);
  for (const item of [SAMPLE_MAIL, SAMPLE_MAIL_REPLY]) await app.owner("fileItem", { item });
  expect(await told(app)).toContain(`"${ADA}" is read-only`);
  chmodSync(path.join(app.vault, ADA), 0o644);
  await app.waitForIndex();
  expect(readVaultNote(app, ADA).match(/^- 2027-02-\d\d/gm)).toEqual(["- 2027-02-26", "- 2027-02-27"]);
});

test("the catch-up tells of a vault that is away, and of a write that had to be given up", async () => {
  const app = await openAppWithPeople();
  renameSync(app.vault, `${app.vault}-away`);
  await app.owner("fileItem", { item: SAMPLE_MAIL });
  expect(await told(app)).toContain("2 writes to the vault are waiting: The vault is unavailable.");
  rmSync(path.join(`${app.vault}-away`, ADA));
  renameSync(`${app.vault}-away`, app.vault);
  await app.waitForIndex();
  expect(await told(app)).toMatch(/^A write to the vault failed: People\/Ada Quill.md: .*no note/);
});

test("a source note that the first release gave up is written at the next start", async () => {
  const app = await openAppWithPeople({ Conversations: "In the way" });
  await app.owner("fileItem", { item: SAMPLE_MAIL });
  app.sqlite().exec(`
    update note_writes set state = 'failed', detail = 'In any words' where state = 'pending';
    delete from floors where name = 'upgrade'`);
  await app.restart(() => rmSync(path.join(app.vault, "Conversations")));
  await app.waitForIndex();
  expect(readVaultNote(app, SOURCE)).toContain(SAMPLE_MAIL.text);
});

describe.runIf(canMountTmpfs())("on a real disk", () => {
  test.each([
    ["full", "fill", "free"],
    ["read-only", "lock", "unlock"],
  ] as const)(
    "every kind of write waits while the vault is %s, and is then made once",
    async (cause, stop, mend) => {
      const app = await openAppWithPeople({ "Kitchen.md": "## Now\nOld\n" });
      const { owner } = app;
      const disk = moveToSmallDisk(app.vault);
      await app.restart();
      await app.waitForIndex();
      const operator = await app.agent("Router", "operator");
      const raised = await owner("fileItem", {
        item: { ...SAMPLE_MAIL, externalId: "raised", title: "Lease" },
      });
      const undone = await owner("writeNote", { action: "log", path: "People/Bo Reed.md", text: "A slip" });
      const submission = await claimAndSubmit(await app.agent("Ant"), await createReadyTask(owner));

      disk[stop]();
      await owner("fileItem", { item: SAMPLE_MAIL, plan: SAMPLE_INTAKE_PLAN });
      await owner("updateCase", { id: raised.caseId, sensitivity: "restricted" });
      await postReview(owner, submission, "approve", {
        closeout: { noteRefs: [{ path: "Kitchen.md" }], log: "Counted" },
      });
      expect((await owner("undoNoteWrite", { id: undone.id })).state).toBe("undoing");
      expect(
        await expectRefusal(owner("writeNote", { action: "create", title: "Oak", text: "Tall" })),
      ).toMatchObject({
        code: "request_pending",
        detail: expect.stringContaining(`the disk is ${cause}`),
      });
      expect(
        await getRefusalCode(owner("writeNote", { action: "now", path: "Kitchen.md", text: "New" })),
      ).toBe("request_pending");
      expect(await told(app)).toContain(
        `9 writes to the vault are waiting: The vault cannot be written: the disk is ${cause}.`,
      );
      expect(await getRefusalCode(operator("getNote", { path: raised.sourceNote }))).toBe("not_found");

      disk[mend]();
      await app.waitForIndex();
      expect(await told(app)).toBe("");
      expect(readVaultNote(app, SOURCE)).toContain(SAMPLE_MAIL.text);
      for (const person of [ADA, "People/Cy Novak.md"])
        expect(readVaultNote(app, person).match(/Brochure proofs/g)).toHaveLength(1);
      expect(readVaultNote(app, raised.sourceNote)).toContain("sensitivity: restricted");
      expect(readVaultNote(app, "Kitchen.md")).toMatch(
        /^## Now\nNew\n\n## Log\n\n- 2027-03-01 Counted [^\n]*\n$/,
      );
      expect(readVaultNote(app, "People/Bo Reed.md")).toBe(PEOPLE_NOTES["People/Bo Reed.md"]);
      expect(listVaultFiles(app).filter((name) => /Oak|docket/.test(name))).toEqual(["Inbox/Oak.md"]);
    },
  );

  test("a filing that is undone while it waits is never written", async () => {
    const app = await openAppWithPeople();
    const disk = moveToSmallDisk(app.vault);
    disk.lock();
    await app.owner("fileItem", { item: SAMPLE_MAIL });
    await undoLastBatch(app);
    disk.unlock();
    await app.waitForIndex();
    expect((await getLastBatch(app)).noteWrites).toMatchObject([{ state: "undone" }, { state: "undone" }]);
    expect(listVaultFiles(app)).toEqual(Object.keys(PEOPLE_NOTES));
  });

  test("with the home full, writes are refused with the cause, reads go on, and the index catches up", async () => {
    const app = await openAppWithPeople({ "Diary.md": "Walnut" });
    const { owner } = app;
    let disk!: ReturnType<typeof moveToSmallDisk>;
    await app.restart(() => (disk = moveToSmallDisk(app.home.folder)));
    await app.waitForIndex();
    const operator = await app.agent("Router", "operator");
    const card = await owner("createCase", { title: "Walnut table" });
    const found = async (q: string, who = owner) => (await who("search", { q })).total;

    disk.fill();
    const long = Array.from({ length: 20_000 }, (_, n) => `word${n}`).join(" ");
    writeFiles(app.vault, {
      "New.md": `Quince ${long}`,
      "Diary.md": "---\nsensitivity: restricted\n---\nWalnut",
    });
    await app.waitForIndex();
    for (const call of [
      () => owner("fileItem", { item: SAMPLE_MAIL }),
      () => owner("writeNote", { action: "log", path: ADA, text: "Rang" }),
    ])
      expect(await expectRefusal(call())).toMatchObject({
        code: "ledger_unavailable",
        detail: expect.stringContaining("The disk is full"),
      });
    expect(await owner("search", { q: "walnut" })).toMatchObject({ total: 2, partial: true });
    expect(await found("walnut", operator)).toBe(1);
    expect((await owner("getCase", { id: card.id })).title).toBe("Walnut table");
    expect((await owner("getNote", { path: "New.md" })).body).toContain("Quince");
    expect((await owner("getCatchUp")).partial).toBe(true);

    disk.free();
    await vi.waitFor(
      async () => expect(await owner("search", { q: "quince" })).toMatchObject({ total: 1, partial: false }),
      30_000,
    );
    expect(readVaultNote(app, (await owner("fileItem", { item: SAMPLE_MAIL })).sourceNote)).toContain(
      SAMPLE_MAIL.text,
    );
  });
});
