import { expect, test } from "vitest";
import { listVaultFiles, openAppWithPeople, readVaultNote, undoLastBatch } from "../support/intake";
import { expectLedgerInvariants, serialiseLedger } from "../support/invariants";
import { SAMPLE_MAIL as item } from "../support/items";
import { getRefusalCode } from "../support/test-app";

const FIRST = {
  entities: [{ name: "Cy Novak" }],
  case: { title: "Proofs" },
  tasks: [{ title: "Read them" }, { title: "Post them" }],
};
const BETTER = {
  entities: [{ name: "Ada Quill" }],
  case: { title: "Print the brochure" },
  tasks: [{ title: "Sign them" }],
};

async function afterFirstPlan() {
  const app = await openAppWithPeople();
  const operator = await app.agent("Router", "operator");
  const first = await operator("fileItem", { item, plan: FIRST });
  const openTitles = () =>
    app
      .sqlite()
      .prepare(
        "select title from cases where lane != 'dropped' union all select title from tasks where status != 'cancelled'",
      )
      .pluck()
      .all();
  return { app, owner: app.owner, operator, first, openTitles };
}

test("a better plan replaces the earlier batch, and one undo then takes back the whole filing", async () => {
  const { app, operator, first, openTitles } = await afterFirstPlan();
  const second = await operator("fileItem", { item, plan: BETTER });
  expect(second).toMatchObject({ id: first.id, outcome: "applied", sourceNote: first.sourceNote });
  expect(openTitles()).toEqual(["Print the brochure", "Sign them"]);
  expect(listVaultFiles(app)).not.toContain("People/Cy Novak.md");
  expect(readVaultNote(app, first.sourceNote)).toContain(item.text);
  expectLedgerInvariants(app.sqlite());

  await undoLastBatch(app);
  expect(openTitles()).toEqual([]);
  expect(listVaultFiles(app)).not.toContain(first.sourceNote);
  expect((await operator("getMessage", { id: first.id })).text).toBe(item.text);
  expect((await operator("fileItem", { item, plan: FIRST })).outcome).toBe("duplicate");
});

test("the same plan again, no plan and a plan that is refused all change nothing", async () => {
  const { app, operator } = await afterFirstPlan();
  const before = serialiseLedger(app.sqlite());
  for (const plan of [FIRST, undefined])
    expect((await operator("fileItem", { item, plan })).outcome).toBe("duplicate");
  expect(await getRefusalCode(operator("fileItem", { item, plan: { complete: [{ id: "T-99" }] } }))).toBe(
    "not_found",
  );
  expect(serialiseLedger(app.sqlite())).toBe(before);
});

test("what the owner has edited stays, and is not added a second time", async () => {
  const { owner, operator, openTitles } = await afterFirstPlan();
  await owner("updateTask", { id: "T-1", title: "Read them twice" });
  await operator("fileItem", {
    item,
    plan: { ...FIRST, tasks: [{ title: "Read them" }, { title: "Sign them" }] },
  });
  expect(openTitles()).toEqual(["Proofs", "Read them twice", "Sign them"]);
});

test("a better plan can keep the case and the person that the earlier one made", async () => {
  const { app, operator, first, openTitles } = await afterFirstPlan();
  const plan = { ...BETTER, entities: FIRST.entities, case: { id: first.caseId } };
  expect(await operator("fileMessage", { id: first.id, plan })).toMatchObject({ caseId: first.caseId });
  expect(openTitles()).toEqual(["Proofs", "Sign them"]);
  expect(readVaultNote(app, "People/Cy Novak.md").match(/^- 2027/gm)).toHaveLength(1);
});

test("an item that the caller cannot see is answered like a new one, and stays as it is", async () => {
  const { owner, operator, first, openTitles } = await afterFirstPlan();
  await owner("updateCase", { id: first.caseId, sensitivity: "restricted" });
  expect(await operator("fileItem", { item, plan: BETTER })).toMatchObject({
    outcome: "applied",
    caseId: null,
  });
  expect(await getRefusalCode(operator("fileItem", { item, plan: { case: { id: "C-9" } } }))).toBe(
    "not_found",
  );
  expect(openTitles()).toEqual(["Proofs", "Read them", "Post them"]);
});

test("a better plan replaces a proposal, but nothing that a person has approved", async () => {
  const { owner, key } = await openAppWithPeople();
  await owner("updateSettings", { autoSync: false });
  const { id } = await key("fileItem", { item, plan: FIRST });
  expect((await key("fileItem", { item, plan: FIRST })).outcome).toBe("duplicate");
  expect((await key("fileItem", { item, plan: BETTER })).outcome).toBe("proposed");
  await owner("decideProposal", { id, decision: "approve" });
  expect((await key("fileItem", { item, plan: FIRST })).outcome).toBe("duplicate");
  expect((await owner("listCases")).items).toMatchObject([{ title: "Print the brochure" }]);
});
