import { renameSync, rmSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { openTestApp, type TestParticipant, expectRefusal } from "../support/test-app";
import { SAMPLE_EVIDENCE, READY_TASK_INPUT } from "../support/work";

const NOTES = {
  "Open.md": "Plain.",
  "Health/Biopsy.md": "---\nsensitivity: restricted\n---\n- [ ] Ring back",
  "People/Ida Berg.md":
    "---\ntype: person\nemail: ida@example.org\n---\nA gardener.\n\n## Log\n\n- 2027-01-01 Met\n",
};
const LINKED = {
  ...READY_TASK_INPUT,
  summary: "See [[Biopsy|this]] and [[Open]].",
  noteRefs: [{ path: "Health/Biopsy.md" }, { path: "Gone.md" }],
};

async function allOf(reader: TestParticipant, id: string): Promise<string> {
  const reads = [
    await reader("getTask", { id }),
    await reader("getPacket", { id }),
    await reader("getPacket", { id, format: "markdown" }),
    await reader("listTasks"),
    await reader("listEvents"),
    await reader("search", { q: "spoons" }),
  ];
  return JSON.stringify(reads);
}

test("a card says that a link is hidden, and nothing names the note, even once it has moved or gone", async () => {
  const app = await openTestApp({ notes: NOTES });
  const { owner } = app;
  const ant = await app.agent("Ant");
  const { id: caseId } = await owner("createCase", { title: "Spoons", summary: "[[Biopsy]]" });
  const { id } = await owner("createTask", { ...READY_TASK_INPUT, caseId, riskLevel: "medium" });
  await owner("updateTask", { id, summary: LINKED.summary, noteRefs: LINKED.noteRefs });
  await app.waitForIndex();

  expect(await allOf(owner, id)).toContain("Health/Biopsy.md");
  expect(await ant("getTask", { id })).toMatchObject({
    summary: "See [hidden link] and [[Open]].",
    noteRefs: [{ path: "Gone.md" }, { path: "Open.md" }],
    hiddenLinks: 1,
  });
  expect((await ant("getPacket", { id })).provenance).toMatchObject({
    retrieval: "partial",
    leftOut: expect.arrayContaining([expect.objectContaining({ what: "1 hidden link" })]),
  });
  expect((await expectRefusal(ant("claimTask", { id }))).detail).toMatch(
    /one of its notes is hidden from you/,
  );
  expect(await ant("getCase", { id: caseId })).toMatchObject({ summary: "[hidden link]", hiddenLinks: 1 });
  expect((await ant("search", { q: "biopsy" })).total).toBe(0);
  expect(await allOf(ant, id)).not.toMatch(/Biopsy/);

  renameSync(path.join(app.vault, "Health/Biopsy.md"), path.join(app.vault, "Health/Scan.md"));
  await app.waitForIndex();
  expect(await allOf(owner, id)).toContain("Health/Scan.md");
  expect(await allOf(ant, id)).not.toMatch(/Biopsy|Scan/);

  rmSync(path.join(app.vault, "Health/Scan.md"));
  await app.waitForIndex();
  expect(await allOf(ant, id)).not.toMatch(/Biopsy|Scan/);
});

test("evidence and a closeout do not name a hidden note", async () => {
  const app = await openTestApp({ notes: NOTES });
  const { owner } = app;
  const ant = await app.agent("Ant");
  const { id } = await owner("createTask", READY_TASK_INPUT);
  const claim = await owner("claimTask", { id });
  for (const [type, location] of [
    ["note", "Biopsy"],
    ["note", "Health/Biopsy.md#Results"],
    ["file", path.join(app.vault, "Health/Biopsy.md")],
  ])
    await owner("addEvidence", { id: claim.id, ...SAMPLE_EVIDENCE, type, location, exitCode: undefined });
  expect(await allOf(ant, id)).not.toMatch(/Biopsy/);

  const todo = await owner("createTask", { title: "Ring" });
  await owner("moveTask", {
    id: todo.id,
    to: "closed",
    closeout: { noteRefs: [{ path: "Health/Biopsy.md" }] },
  });
  expect(await allOf(ant, todo.id)).not.toMatch(/Biopsy/);
});

test("an edit keeps the links that its author cannot see", async () => {
  const app = await openTestApp({ notes: NOTES });
  const clerk = await app.agent("Clerk", "operator");
  const { id } = await app.owner("createTask", { ...LINKED, status: "draft" });
  const { summary } = await clerk("getTask", { id });
  await clerk("updateTask", { id, summary: `${summary} Soon.`, noteRefs: [] });
  expect(await app.owner("getTask", { id })).toMatchObject({
    summary: `${LINKED.summary} Soon.`,
    noteRefs: expect.arrayContaining([{ path: "Health/Biopsy.md" }]),
  });
  expect(await allOf(clerk, id)).not.toMatch(/Biopsy/);
});

test("a link that a worker makes comes back the same, whether or not such a note is hidden", async () => {
  const ant = await (await openTestApp({ notes: NOTES })).agent("Ant");
  for (const name of ["Biopsy", "Nothing"]) {
    const asked = { title: "Spoons", summary: `[[${name}]]`, noteRefs: [{ path: `Health/${name}.md` }] };
    expect(await ant("createTask", asked)).toMatchObject({ ...asked, hiddenLinks: 0 });
  }
});

test("private mail leaves nothing of itself in a person's note or an open case, for a worker", async () => {
  const app = await openTestApp({ notes: NOTES });
  const { owner } = app;
  const [ant, clerk] = [await app.agent("Ant"), await app.agent("Clerk", "operator")];
  const note = { path: "People/Ida Berg.md" };
  const garden = await owner("createCase", { title: "Garden", noteRefs: [note] });
  const item = { channel: "mail", from: "ida@example.org", title: "Divorce", text: "Divorce papers" };
  const entities = [{ name: "Ida Berg", ...note }];
  const joined = await owner("fileItem", {
    item,
    plan: { entities, case: { id: garden.id, lane: "doing", reason: "About the divorce" } },
  });
  await owner("fileItem", {
    item: { ...item, externalId: "2" },
    plan: { entities, case: { title: "Lawyer" } },
  });
  await app.waitForIndex();
  const { id } = await owner("createTask", { ...READY_TASK_INPUT, caseId: garden.id, noteRefs: [note] });
  const claim = await ant("claimTask", { id });
  const offered = { id: claim.id, ...SAMPLE_EVIDENCE, location: note.path, exitCode: undefined };
  const cited = [
    await ant("addEvidence", { ...offered, type: "note" }),
    await ant("addEvidence", { ...offered, type: "file" }),
  ];

  const reads = async (reader: TestParticipant) =>
    [
      await reader("getNote", note),
      await reader("getCase", { id: garden.id }),
      await reader("getPacket", { id }),
      await reader("listEvents", { stream: garden.id }),
      await reader("search", { q: "divorce" }),
      await reader("search", { q: "gardener" }),
      ...(await Promise.all(cited.map((evidence) => reader("getEvidence", { id: evidence.id })))),
    ].map((answer) => JSON.stringify(answer));
  for (const answer of await reads(clerk)) expect(answer).toMatch(/divorce|gardener/i);
  expect((await clerk("getNote", note)).body).toMatch(/Mail: \[\[.*Divorce.*\(C-2\)/);
  for (const answer of await reads(ant))
    expect(answer).not.toMatch(new RegExp(`divorce|C-2|${joined.id}`, "i"));
  expect((await ant("search", { q: "divorce" })).total).toBe(0);
  expect((await ant("getNote", note)).body).toContain("2027-01-01 Met");
});
