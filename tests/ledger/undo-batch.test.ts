import { appendFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { expectRefusal, getRefusalCode } from "../support/test-app";
import {
  getLastBatch,
  listVaultFiles,
  readVaultNote,
  undoLastBatch,
  openAppWithPeople,
} from "../support/intake";
import { expectLedgerInvariants } from "../support/invariants";
import { SAMPLE_MAIL, PEOPLE_NOTES, SAMPLE_INTAKE_PLAN, SAMPLE_MAIL_REPLY } from "../support/items";

describe("undoing a batch", () => {
  test("puts every note back byte for byte, ends its cards, and lets it be filed again only on request", async () => {
    const app = await openAppWithPeople();
    const { owner } = app;
    const { id, caseId } = await owner("fileItem", {
      item: SAMPLE_MAIL,
      plan: { ...SAMPLE_INTAKE_PLAN, entities: [...SAMPLE_INTAKE_PLAN.entities, { name: "Bo Reed" }] },
    });
    const { noteWrites } = await undoLastBatch(app);

    expect(new Set(noteWrites.map(({ state }: any) => state))).toEqual(new Set(["undone"]));
    expect(Object.fromEntries(listVaultFiles(app).map((name) => [name, readVaultNote(app, name)]))).toEqual(
      PEOPLE_NOTES,
    );
    expect(await owner("getCase", { id: caseId })).toMatchObject({
      lane: "dropped",
      noteRefs: [],
      messages: [],
      tasks: [{ status: "cancelled" }],
    });
    expect(await getRefusalCode(undoLastBatch(app))).toBe("illegal_transition");
    expect((await owner("fileItem", { item: SAMPLE_MAIL })).outcome).toBe("duplicate");
    expect(readVaultNote(app, (await owner("fileMessage", { id })).sourceNote)).toContain(SAMPLE_MAIL.text);
    expectLedgerInvariants(app.sqlite());
  });

  test.each([
    ["updateTask", { title: "Sign and post the proofs" }],
    ["updateTask", { dueOn: "2027-03-09" }],
    ["commentOnTask", { text: "Ada wants two copies" }],
  ] as const)("leaves a to-do, and its case, after %s %j", async (operation, edit) => {
    const app = await openAppWithPeople();
    const { owner } = app;
    const plan = { ...SAMPLE_INTAKE_PLAN, tasks: [...SAMPLE_INTAKE_PLAN.tasks, { title: "Pay for them" }] };
    const { caseId, taskIds } = await owner("fileItem", { item: SAMPLE_MAIL, plan });
    await owner(operation, { id: taskIds[0], ...edit });
    // An edit that was taken back is none.
    await owner("updateTask", { id: taskIds[1], priority: "P0" });
    await owner("undoChange", { id: owner.change });

    const { steps } = await undoLastBatch(app);
    expect(await owner("getTask", { id: taskIds[0] })).toMatchObject({
      status: "ready",
      noteRefs: [{ path: "People/Ada Quill.md" }],
    });
    expect((await owner("getTask", { id: taskIds[1] })).status).toBe("cancelled");
    expect(await owner("getCase", { id: caseId })).toMatchObject({ lane: "todo", messages: [] });
    expect(steps.at(-2)).toMatchObject({ ref: "T-1", reason: "It has been edited since" });
    expectLedgerInvariants(app.sqlite());
  });

  test("takes out only its own line when later batches wrote in the same Log, and leaves an edited note", async () => {
    const app = await openAppWithPeople();
    const ada = "People/Ada Quill.md";
    const items = ["Invoice", "Poster", "Banner"].map((title) => ({
      ...SAMPLE_MAIL,
      externalId: title,
      title,
      text: `Can you check the ${title}?`,
    }));
    await app.key("fileItems", { items });
    const [banner, poster, invoice] = (await app.owner("listBatches")).items;

    await app.owner("undoBatch", { id: invoice.id });
    await app.owner("undoBatch", { id: banner.id });
    expect(readVaultNote(app, ada).match(/\[\[.*\]\]/g)).toEqual(["[[2027-02-26 Poster]]"]);
    appendFileSync(path.join(app.vault, ada), "Mine\n");
    const edited = readVaultNote(app, ada);
    const { noteWrites } = await app.owner("undoBatch", { id: poster.id });
    expect([readVaultNote(app, ada), noteWrites.find((write: any) => write.path === ada).state]).toEqual([
      edited,
      "kept",
    ]);
  });

  test("is refused while its case has been given more, and gives back what it changed on a case that it joined", async () => {
    const app = await openAppWithPeople();
    const { owner } = app;
    const { caseId: id, taskIds } = await owner("fileItem", { item: SAMPLE_MAIL, plan: SAMPLE_INTAKE_PLAN });
    const [first, before] = [await getLastBatch(app), await owner("getCase", { id })];
    await owner("fileItem", {
      item: SAMPLE_MAIL_REPLY,
      plan: { case: { id, lane: "doing" }, domain: "life", complete: [{ id: taskIds[0] }] },
    });
    expect((await expectRefusal(owner("undoBatch", { id: first.id }))).detail).toContain("C-1");
    await undoLastBatch(app);
    expect(await owner("getCase", { id })).toMatchObject({
      lane: "todo",
      domain: "work",
      noteRefs: before.noteRefs,
      tasks: [{ status: "ready", domain: "work" }],
      messages: [{}],
    });
  });
});
