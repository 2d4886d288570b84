import { expect, test } from "vitest";
import { openTestApp, expectRefusal, getRefusalCode, type TestParticipant } from "../support/test-app";
import {
  READY_TASK_INPUT,
  createReadyTask,
  SAMPLE_SUBMISSION,
  postReview,
  claimAndSubmit,
} from "../support/work";
import { giveGrant } from "../support/grants";

test("a successor gets the open tasks, and neither the grants nor the right to review the work", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const [ant, bee] = [await app.agent("Ant"), await app.agent("Bee", "reviewer")];
  const submission = await claimAndSubmit(ant, await createReadyTask(owner));
  const owed = await createReadyTask(owner, { assignee: "Ant" });
  expect(await getRefusalCode(owner("nameSuccessor", { id: ant.id, successorId: bee.id }))).toBe(
    "illegal_transition",
  );
  await owner("retireParticipant", { id: ant.id });
  expect((await owner("nameSuccessor", { id: ant.id, successorId: "Bee" })).successor.id).toBe(bee.id);

  expect((await owner("getTask", { id: owed })).assignee).toBe(bee.id);
  expect(await getRefusalCode(bee("claimTask", { id: owed }))).toBe("forbidden");
  expect(await getRefusalCode(postReview(bee, submission))).toBe("self_review");
  expect((await bee("listParticipants")).items.at(-1).predecessors).toMatchObject([{ name: "Ant" }]);
  expect((await bee("listRuns", { id: ant.id })).items[0].holder.name).toBe("Ant");
});

test("a new role replaces the old one, and ends the claims that rested on that", async () => {
  const app = await openTestApp();
  const ant = await app.agent("Ant");
  const { taskId } = await ant("claimTask", { id: await createReadyTask(app.owner) });
  await app.owner("updateParticipant", { id: ant.id, role: "operator" });
  expect((await ant("getTask", { id: taskId })).status).toBe("ready");
  expect((await ant("listGrants")).items).toMatchObject([
    { role: "worker", state: "revoked" },
    { role: "operator", state: "live" },
  ]);
});

test("pausing all revokes every agent's claims and no person's, and holds for agents added later", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const ant = await app.agent("Ant");
  const [theirs, mine] = [
    await ant("claimTask", { id: await createReadyTask(owner) }),
    await owner("claimTask", { id: await createReadyTask(owner) }),
  ];
  await app.key("updateSettings", { agentsPaused: true });
  expect(await getRefusalCode(ant("submit", { id: theirs.id, ...SAMPLE_SUBMISSION }))).toBe("claim_revoked");
  expect(await getRefusalCode((await app.agent("Bee"))("claimNext"))).toBe("not_eligible");
  await owner("heartbeat", { id: mine.id });
  await app.key("updateSettings", { agentsPaused: false });
  expect((await ant("claimNext")).taskId).toBe(theirs.taskId);
});

test("a standing permission approves just its effect on its target, once each time, until it is revoked", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const [ant, bee] = [await app.agent("Ant"), await app.agent("Bee")];
  const asking = async (agent: TestParticipant) => {
    const { id } = await agent("claimTask", {
      id: await createReadyTask(owner, {
        reviewGate: "human_before_effect",
        allowedEffects: ["send", "deploy"],
      }),
    });
    return (effect: string, target: string) =>
      agent("requestEffect", { id, effect, target, summary: "The digest" });
  };
  const standing = { standing: { effect: "send", target: "me@example.com" } };
  expect(await getRefusalCode(giveGrant(app.key, ant, [], standing))).toBe("human_required");
  const grant = await giveGrant(owner, ant, [], standing);
  const ask = await asking(ant);

  const first = await ask("send", "me@example.com");
  expect(first).toMatchObject({
    state: "approved",
    grantId: grant.id,
    decidedBy: { id: owner.id },
    authenticatedBy: "standing",
  });
  await ant("markEffectUsed", { id: first.id });
  expect(await getRefusalCode(ant("markEffectUsed", { id: first.id }))).toBe("approval_required");
  expect((await owner("listRefusals")).items[0].code).toBe("approval_required");
  for (const other of [
    ask("send", "all@example.com"),
    ask("deploy", "me@example.com"),
    (await asking(bee))("send", "me@example.com"),
  ])
    expect((await other).state).toBe("pending");

  const unused = await ask("send", "me@example.com");
  await owner("revokeGrant", { id: grant.id, reason: "Enough" });
  expect(await getRefusalCode(ant("markEffectUsed", { id: unused.id }))).toBe("approval_required");
  expect((await ask("send", "me@example.com")).state).toBe("pending");
});

test("the owner's own effects have the risk that was given, which cannot shift under work that is ready", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const { id, effectiveRisk } = await owner("createTask", {
    ...READY_TASK_INPUT,
    status: "draft",
    allowedEffects: ["water_plants"],
  });
  expect(effectiveRisk).toBe("high");
  expect(await getRefusalCode(app.key("updateSettings", { ownEffects: { water_plants: "low" } }))).toBe(
    "human_required",
  );
  expect(await getRefusalCode(owner("updateSettings", { ownEffects: { deploy: "low" } }))).toBe(
    "invalid_input",
  );
  await owner("updateSettings", { ownEffects: { water_plants: "low" } });
  expect((await owner("moveTask", { id, to: "ready" })).effectiveRisk).toBe("low");
  expect((await expectRefusal(owner("updateSettings", { ownEffects: {} }))).detail).toContain("T-1");
});

test("refusals are bounded for each participant, so that one cannot push out another's", async () => {
  const app = await openTestApp();
  const [ant, bee] = [await app.agent("Ant"), await app.agent("Bee")];
  await expectRefusal(bee("createCase", { title: "Once" }));
  await expectRefusal(app.withToken("wrong")("listTasks"));
  for (let tries = 0; tries < 230; tries++) {
    app.advanceClock(2);
    await expectRefusal(giveGrant(ant, bee, ["getTask"], { parentId: `grant_${tries}` }));
  }
  expect((await app.owner("listRefusals")).total).toBe(202);
  expect((await app.owner("listRefusals", { actorId: "Ant" })).items[0].detail).toContain("grant_229");
});
