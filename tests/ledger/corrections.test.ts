import { describe, expect, test } from "vitest";
import { getRefusalCode } from "../support/test-app";
import { getLastBatch, undoLastBatch, openAppWithPeople, readVaultNote } from "../support/intake";
import { snapshotFolder, writeFiles } from "../support/folders";
import { serialiseLedger } from "../support/invariants";
import { SAMPLE_MAIL, SAMPLE_INTAKE_PLAN } from "../support/items";

describe("corrections", () => {
  const fromAda = (title: string) => ({
    item: { ...SAMPLE_MAIL, externalId: title, title, text: `Can you check the ${title}?` },
  });

  test("twice the same propose a rule, which works only once its wording is confirmed, and mends its fixture", async () => {
    const app = await openAppWithPeople();
    const { owner } = app;
    for (const title of ["Poster", "Banner"]) {
      expect((await owner("listRules")).total).toBe(0);
      await owner("updateCase", { id: (await owner("fileItem", fromAda(title))).caseId, domain: "life" });
      expect(owner.change).toBeDefined();
    }
    expect(await owner("getConvergence")).toEqual({ itemCount: 2, corrections: 2, bar: 2, converged: false });
    const [{ id, wording }] = (await owner("listRules")).items;
    expect(wording).toBe("When an item is from ada@quill.example, file it under life.");

    const fixture = await owner("saveFixture", { id: (await getLastBatch(app)).corrections[0].id });
    expect(fixture).toMatchObject({
      passes: false,
      expected: { case: "new", domain: "life", people: ["Ada Quill"] },
      actual: { case: "new", domain: "work" },
    });
    expect(await getRefusalCode(owner("confirmRule", { id, wording: "Something else" }))).toBe(
      "version_conflict",
    );
    await owner("confirmRule", { id, wording });
    const before = [serialiseLedger(app.sqlite()), snapshotFolder(app.vault)];
    expect(await owner("testFixtures")).toMatchObject({ total: 1, failed: 0 });
    expect([serialiseLedger(app.sqlite()), snapshotFolder(app.vault)]).toEqual(before);

    await owner("removeRule", { id });
    await owner("updateCase", { id: (await owner("fileItem", fromAda("Leaflet"))).caseId, domain: "life" });
    expect([(await owner("listRules")).total, (await owner("testFixtures")).failed]).toEqual([0, 1]);
  });

  test("the more specific rule wins, and a rule can set the sensitivity of any plan", async () => {
    const { owner, agent } = await openAppWithPeople();
    await owner("addRule", {
      when: { sender: "ada@quill.example" },
      then: { priority: "P1", sensitivity: "restricted" },
    });
    await owner("addRule", { when: { channel: "mail" }, then: { priority: "P3", lane: "someday" } });
    expect(await owner("getCase", { id: (await owner("fileItem", fromAda("Poster"))).caseId })).toMatchObject(
      { priority: "P1", lane: "someday", sensitivity: "restricted" },
    );
    expect(
      await (
        await agent("Router", "operator")
      )("fileItem", { item: SAMPLE_MAIL, plan: SAMPLE_INTAKE_PLAN }),
    ).toMatchObject({
      outcome: "applied",
      caseId: null,
    });
    expect((await owner("getCase", { id: "C-2" })).sensitivity).toBe("restricted");
  });

  test("a source note gives the check nothing to report, whatever it says and wherever it is moved", async () => {
    const app = await openAppWithPeople();
    const { owner } = app;
    const right = await owner("createCase", { title: "Spring catalogue" });
    const { item } = fromAda("Poster");
    const { id } = await owner("fileItem", { item: { ...item, text: `${item.text} See [[Nowhere]].` } });
    const { sourceNote } = await owner("correctMessage", { id, caseId: right.ref });
    await app.waitForIndex();

    expect((await owner("getNote", { path: sourceNote })).body).toContain("[[Nowhere]]");
    expect((await owner("checkVault")).items.filter(({ path }: any) => path === sourceNote)).toEqual([]);
  });

  test("a batch is undone only as a whole", async () => {
    const app = await openAppWithPeople();
    await app.owner("fileItem", fromAda("Poster"));
    const { id } = await getLastBatch(app);
    expect(await getRefusalCode(app.owner("undoChange", { id }))).toBe("illegal_transition");
  });

  const [ADA, BO] = ["People/Ada Quill.md", "People/Bo Reed.md"] as const;

  test("leave the vault and the cards as if the item had been filed right, and can be undone", async () => {
    const [app, right] = [await openAppWithPeople(), await openAppWithPeople()];
    for (const { owner } of [app, right])
      for (const title of ["Wrong", "Right"]) await owner("createCase", { title, domain: "work" });
    const file = ({ owner }: typeof app, id: string, name: string) =>
      owner("fileItem", {
        item: SAMPLE_MAIL,
        plan: { entities: [{ name }], case: { id }, tasks: [{ title: "Sign" }] },
      });
    const stateOf = async (one: typeof app) => [
      [ADA, BO, sourceNote].map((note) => readVaultNote(one, note)),
      await Promise.all(["C-1", "C-2"].map(async (id) => (await one.owner("getCase", { id })).noteRefs)),
      (await one.owner("getTask", { id: "T-1" })).noteRefs.map(({ path }: any) => path).sort(),
    ];
    const { id, sourceNote } = await file(app, "C-1", "Ada Quill");
    await file(right, "C-2", "Bo Reed");
    const wrong = await stateOf(app);

    const { batchId } = await app.owner("correctMessage", { id, caseId: "C-2", person: BO, insteadOf: ADA });
    expect(await stateOf(app)).toEqual(await stateOf(right));
    await app.owner("undoBatch", { id: batchId });
    expect(await stateOf(app)).toEqual(wrong);
  });

  test("can open a new case, remove a person whose note was edited since, or change nothing", async () => {
    const app = await openAppWithPeople();
    const { owner } = app;
    const { id, caseId, sourceNote } = await owner("fileItem", fromAda("Poster"));
    expect((await owner("correctMessage", { id, caseId, person: ADA })).batchId).toBeNull();

    await owner("correctMessage", { id, newCase: "Spring fair" });
    expect(await owner("getCase", { id: "C-2" })).toMatchObject({ title: "Spring fair", tasks: [{}] });
    expect(readVaultNote(app, ADA).match(/C-\d/g)).toEqual(["C-2", "C-2"]);

    writeFiles(app.vault, { [ADA]: readVaultNote(app, ADA).replace("Runs", "Owns") });
    expect((await owner("correctMessage", { id, insteadOf: ADA })).entityNotes).toEqual([]);
    expect(readVaultNote(app, ADA)).toContain("Owns");
    expect(readVaultNote(app, ADA)).not.toMatch(/Poster|C-\d/);
    expect(readVaultNote(app, sourceNote)).not.toContain("[[Ada Quill]]");
    expect((await owner("getCase", { id: "C-2" })).noteRefs).toEqual([{ path: sourceNote }]);
  });

  test("moving a message takes its to-dos along and drops the case that it had opened", async () => {
    const app = await openAppWithPeople();
    const { owner } = app;
    const right = await owner("createCase", { title: "Spring catalogue", domain: "life" });
    const { id, caseId } = await owner("fileItem", fromAda("Poster"));
    await owner("correctMessage", {
      id,
      caseId: right.ref,
      person: "People/Bo Reed.md",
      insteadOf: "People/Ada Quill.md",
    });

    expect(await owner("getCase", { id: right.id })).toMatchObject({
      tasks: [{ domain: "life" }],
      messages: [{ id, entityNotes: ["People/Bo Reed.md"] }],
    });
    expect((await owner("getCase", { id: caseId })).lane).toBe("dropped");
    expect((await getLastBatch(app)).corrections.map(({ field }: any) => field).sort()).toEqual([
      "case",
      "person",
    ]);
    await undoLastBatch(app);
    expect(await owner("getCase", { id: caseId })).toMatchObject({
      lane: "todo",
      tasks: [{ domain: "work" }],
      messages: [{ id }],
    });
  });
});
