import { describe, expect, test } from "vitest";
import { getRefusalCode } from "../support/test-app";
import { openAppWithPeople } from "../support/intake";
import { SAMPLE_MAIL } from "../support/items";

describe("the inbox", () => {
  const TWO_SAMS = { "People/Sam Lee.md": "", "People/Sam Ortiz.md": "" };
  const voice = (externalId: string, text = "I need to call Sam about the lease") => ({
    item: { channel: "voice", externalId, text },
  });

  test("does not file an item that has changed since it was read", async () => {
    const { owner } = await openAppWithPeople({});
    const { id, version } = await owner("addIdea", { title: "Learn to sail" });
    const edited = await owner("updateInboxItem", { id, title: "Buy a boat" });
    const file = (expectedVersion: number) => owner("fileInboxItem", { id, as: "task", expectedVersion });
    expect(await getRefusalCode(file(version))).toBe("version_conflict");
    expect((await file(edited.version)).stage).toBe("filed");
  });

  test("asks which of two people is meant; the same answer twice proposes a rule, which then spares the question", async () => {
    const app = await openAppWithPeople(TWO_SAMS);
    const { owner } = app;
    for (const [index, text] of [
      "I need to call Sam about the lease",
      "Remind me to send Sam the photographs",
    ].entries()) {
      const asked = await owner("fileItem", voice(String(index), text));
      expect(asked).toMatchObject({
        outcome: "inbox",
        caseId: null,
        entityNotes: [],
        sourceNote: expect.any(String),
      });
      const [{ id, question }] = (await owner("listInbox")).items;
      expect(question.choices.map(({ person }: any) => person).sort()).toEqual(Object.keys(TWO_SAMS));
      const filed = await owner("fileInboxItem", { id, as: "answered", person: "People/Sam Ortiz.md" });
      expect(filed).toMatchObject({
        stage: "filed",
        card: {},
        message: { entityNotes: ["People/Sam Ortiz.md"], sourceNote: asked.sourceNote },
      });
    }
    const [rule] = (await owner("listRules")).items;
    expect(rule).toMatchObject({
      state: "proposed",
      wording: "When an item says “sam”, take that to mean Sam Ortiz.",
    });
    expect((await owner("fileItem", voice("before"))).outcome).toBe("inbox");
    await owner("confirmRule", { id: rule.id, wording: rule.wording });
    expect((await owner("fileItem", voice("after"))).entityNotes).toEqual(["People/Sam Ortiz.md"]);
  });

  test.each(["task", "case", "idea", "note", "archived"])(
    "files an item as %s in one step that can be undone",
    async (as) => {
      const app = await openAppWithPeople(TWO_SAMS);
      const { owner } = app;
      const { sourceNote } = await owner("fileItem", voice("1"));
      const filed = await owner("fileInboxItem", { id: "I-1", as, title: "The lease" });
      expect([filed.stage, (await owner("listInbox")).total]).toEqual([
        { idea: "captured", archived: "archived" }[as] ?? "filed",
        0,
      ]);
      const { work } = await owner("getNote", { path: sourceNote });
      expect(work.map(({ title }: any) => title)).toEqual(
        as === "task" || as === "case" ? ["The lease"] : [],
      );

      await owner("undoBatch", { id: filed.batchId });
      expect((await owner("listInbox")).items).toMatchObject([
        { ref: "I-1", message: { state: "inbox", sourceNote } },
      ]);
      expect((await owner("getNote", { path: sourceNote })).work).toEqual([]);
    },
  );

  test.each(["task", "case"])("keeps an item's day and person when it becomes a %s", async (as) => {
    const app = await openAppWithPeople();
    const { owner } = app;
    await owner("fileItem", voice("1", "Promised Ada I would send it by Friday"));
    expect((await owner("listInbox")).items).toMatchObject([{ dueOn: "2027-03-05" }]);
    const { card } = await owner("fileInboxItem", { id: "I-1", as });
    const made = await owner(as === "task" ? "getTask" : "getCase", { id: card.id });
    expect([made.dueOn, made.noteRefs]).toEqual([
      "2027-03-05",
      expect.arrayContaining([{ path: "People/Ada Quill.md" }]),
    ]);
  });

  test("holds only the unread part of an item, which then joins the rest without a duplicate", async () => {
    const { owner } = await openAppWithPeople();
    const text = "Can you sign the proofs by Tuesday? The van is booked for 12 March.";
    const { outcome, caseId } = await owner("fileItem", { item: { ...SAMPLE_MAIL, text } });
    expect(outcome).toBe("inbox");
    await owner("fileInboxItem", { id: "I-1", as: "task" });
    expect((await owner("getCase", { id: caseId })).tasks).toMatchObject([
      { title: "Sign the proofs", dueOn: "2027-03-02" },
      { title: "The van is booked for 12 March.", dueOn: "2027-03-12" },
    ]);
    expect((await owner("listTasks")).total).toBe(2);
  });

  test("can be told that an item belongs to none of the cases offered", async () => {
    const { owner } = await openAppWithPeople();
    await owner("fileItem", { item: { ...SAMPLE_MAIL, title: "Print run" } });
    const other = { ...SAMPLE_MAIL, externalId: "2", title: "Charity run", text: "Can you sponsor me?" };
    expect((await owner("fileItem", { item: other })).question).toBe("Which case does this belong to?");
    expect((await owner("fileInboxItem", { id: "I-1", as: "answered" })).card).toMatchObject({ ref: "C-2" });
  });

  test("keeps an idea until somebody makes it a case, which links back to it", async () => {
    const app = await openAppWithPeople();
    const { owner } = app;
    const { id } = await owner("addIdea", {
      title: "A reading room",
      summary: "Ask [[Ada Quill]]",
      domain: "life",
    });
    await owner("updateInboxItem", { id, stage: "shaping", expectedVersion: 1 });
    expect([
      (await owner("listInbox")).total,
      (await owner("listInbox", { stage: "captured,shaping" })).total,
    ]).toEqual([0, 1]);
    const { card } = await owner("fileInboxItem", { id, as: "case" });
    expect(await owner("getCase", { id: card.id })).toMatchObject({
      domain: "life",
      sourceRefs: ["I-1"],
      noteRefs: [{ path: "People/Ada Quill.md" }],
    });
    expect(await getRefusalCode(owner("fileInboxItem", { id, as: "task" }))).toBe("illegal_transition");
  });
});
