import { renameSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { type TestApp, type TestParticipant, getRefusalCode } from "../support/test-app";
import { listVaultFiles, readVaultNote, undoLastBatch, openAppWithPeople } from "../support/intake";
import { SAMPLE_MAIL, SAMPLE_MAIL_REPLY } from "../support/items";

const DEE = { "People/Dee Lund.md": "---\nemail: dee@clinic.example\nsensitivity: restricted\n---\n" };
const FROM_DEE = { ...SAMPLE_MAIL, from: "Dee Lund <dee@clinic.example>" };
const BLANK = {
  id: expect.any(String),
  outcome: "applied",
  caseId: null,
  taskIds: [],
  sourceNote: null,
  entityNotes: [],
  title: "",
  caseRef: null,
  question: null,
  suggestions: [],
};

async function scene(more = {}) {
  const app = await openAppWithPeople({ ...DEE, ...more });
  return { app, owner: app.owner, operator: await app.agent("Router", "operator") };
}

const stateOf = (app: TestApp) => ({
  notes: listVaultFiles(app).map((note) => [note, readVaultNote(app, note)]),
  rows: ["cases", "tasks", "messages"].map((table) =>
    app.sqlite().prepare(`select title, domain, sensitivity from ${table}`).all(),
  ),
});

describe.each<[string, object, (owner: TestParticipant) => Promise<unknown>]>([
  ["from a restricted person", FROM_DEE, async () => undefined],
  [
    "in a restricted case's thread",
    SAMPLE_MAIL_REPLY,
    async (owner) => {
      const { caseId } = await owner("fileItem", { item: SAMPLE_MAIL });
      await owner("updateCase", { id: caseId, sensitivity: "restricted" });
    },
  ],
])("mail %s", (_, item, before) => {
  test.each(["Docket's plan", "its own plan"])(
    "is filed by an operator with %s as by the owner",
    async (how) => {
      const [byOwner, { app, owner, operator }] = [await scene(), await scene()];
      await before(byOwner.owner);
      await byOwner.owner("fileItem", { item });

      await before(owner);
      const plan = how === "its own plan" ? (await operator("prepareItem", { item })).plan : undefined;
      const answer = await operator("fileItem", { item, plan });
      expect(answer).toEqual(BLANK);
      expect((await owner("getMessage", { id: answer.id })).sensitivity).toBe("restricted");
      expect(stateOf(app)).toEqual(stateOf(byOwner.app));

      // The same again is answered alike, names no message and files nothing.
      const again = await operator("fileItem", { item });
      expect(again).toEqual(BLANK);
      expect(await getRefusalCode(owner("getMessage", { id: again.id }))).toBe("not_found");
      expect((await operator("prepareItem", { item })).filedAs).toBeNull();
      expect(stateOf(app)).toEqual(stateOf(byOwner.app));
    },
  );

  test.each<[string, object, object | undefined]>([
    ["a plan that names nobody", {}, { tasks: [{ title: "Reply" }] }],
    ["a plan that asks", {}, { question: { text: "Who is it?" } }],
    ["a fault in reading it", { problem: "It is cut off." }, undefined],
  ])("is restricted in spite of %s", async (_, more, plan) => {
    const { owner, operator } = await scene();
    await before(owner);
    const answer = await operator("fileItem", { item: { ...item, ...more }, plan });
    expect(answer).toEqual(BLANK);
    expect((await owner("getMessage", { id: answer.id })).sensitivity).toBe("restricted");
  });
});

test("mail from a restricted person is restricted while the vault is away", async () => {
  const { app, operator } = await scene();
  renameSync(app.vault, `${app.vault}-away`);
  expect(await operator("fileItem", { item: FROM_DEE })).toEqual(BLANK);
});

test("an operator's plan cannot name a hidden note", async () => {
  const { operator } = await scene();
  const path = "People/Dee Lund.md";
  for (const plan of [
    { entities: [{ name: "Dee", path }] },
    { notes: [{ path, action: "log", text: "Hi" }] },
  ])
    expect(await getRefusalCode(operator("fileItem", { item: SAMPLE_MAIL, plan }))).toBe("not_found");
});

test("a hidden note elsewhere does not change a newcomer's name", async () => {
  const { operator } = await scene({ "Health/Cy Novak.md": "---\nsensitivity: restricted\n---\n" });
  const item = { ...SAMPLE_MAIL, from: "Cy Novak <cy@novak.example>" };
  expect((await operator("fileItem", { item })).entityNotes).toEqual(["People/Cy Novak.md"]);
});

describe("a source note rises", () => {
  test.each([
    ["", SAMPLE_MAIL.text],
    [", however large it is", `${SAMPLE_MAIL.text}\n\n${"> quoted words\n".repeat(400_000)}`],
  ])("with its case, and comes back with one undo%s", async (_, text) => {
    const { app, owner, operator } = await scene();
    const { id, caseId, sourceNote } = await owner("fileItem", { item: { ...SAMPLE_MAIL, text } });
    const before = readVaultNote(app, sourceNote);
    await owner("updateCase", { id: caseId, sensitivity: "restricted" });
    const { change } = owner;
    expect(readVaultNote(app, sourceNote) === before.replace("y: private", "y: restricted")).toBe(true);
    expect((await operator("search", { q: "signed" })).total).toBe(0);

    await owner("undoChange", { id: change });
    expect(readVaultNote(app, sourceNote) === before).toBe(true);
    expect((await operator("getMessage", { id })).sensitivity).toBe("private");
  });

  test("at once, though the vault is away and Docket is restarted", async () => {
    const { app, owner, operator } = await scene();
    const { caseId, sourceNote } = await owner("fileItem", { item: SAMPLE_MAIL });
    renameSync(app.vault, `${app.vault}-away`);
    await owner("updateCase", { id: caseId, sensitivity: "restricted" });
    const found = async (who: TestParticipant) => (await who("search", { q: "signed", kind: "note" })).total;
    expect([await found(owner), await found(operator)]).toEqual([1, 0]);
    await app.restart();
    await app.waitForIndex();
    expect([await found(owner), await found(operator)]).toEqual([1, 0]);

    renameSync(`${app.vault}-away`, app.vault);
    await app.waitForIndex();
    expect(readVaultNote(app, sourceNote)).toContain("sensitivity: restricted");
  });

  test("when its message is moved to a restricted case", async () => {
    const { app, owner } = await scene();
    const { id, sourceNote } = await owner("fileItem", { item: SAMPLE_MAIL });
    const card = await owner("createCase", { title: "Health", sensitivity: "restricted" });
    await owner("correctMessage", { id, caseId: card.id });
    expect(readVaultNote(app, sourceNote)).toContain("sensitivity: restricted");
    await undoLastBatch(app);
    expect(readVaultNote(app, sourceNote)).toContain("sensitivity: private");
  });

  test("with its item in the inbox", async () => {
    const { app, owner } = await scene();
    const { sourceNote } = await owner("fileItem", {
      item: SAMPLE_MAIL,
      plan: { question: { text: "Whose?" } },
    });
    await owner("updateInboxItem", { id: "I-1", sensitivity: "highly_restricted" });
    expect(readVaultNote(app, sourceNote)).toContain("sensitivity: highly_restricted");
  });
});

test("a mail that is dated ahead never becomes the watermark", async () => {
  const { app, owner } = await scene();
  const watermark = async () => (await owner("getWatermark", { channel: "mail" })).externalId;
  await owner("fileItem", { item: SAMPLE_MAIL });
  for (const occurredAt of ["2037-02-26T10:00:00Z", "2027-03-02T09:00:00Z"])
    await owner("fileItem", { item: { ...SAMPLE_MAIL_REPLY, externalId: occurredAt, occurredAt } });
  expect(await watermark()).toBe(SAMPLE_MAIL.externalId);
  app.advanceClock(2 * 86_400);
  expect(await watermark()).toBe(SAMPLE_MAIL.externalId);

  // One that came while the clock itself was ahead.
  await owner("fileItem", { item: { ...SAMPLE_MAIL_REPLY, occurredAt: app.now() } });
  app.advanceClock(-86_400);
  expect(await watermark()).toBe(SAMPLE_MAIL.externalId);
});
