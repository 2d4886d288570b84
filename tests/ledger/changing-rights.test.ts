import { expect, test } from "vitest";
import { openDesk, refusal, refusedAs, type Participant } from "../support/desk";
import { READY, ready, REPORT, review, work } from "../support/work";
import { give } from "../support/grants";

test("a successor gets the open tasks, and neither the grants nor the right to review the work", async () => {
  const desk = await openDesk();
  const { owner } = desk;
  const [ant, bee] = [await desk.agent("Ant"), await desk.agent("Bee", "reviewer")];
  const submission = await work(ant, await ready(owner));
  const owed = await ready(owner, { assignee: "Ant" });
  expect(await refusedAs(owner("nameSuccessor", { id: ant.id, successorId: bee.id }))).toBe(
    "illegal_transition",
  );
  await owner("retireParticipant", { id: ant.id });
  expect((await owner("nameSuccessor", { id: ant.id, successorId: "Bee" })).successor.id).toBe(bee.id);

  expect((await owner("getTask", { id: owed })).assignee).toBe(bee.id);
  expect(await refusedAs(bee("claimTask", { id: owed }))).toBe("forbidden");
  expect(await refusedAs(review(bee, submission))).toBe("self_review");
  expect((await bee("listParticipants")).items.at(-1).predecessors).toMatchObject([{ name: "Ant" }]);
  expect((await bee("listRuns", { id: ant.id })).items[0].holder.name).toBe("Ant");
});

test("a new role replaces the old one, and ends the claims that rested on that", async () => {
  const desk = await openDesk();
  const ant = await desk.agent("Ant");
  const { taskId } = await ant("claimTask", { id: await ready(desk.owner) });
  await desk.owner("updateParticipant", { id: ant.id, role: "operator" });
  expect((await ant("getTask", { id: taskId })).status).toBe("ready");
  expect((await ant("listGrants")).items).toMatchObject([
    { role: "worker", state: "revoked" },
    { role: "operator", state: "live" },
  ]);
});

test("pausing all revokes every agent's claims and no person's, and holds for agents added later", async () => {
  const desk = await openDesk();
  const { owner } = desk;
  const ant = await desk.agent("Ant");
  const [theirs, mine] = [
    await ant("claimTask", { id: await ready(owner) }),
    await owner("claimTask", { id: await ready(owner) }),
  ];
  await desk.key("updateSettings", { agentsPaused: true });
  expect(await refusedAs(ant("submit", { id: theirs.id, ...REPORT }))).toBe("claim_revoked");
  expect(await refusedAs((await desk.agent("Bee"))("claimNext"))).toBe("not_eligible");
  await owner("heartbeat", { id: mine.id });
  await desk.key("updateSettings", { agentsPaused: false });
  expect((await ant("claimNext")).taskId).toBe(theirs.taskId);
});

test("a standing permission approves just its effect on its target, once each time, until it is revoked", async () => {
  const desk = await openDesk();
  const { owner } = desk;
  const [ant, bee] = [await desk.agent("Ant"), await desk.agent("Bee")];
  const asking = async (agent: Participant) => {
    const { id } = await agent("claimTask", {
      id: await ready(owner, { reviewGate: "human_before_effect", allowedEffects: ["send", "deploy"] }),
    });
    return (effect: string, target: string) =>
      agent("requestEffect", { id, effect, target, summary: "The digest" });
  };
  const standing = { standing: { effect: "send", target: "me@example.com" } };
  expect(await refusedAs(give(desk.key, ant, [], standing))).toBe("human_required");
  const grant = await give(owner, ant, [], standing);
  const ask = await asking(ant);

  const first = await ask("send", "me@example.com");
  expect(first).toMatchObject({
    state: "approved",
    grantId: grant.id,
    decidedBy: { id: owner.id },
    authenticatedBy: "standing",
  });
  await ant("markEffectUsed", { id: first.id });
  expect(await refusedAs(ant("markEffectUsed", { id: first.id }))).toBe("approval_required");
  expect((await owner("listRefusals")).items[0].code).toBe("approval_required");
  for (const other of [
    ask("send", "all@example.com"),
    ask("deploy", "me@example.com"),
    (await asking(bee))("send", "me@example.com"),
  ])
    expect((await other).state).toBe("pending");

  const unused = await ask("send", "me@example.com");
  await owner("revokeGrant", { id: grant.id, reason: "Enough" });
  expect(await refusedAs(ant("markEffectUsed", { id: unused.id }))).toBe("approval_required");
  expect((await ask("send", "me@example.com")).state).toBe("pending");
});

test("the owner's own effects have the risk that was given, which cannot shift under work that is ready", async () => {
  const desk = await openDesk();
  const { owner } = desk;
  const { id, effectiveRisk } = await owner("createTask", {
    ...READY,
    status: "draft",
    allowedEffects: ["water_plants"],
  });
  expect(effectiveRisk).toBe("high");
  expect(await refusedAs(desk.key("updateSettings", { ownEffects: { water_plants: "low" } }))).toBe(
    "human_required",
  );
  expect(await refusedAs(owner("updateSettings", { ownEffects: { deploy: "low" } }))).toBe("invalid_input");
  await owner("updateSettings", { ownEffects: { water_plants: "low" } });
  expect((await owner("moveTask", { id, to: "ready" })).effectiveRisk).toBe("low");
  expect((await refusal(owner("updateSettings", { ownEffects: {} }))).detail).toContain("T-1");
});

test("refusals are bounded for each participant, so that one cannot push out another's", async () => {
  const desk = await openDesk();
  const [ant, bee] = [await desk.agent("Ant"), await desk.agent("Bee")];
  await refusal(bee("createCase", { title: "Once" }));
  await refusal(desk.withToken("wrong")("listTasks"));
  for (let tries = 0; tries < 230; tries++) {
    desk.pass(2);
    await refusal(give(ant, bee, ["getTask"], { parentId: `grant_${tries}` }));
  }
  expect((await desk.owner("listRefusals")).total).toBe(202);
  expect((await desk.owner("listRefusals", { actorId: "Ant" })).items[0].detail).toContain("grant_229");
});
