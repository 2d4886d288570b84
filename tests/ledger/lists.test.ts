import { expect, test } from "vitest";
import { catchUpTitlesByGroup } from "../support/agenda";
import { openTestApp, getRefusalCode } from "../support/test-app";

const shown = ({ lists }: any) =>
  Object.fromEntries(
    lists.map(({ heading, lines }: any) => [
      heading,
      lines.map(({ text, done }: any) => (done ? `✓ ${text}` : text)),
    ]),
  );

async function house() {
  const { owner } = await openTestApp();
  const { id } = await owner("createCase", { title: "House", lane: "area" });
  const change = (input: object) => owner("updateLists", { id, ...input });
  const { lists } = await change({ heading: "To buy", add: ["Nails", "Glue"] });
  const [nails, glue] = lists[0].lines.map((line: any) => line.id);
  return { owner, id, change, nails, glue };
}

test("lines gather under their heading, however it is typed, and never reach the catch-up", async () => {
  const { owner, id, change } = await house();
  await change({ heading: "To mend", add: ["Gate"] });
  await change({ heading: "to BUY", add: ["Paint"] });
  expect(shown(await owner("getCase", { id }))).toEqual({
    "To buy": ["Nails", "Glue", "Paint"],
    "To mend": ["Gate"],
  });
  expect(await catchUpTitlesByGroup(owner)).toEqual({});
  expect((await owner("listLists")).items).toMatchObject([
    { case: { title: "House" } },
    { heading: "To mend" },
  ]);
  await owner("updateCase", { id, lane: "dropped" });
  expect([(await owner("listLists")).total, (await owner("listLists", { caseId: id })).total]).toEqual([
    0, 2,
  ]);
});

test("ticked lines are cleared from one list, and come back in their place", async () => {
  const { owner, id, change, nails, glue } = await house();
  await change({ lines: [{ id: nails, done: true }] });
  await change({ lines: [{ id: glue, done: true, heading: "Ordered", text: "Wood glue" }] });
  expect(shown(await change({ heading: "To buy", clearTicked: true }))).toEqual({ Ordered: ["✓ Wood glue"] });
  await owner("undoChange", { id: owner.change });
  expect(Object.entries(shown(await owner("getCase", { id })))).toEqual([
    ["To buy", ["✓ Nails"]],
    ["Ordered", ["✓ Wood glue"]],
  ]);
});

test("an undo does not overwrite a later edit", async () => {
  const { owner, change, nails } = await house();
  await change({ lines: [{ id: nails, text: "Screws" }] });
  const first = { id: owner.change };
  await change({ lines: [{ id: nails, text: "Bolts" }] });
  expect(await getRefusalCode(owner("undoChange", first))).toBe("illegal_transition");
});

test("a line needs a heading, and is reached only through its own case", async () => {
  const { owner, change, nails } = await house();
  expect(await getRefusalCode(change({ add: ["Paint"] }))).toBe("invalid_input");
  const { id } = await owner("createCase", { title: "Garden" });
  expect(await getRefusalCode(owner("updateLists", { id, lines: [{ id: nails, done: true }] }))).toBe(
    "not_found",
  );
});
