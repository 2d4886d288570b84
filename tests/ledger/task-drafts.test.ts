import { rmSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { giveGrant, WORKER_ACTIONS } from "../support/grants";
import { openTestApp, type TestParticipant } from "../support/test-app";
import { createReadyTask, postReview, SAMPLE_EVIDENCE, SAMPLE_SUBMISSION } from "../support/work";

const DIARY = "Inbox/Drafts/Diary.md";
const NOTES = { [DIARY]: "---\nsensitivity: private\n---\nMusings." };

const mayRead = (readers: TestParticipant[], note: string) =>
  Promise.all(readers.map((reader) => reader("getNote", { path: note }).then(Boolean, () => false)));
const draft = async (writer: TestParticipant, title: string, more = {}): Promise<string> =>
  (await writer("writeNote", { action: "create", title, text: "From the clinic's mail", ...more })).path;
const submitCiting = (worker: TestParticipant, { id }: { id: string }, ...notes: string[]) =>
  worker("submit", {
    id,
    ...SAMPLE_SUBMISSION,
    evidence: [
      SAMPLE_EVIDENCE,
      ...notes.map((location) => ({ ...SAMPLE_EVIDENCE, type: "note", location, exitCode: undefined })),
    ],
  });

test.each(["private", "restricted"])(
  "a note drafted for a %s task is read only by its holder and its reviewer",
  async (sensitivity) => {
    const app = await openTestApp({ notes: NOTES });
    const [ant, bee] = [await app.agent("Ant"), await app.agent("Bee")];
    const [judge, watcher] = [await app.agent("Judge", "reviewer"), await app.agent("Watcher", "observer")];
    const id = await createReadyTask(app.owner, { sensitivity, riskLevel: "medium" });
    if (sensitivity === "restricted") {
      const limits = { targets: { tasks: [id] }, maxSensitivity: sensitivity };
      await giveGrant(app.owner, ant, WORKER_ACTIONS, limits);
      await giveGrant(app.owner, judge, ["getTask", "getEvidence", "reviewSubmission"], limits);
    }
    const everybody = [ant, bee, judge, watcher];

    for (let attempt = 1, note = ""; attempt <= 2; attempt++) {
      const claim = await ant("claimTask", { id });
      note ||= await draft(ant, "Reply", { properties: { Sensitivity: "normal" } });
      expect(await app.owner("getNote", { path: note })).toMatchObject({ sensitivity });
      expect(await mayRead(everybody, note)).toEqual([true, false, false, false]);
      expect((await bee("search", { q: "clinic" })).total).toBe(0);
      await ant("writeNote", { action: "log", path: note, text: `Attempt ${attempt}` });

      const submission = await submitCiting(ant, claim, note);
      expect(await mayRead(everybody, note)).toEqual([false, false, true, false]);
      const { preview } = await judge("getEvidence", { id: submission.evidence[1].id });
      expect(preview.text).toContain(`Attempt ${attempt}`);

      await postReview(judge, submission, attempt === 1 ? "request_changes" : "approve");
      expect(await mayRead(everybody, note)).toEqual([false, false, false, false]);
      expect(JSON.stringify(await bee("listEvents"))).not.toContain("Reply");
    }
    expect(await app.owner("getTask", { id })).toMatchObject({ status: "accepted" });
    expect(await mayRead([watcher], await draft(ant, "Afterwards"))).toEqual([true]);
  },
);

test("neither citing a hidden note nor drafting under its name opens it", async () => {
  const app = await openTestApp({ notes: NOTES });
  const [ant, bee, judge] = [
    await app.agent("Ant"),
    await app.agent("Bee"),
    await app.agent("Judge", "reviewer"),
  ];
  const takeTask = async (worker: TestParticipant) =>
    worker("claimTask", {
      id: await createReadyTask(app.owner, { sensitivity: "private", riskLevel: "medium" }),
    });
  const claim = await takeTask(ant);
  await takeTask(bee);
  const own = await draft(ant, "Diary");
  expect(own).toBe(DIARY.replace(".md", " 2.md"));

  // The name of a deleted draft passes to another task's note.
  rmSync(path.join(app.vault, own));
  await app.waitForIndex();
  expect(await draft(bee, "Diary")).toBe(own);

  for (const location of [DIARY, own]) {
    await ant("addEvidence", {
      id: claim.id,
      ...SAMPLE_EVIDENCE,
      type: "note",
      location,
      exitCode: undefined,
    });
    expect(await mayRead([ant], location)).toEqual([false]);
  }
  await submitCiting(ant, claim, DIARY, own);
  expect([await mayRead([judge], DIARY), await mayRead([judge], own)]).toEqual([[false], [false]]);
});

test.each(["task", "case"])(
  "a draft for a normal task is private if its %s opened a private note",
  async (linker) => {
    const app = await openTestApp({
      notes: { "Clinic.md": "---\ntype: project\nsensitivity: private\n---\n" },
    });
    const [ant, bee, judge] = [
      await app.agent("Ant"),
      await app.agent("Bee"),
      await app.agent("Judge", "reviewer"),
    ];
    const links = { noteRefs: [{ path: "Clinic.md" }] };
    const id = await createReadyTask(
      app.owner,
      linker === "task"
        ? links
        : { caseId: (await app.owner("createCase", { title: "Teeth", ...links })).id },
    );
    const claim = await ant("claimTask", { id });
    const note = await draft(ant, "Reply");
    expect(await mayRead([ant, bee, judge], note)).toEqual([true, false, false]);
    await submitCiting(ant, claim, note);
    expect(await mayRead([ant, bee, judge], note)).toEqual([false, false, true]);
  },
);

test.each(["Task", "Case"] as const)("drafts rise with update%s, and one undo lowers them", async (kind) => {
  const app = await openTestApp({ notes: NOTES });
  const [ant, bee] = [await app.agent("Ant"), await app.agent("Bee")];
  const { id: caseId } = await app.owner("createCase", { title: "Teeth" });
  const id = await createReadyTask(app.owner, { caseId });
  await ant("claimTask", { id });
  const note = await draft(ant, "Reply");
  rmSync(path.join(app.vault, await draft(ant, "Deleted")));
  await app.waitForIndex();
  expect(await mayRead([ant, bee], note)).toEqual([true, true]);

  await app.owner(`update${kind}`, { id: kind === "Task" ? id : caseId, sensitivity: "private" });
  const { change } = app.owner;
  expect(await mayRead([ant, bee], note)).toEqual([true, false]);
  expect((await app.owner("listNoteWrites")).items.map(({ state }: any) => state)).toEqual(
    Array(3).fill("written"),
  );

  await app.owner("undoChange", { id: change });
  await app.waitForIndex();
  expect(await mayRead([ant, bee], note)).toEqual([true, true]);
});
