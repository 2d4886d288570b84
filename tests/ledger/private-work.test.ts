import { expect, test } from "vitest";
import {
  type TestApp,
  openTestApp,
  type TestParticipant,
  expectRefusal,
  getRefusalCode,
} from "../support/test-app";
import { giveGrant, listVisibleTitles } from "../support/grants";
import {
  SAMPLE_EVIDENCE,
  createReadyTask,
  SAMPLE_SUBMISSION,
  postReview,
  SAMPLE_WAIT,
  claimAndSubmit,
} from "../support/work";

const PRIVATE = "---\nsensitivity: private\n---\n";
const NOTES = {
  "Brief.md": `${PRIVATE}Briefing on spoons.`,
  "Projects/Silver.md": `${PRIVATE}Heirlooms.`,
  "Projects/Letter.md": "---\ntype: source\nexternal_id: a\nsensitivity: private\n---\nConfession.",
  "Diary.md": `${PRIVATE}Musings on spoons.`,
  "Will.md": "---\nsensitivity: restricted\n---\nBequests.",
};
const RISKIEST = {
  riskLevel: "restricted",
  reviewGate: "human_before_and_after_effect",
};
const links = (...paths: string[]) => paths.map((path) => ({ path }));

async function withPrivateTask(more = {}) {
  const app = await openTestApp({ notes: NOTES });
  const { id: caseId } = await app.owner("createCase", {
    title: "Silver",
    summary: "Inherited from Gran",
    sensitivity: "private",
    noteRefs: links("Projects/Silver.md", "Projects/Letter.md", "Diary.md"),
  });
  const id = await createReadyTask(app.owner, { caseId, noteRefs: links("Brief.md"), ...more });
  const [ant, bee] = [await app.agent("Ant"), await app.agent("Bee")];
  return { app, owner: app.owner, caseId, id, ant, bee, judge: await app.agent("Judge", "reviewer") };
}

/** Asks in every way, and requires the same answer from each. */
async function sees(reader: TestParticipant, id: string): Promise<boolean> {
  const answers = [
    await reader("getTask", { id }).then(Boolean, () => false),
    await reader("getPacket", { id }).then(Boolean, () => false),
    (await listVisibleTitles(reader)).length > 0,
    (await reader("search", { q: "spoons", kind: ["task"] })).total > 0,
    (await reader("listEvents", { stream: id })).total > 0,
    (await reader("listEvents")).items.some(({ stream }: any) => stream === id),
  ];
  expect(new Set(answers).size, String(answers)).toBe(1);
  return answers[0]!;
}

async function notesSeen(reader: TestParticipant): Promise<string[]> {
  const listed = (await reader("listNotes", { q: "" })).items.map(({ path }: any) => path);
  for (const path of Object.keys(NOTES))
    expect(await reader("getNote", { path }).then(Boolean, () => false), path).toBe(listed.includes(path));
  return listed.sort();
}

const IN_HAND = ["Brief.md", "Projects/Silver.md"];

test("a private task is seen by those who can take it up, then by its holder, then by its reviewer", async () => {
  const { app, id, caseId, ant, bee, judge } = await withPrivateTask({ riskLevel: "medium" });
  const watcher = await app.agent("Watcher", "observer");
  const whoSees = async () => {
    const seen = [];
    for (const reader of [ant, bee, judge, watcher]) seen.push(await sees(reader, id));
    return seen;
  };

  expect(await whoSees()).toEqual([true, true, false, false]);
  expect(await ant("getTask", { id })).toMatchObject({
    case: { title: "Silver" },
    noteRefs: [],
    hiddenLinks: 1,
  });
  expect(await getRefusalCode(ant("getCase", { id: caseId }))).toBe("not_found");
  expect(await notesSeen(ant)).toEqual([]);

  const claim = await ant("claimNext");
  expect(await whoSees()).toEqual([true, false, false, false]);
  expect([await notesSeen(ant), await notesSeen(bee)]).toEqual([IN_HAND, []]);
  expect(await ant("heartbeat", { id: claim.id })).toMatchObject({ staleSince: null });
  const packet = await ant("getPacket", { id });
  expect(packet.identity.case).toMatchObject({ title: "Silver", summary: "" });
  expect(packet.provenance.sources.map(({ path }: any) => path).sort()).toEqual(IN_HAND);
  expect(JSON.stringify(packet)).not.toMatch(/Letter|Confession|Diary|Musings|Gran/);
  expect((await app.owner("getPacket", { id, as: "agent" })).context).toEqual(packet.context);

  const note = { ...SAMPLE_EVIDENCE, type: "note", location: "Brief.md", exitCode: undefined };
  const first = await ant("submit", {
    id: claim.id,
    ...SAMPLE_SUBMISSION,
    evidence: [SAMPLE_EVIDENCE, note],
  });
  expect(await whoSees()).toEqual([true, false, true, false]);
  expect([await notesSeen(ant), await notesSeen(judge)]).toEqual([[], IN_HAND]);
  expect((await judge("listReviewQueue")).total).toBe(1);
  expect((await judge("getEvidence", { id: first.evidence[1].id })).preview.text).toContain("Briefing");

  await postReview(judge, first, "request_changes");
  expect(await whoSees()).toEqual([true, true, false, false]);
  expect(await app.owner("getTask", { id })).toMatchObject({ staleSince: null });
  expect(await postReview(judge, await claimAndSubmit(bee, id))).toMatchObject({ taskStatus: "accepted" });
  expect(await whoSees()).toEqual([false, false, false, false]);
  expect([await notesSeen(bee), await notesSeen(judge)]).toEqual([[], []]);
});

test.each<[string, (app: TestApp) => Promise<object> | object]>([
  ["a draft", () => ({ status: "draft" })],
  ["a to-do", () => ({ executionMode: "human_only", reviewGate: "none" })],
  ["for a person", () => ({ executionMode: "human_only", reviewGate: "human" })],
  ["on hold", () => ({ executionMode: "blocked_until_user" })],
  ["for someday", () => ({ someday: true })],
  ["not started yet", () => ({ notBefore: "2027-04-01T00:00:00.000Z" })],
  ["of restricted risk", () => RISKIEST],
  ["restricted", () => ({ sensitivity: "restricted" })],
  ["assigned to another", async (app) => ({ assignee: (await app.agent("Bee")).id })],
  [
    "waiting for another task",
    async ({ owner }) => ({
      dependsOn: [(await owner("createTask", { title: "A", sensitivity: "private" })).id],
    }),
  ],
])("a private task that is %s is not ready for an agent", async (_, more) => {
  const app = await openTestApp();
  const ant = await app.agent("Ant");
  const id = await createReadyTask(app.owner, { sensitivity: "private", ...(await more(app)) });
  expect(await sees(ant, id)).toBe(false);
  expect(await ant("claimNext")).toBeNull();
  expect(await getRefusalCode(ant("claimTask", { id }))).toBe("not_found");
});

test("an agent does not see a submission that awaits a person, or one that it has judged", async () => {
  const { app, owner, id, ant, judge } = await withPrivateTask({ reviewsRequired: 2 });
  const pat = await app.person("Pat");
  const submission = await claimAndSubmit(ant, id);
  await postReview(judge, submission);
  expect([await sees(judge, id), await sees(pat, id)]).toEqual([false, true]);
  await postReview(pat, submission);

  const gated = await createReadyTask(owner, { sensitivity: "private", reviewGate: "human" });
  await claimAndSubmit(ant, gated);
  expect([await sees(judge, gated), await sees(pat, gated)]).toEqual([false, true]);
});

test("a task parked for an effect stays with its asker, and shows to the person who must decide", async () => {
  const { app, id, ant, bee, judge } = await withPrivateTask({
    executionMode: "approval_required",
    reviewGate: "human_before_effect",
    riskLevel: "high",
    allowedEffects: ["send"],
    requiredEvidence: ["readback"],
  });
  const pat = await app.person("Pat");
  const claim = await ant("claimTask", { id });
  expect(await sees(pat, id)).toBe(false);
  const effect = await ant("requestEffect", { id: claim.id, effect: "send", target: "Gran", summary: "Hi" });
  await ant("releaseClaim", { id: claim.id, reason: "Asked", wait: SAMPLE_WAIT });
  expect([await sees(ant, id), await sees(bee, id), await sees(judge, id)]).toEqual([true, false, false]);
  expect(await ant("getEffect", { id: effect.id })).toMatchObject({ state: "pending" });

  await pat("decideEffect", { id: effect.id, decision: "approve" });
  expect(await sees(pat, id)).toBe(false);
  const next = await bee("claimNext");
  expect(await bee("markEffectUsed", { id: effect.id })).toMatchObject({ state: "used" });

  await giveGrant(app.owner, bee, [], { standing: { effect: "send", target: "Aunt" } });
  expect(
    await bee("requestEffect", { id: next.id, effect: "send", target: "Aunt", summary: "Hi" }),
  ).toMatchObject({
    state: "approved",
  });
});

test.each([false, true])("a worker hears how its claim ended, with other grants: %s", async (hasMore) => {
  const { app, owner, id, ant, bee } = await withPrivateTask();
  if (hasMore) await giveGrant(owner, ant, ["listFindings"]);
  const claim = await ant("claimTask", { id, leaseSeconds: 60 });
  await ant("commentOnTask", { id, text: "Starting" });
  app.advanceClock(61);
  expect(await notesSeen(ant)).toEqual([]);
  await bee("claimNext");

  expect(await sees(ant, id)).toBe(false);
  expect(await expectRefusal(ant("heartbeat", { id: claim.id }))).toMatchObject({
    code: "lease_expired",
    facts: { ending: "expired" },
  });
  expect((await ant("noteHandoff", { id: claim.id, note: "Six so far" })).notes).toEqual(["Six so far"]);
});

test("a holder keeps a task that becomes private, and can propose more in its case", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const [ant, bee] = [await app.agent("Ant"), await app.agent("Bee")];
  const { id: caseId } = await owner("createCase", { title: "Silver" });
  const claim = await ant("claimTask", { id: await createReadyTask(owner, { caseId }) });
  await owner("updateCase", { id: caseId, sensitivity: "private" });

  expect(await ant("createTask", { title: "Polish", caseId })).toMatchObject({ sensitivity: "private" });
  expect(await getRefusalCode(bee("createTask", { title: "Polish", caseId }))).toBe("not_found");
  expect(await ant("submit", { id: claim.id, ...SAMPLE_SUBMISSION })).toMatchObject({
    taskStatus: "submitted",
  });
});

test("a link opens a private note only if whoever made it could read the note", async () => {
  const app = await openTestApp({ notes: NOTES });
  const ant = await app.agent("Ant");
  const { id } = await ant("createTask", {
    title: "Spoons",
    template: "research",
    noteRefs: links("Diary.md"),
  });
  await app.owner("updateTask", { id, noteRefs: links("Diary.md", "Brief.md", "Will.md") });
  await app.owner("moveTask", { id, to: "ready" });
  await ant("claimTask", { id });
  expect(await notesSeen(ant)).toEqual(["Brief.md"]);
});

test("a grant to read private work does not let a worker's role act on it", async () => {
  const { owner, id, ant } = await withPrivateTask({ status: "draft" });
  await giveGrant(owner, ant, ["getTask"], { maxSensitivity: "private" });
  await ant("getTask", { id });
  expect(await getRefusalCode(ant("commentOnTask", { id, text: "Hello" }))).toBe("forbidden");
});

test("a grant for a restricted task opens its own notes to its holder, and no others", async () => {
  const { owner, id, ant } = await withPrivateTask({ sensitivity: "restricted" });
  const { actions } = (await ant("listGrants")).items[0];
  await giveGrant(owner, ant, actions, { targets: { tasks: [id] }, maxSensitivity: "restricted" });
  expect(await notesSeen(ant)).toEqual([]);
  await ant("claimTask", { id });
  expect(await notesSeen(ant)).toEqual(IN_HAND);
});

test("the owner widens a role and takes that back, and its claim goes on", async () => {
  const { app, owner, id, ant } = await withPrivateTask();
  const clerk = await app.agent("Clerk", "operator");
  const everyPrivate = Object.keys(NOTES)
    .filter((path) => path !== "Will.md")
    .sort();
  expect(await notesSeen(clerk)).toEqual(everyPrivate);
  expect(await getRefusalCode(owner("updateParticipant", { id: clerk.id, seesPrivate: false }))).toBe(
    "invalid_input",
  );
  expect(await getRefusalCode(ant("updateParticipant", { id: ant.id, seesPrivate: true }))).toBe("forbidden");

  const claim = await ant("claimTask", { id });
  expect(await owner("updateParticipant", { id: ant.id, seesPrivate: true })).toMatchObject({
    seesPrivate: true,
  });
  await app.restart();
  await app.waitForIndex();
  expect(await notesSeen(ant)).toEqual(everyPrivate);

  expect(await owner("updateParticipant", { id: ant.id, seesPrivate: false })).toMatchObject({
    seesPrivate: false,
  });
  expect(await notesSeen(ant)).toEqual(IN_HAND);
  await ant("heartbeat", { id: claim.id });
  await owner("revokeGrant", { id: (await ant("listGrants")).items.at(-1).id, reason: "Enough" });
  expect(await owner("getTask", { id })).toMatchObject({ status: "ready", claim: null });
});

test("restricted risk takes a grant that names the task, and not only its case", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const ant = await app.agent("Ant");
  const { id: caseId } = await owner("createCase", { title: "Keys" });
  const id = await createReadyTask(owner, { caseId, ...RISKIEST });
  const claiming = ["claimTask", "claimNext"];

  await giveGrant(owner, ant, claiming, { maxRisk: "restricted", targets: { cases: [caseId] } });
  expect(await getRefusalCode(ant("claimTask", { id }))).toBe("not_eligible");
  expect(await ant("claimNext")).toBeNull();

  const lead = await app.agent("Lead");
  await giveGrant(owner, lead, claiming, { maxRisk: "restricted", targets: { cases: [caseId] }, depth: 1 });
  await giveGrant(lead, ant, claiming, { targets: { tasks: [id] } });
  expect(await getRefusalCode(ant("claimTask", { id }))).toBe("not_eligible");

  await giveGrant(owner, ant, claiming, { maxRisk: "restricted", targets: { tasks: [id] } });
  expect(await ant("claimNext")).toMatchObject({ taskId: id });
});
