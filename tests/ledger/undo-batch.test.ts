import { appendFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { refusal, refusedAs } from "../support/desk";
import { lastBatch, notesIn, read, undoLast, withPeople } from "../support/filing";
import { expectSound } from "../support/invariants";
import { MAIL, PEOPLE, PLAN, REPLY } from "../support/items";

describe("undoing a batch", () => {
  test("puts every note back byte for byte, ends its cards, and lets it be filed again only on request", async () => {
    const desk = await withPeople();
    const { owner } = desk;
    const { id, caseId } = await owner("fileItem", {
      item: MAIL,
      plan: { ...PLAN, entities: [...PLAN.entities, { name: "Bo Reed" }] },
    });
    const { noteWrites } = await undoLast(desk);

    expect(new Set(noteWrites.map(({ state }: any) => state))).toEqual(new Set(["undone"]));
    expect(Object.fromEntries(notesIn(desk).map((name) => [name, read(desk, name)]))).toEqual(PEOPLE);
    expect(await owner("getCase", { id: caseId })).toMatchObject({
      lane: "dropped",
      noteRefs: [],
      messages: [],
      tasks: [{ status: "cancelled" }],
    });
    expect(await refusedAs(undoLast(desk))).toBe("illegal_transition");
    expect((await owner("fileItem", { item: MAIL })).outcome).toBe("duplicate");
    expect(read(desk, (await owner("fileMessage", { id })).sourceNote)).toContain(MAIL.text);
    expectSound(desk.sqlite());
  });

  test("takes out only its own line when later batches wrote in the same Log, and leaves an edited note", async () => {
    const desk = await withPeople();
    const ada = "People/Ada Quill.md";
    const items = ["Invoice", "Poster", "Banner"].map((title) => ({
      ...MAIL,
      externalId: title,
      title,
      text: `Can you check the ${title}?`,
    }));
    await desk.key("fileItems", { items });
    const [banner, poster, invoice] = (await desk.owner("listBatches")).items;

    await desk.owner("undoBatch", { id: invoice.id });
    await desk.owner("undoBatch", { id: banner.id });
    expect(read(desk, ada).match(/\[\[.*\]\]/g)).toEqual(["[[2027-02-26 Poster]]"]);
    appendFileSync(path.join(desk.vault, ada), "Mine\n");
    const edited = read(desk, ada);
    const { noteWrites } = await desk.owner("undoBatch", { id: poster.id });
    expect([read(desk, ada), noteWrites.find((write: any) => write.path === ada).state]).toEqual([
      edited,
      "kept",
    ]);
  });

  test("is refused while its case has been given more, and gives back what it changed on a case that it joined", async () => {
    const desk = await withPeople();
    const { owner } = desk;
    const { caseId: id, taskIds } = await owner("fileItem", { item: MAIL, plan: PLAN });
    const [first, before] = [await lastBatch(desk), await owner("getCase", { id })];
    await owner("fileItem", {
      item: REPLY,
      plan: { case: { id, lane: "doing" }, domain: "life", complete: [{ id: taskIds[0] }] },
    });
    expect((await refusal(owner("undoBatch", { id: first.id }))).detail).toContain("C-1");
    await undoLast(desk);
    expect(await owner("getCase", { id })).toMatchObject({
      lane: "todo",
      domain: "work",
      noteRefs: before.noteRefs,
      tasks: [{ status: "ready", domain: "work" }],
      messages: [{}],
    });
  });
});
