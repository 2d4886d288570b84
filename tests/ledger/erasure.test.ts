import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { verifyHistory } from "@/lib/ledger/history/verify";
import { openDesk, refusal, refusedAs, type Desk } from "../support/desk";
import { writeFiles } from "../support/folders";
import { contents } from "../support/invariants";
import { READY, ready, review } from "../support/work";

/** With a quote and a backslash, which JSON stores differently. */
const SECRET = 'zebra"horse\\staple';

function filesHolding({ home }: Desk, text: string): string[] {
  return readdirSync(home.folder, { recursive: true, encoding: "utf8" }).filter((name) => {
    const file = path.join(home.folder, name);
    return statSync(file).isFile() && readFileSync(file).includes(text);
  });
}

test("a write that holds a secret is refused, and the secret is stored nowhere", async () => {
  const desk = await openDesk({ notes: {} });
  const ant = await desk.agent("Ant");
  const claim = await ant("claimTask", { id: await ready(desk.owner) });
  const { token } = await desk.owner("addAgent", { name: "Bee", role: "worker" });
  const before = contents(desk.sqlite());

  for (const [caller, name, input, field] of [
    [desk.owner, "createTask", { title: "Fine", summary: `Use ${token}` }, "summary"],
    [ant, "heartbeat", { id: claim.id, progress: token }, "progress"],
    [ant, "writeNote", { action: "create", title: "Keys", text: token }, "text"],
  ] as const)
    expect(await refusal(caller(name, input, "key"))).toMatchObject({
      code: "secret_detected",
      errors: [{ path: field }],
    });
  expect(contents(desk.sqlite())).toBe(before);
  expect((await desk.owner("listRefusals")).total).toBe(3);
  expect(filesHolding(desk, token)).toEqual([]);
});

test("an erased text is gone from every file of the home folder, and the history still verifies", async () => {
  const desk = await openDesk();
  const { owner } = desk;
  const ant = await desk.agent("Ant");
  const said = `It is ${SECRET}.`;
  const folder = writeFiles(path.join(desk.folder, "work"), { "log.txt": said });
  await owner("updateSettings", { evidenceFolders: [folder] });

  const words = { title: said, summary: said, tags: [said], projectKey: said, sourceRefs: [said] };
  const { id: caseId } = await owner("createCase", words, "retry");
  const policy = {
    nextAction: said,
    definitionOfDone: [said],
    allowedEffects: ["send"],
    reviewGate: "human_before_effect",
  };
  const { id } = await owner("createTask", { ...READY, ...words, ...policy, caseId });
  await ant("commentOnTask", { id, text: said });
  const first = await ant("claimTask", { id });
  await ant("postPlan", { id: first.id, text: said });
  await ant("heartbeat", { id: first.id, progress: said });
  await ant("reportModelCall", { id: first.id, provider: said, modelUsed: said });
  const effect = await ant("requestEffect", { id: first.id, effect: "send", target: said, summary: said });
  await owner("decideEffect", { id: effect.id, decision: "decline", comment: said });
  await ant("releaseClaim", { id: first.id, reason: said, wait: { on: said, who: said, until: said } });
  await ant("noteHandoff", { id: first.id, note: said });
  await owner("moveTask", { id, to: "ready", reason: said });
  const about = { description: said, verificationMethod: said };
  const submission = await ant("submit", {
    id: (await ant("claimTask", { id })).id,
    outcome: "complete",
    summary: said,
    verification: said,
    affected: [said],
    risks: [said],
    evidence: [
      { type: "command", location: said, ...about },
      { type: "file", location: `${folder}/log.txt`, ...about },
    ],
    clauses: [{ met: true, evidence: [0] }],
  });
  await review(owner, submission, "approve", {
    comment: said,
    clauseComments: [{ clause: 0, text: said }],
    closeout: said,
  });
  const grant = await owner("issueGrant", { holderId: ant.id, standing: { effect: "send", target: said } });
  await owner("revokeGrant", { id: grant.id, reason: said });
  expect((await owner("search", { q: "zebra" })).total).toBe(2);

  const before = contents(desk.sqlite());
  expect(await refusedAs(desk.key("eraseText", { text: SECRET }))).toBe("human_required");
  const preview = await owner("eraseText", { text: SECRET, preview: true });
  expect(preview).toMatchObject({ erased: false, files: 1, remaining: [] });
  expect(preview.cards.map(({ ref }: any) => ref).sort()).toEqual(["C-1", "T-1"]);
  expect(contents(desk.sqlite())).toBe(before);

  expect(await owner("eraseText", { text: SECRET, reason: "A password" })).toMatchObject({
    erased: true,
    records: preview.records,
  });
  expect(await owner("getTask", { id })).toMatchObject({ title: "It is [erased].", status: "closed" });
  expect((await owner("search", { q: "zebra" })).total).toBe(0);
  expect([...filesHolding(desk, "zebra"), ...filesHolding(desk, "staple")]).toEqual([]);

  await owner("eraseText", { text: "It is [" });
  expect((await verifyHistory(desk.runtime().ledger.db)).problems).toEqual([]);
  expect(() => desk.sqlite().exec("update events set payload = '{}'")).toThrow("append-only");
  expect(() => desk.sqlite().exec("update claims set plan = ''")).toThrow("cannot change");
});

test("erasing leaves states, names and notes alone, and says where the text stays", async () => {
  const desk = await openDesk({ notes: { "Diary.md": "The word is cancelled" } });
  const { owner } = desk;
  const { id } = await owner("createTask", { title: "The word is cancelled" });
  await owner("moveTask", { id, to: "cancelled", reason: "No need" });

  const { remaining } = await owner("eraseText", { text: "cancelled" });
  expect(remaining).toEqual(
    expect.arrayContaining(["The note Diary.md", "A name, path or setting among the tasks"]),
  );
  expect(await owner("getTask", { id })).toMatchObject({
    title: "The word is [erased]",
    status: "cancelled",
  });
  expect(
    await refusedAs(owner("updateTask", { id, title: "The word is cancelled", expectedVersion: 2 })),
  ).toBe("version_conflict");
});
