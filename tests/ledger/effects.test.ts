import { expect, test } from "vitest";
import { DAY } from "@/lib/domain/agenda/time";
import { openDesk, refusedAs } from "../support/desk";
import { expectSound } from "../support/invariants";
import { EVIDENCE, ready, REPORT, review, WAIT, work } from "../support/work";

const DEPLOY = { effect: "deploy", target: "spoons.example", summary: "Publish the count" };
const READBACK = { ...EVIDENCE, type: "readback" };

async function asked(fields = {}) {
  const desk = await openDesk();
  const { owner } = desk;
  const ant = await desk.agent("Ant");
  const taskId = await ready(owner, {
    allowedEffects: ["deploy"],
    reviewGate: "human_before_and_after_effect",
    ...fields,
  });
  const claim = { id: (await ant("claimTask", { id: taskId })).id };
  const { id } = await ant("requestEffect", { ...claim, ...DEPLOY });
  const decide = (decision = "approve", by = owner) => by("decideEffect", { id, decision });
  return { desk, owner, ant, taskId, claim, id, decide, use: (by = ant) => by("markEffectUsed", { id }) };
}
type Scene = Awaited<ReturnType<typeof asked>>;

test("an effect is asked for, awaited, approved, used once, and read back", async () => {
  const { desk, owner, ant, taskId, claim, id, decide, use } = await asked();
  await ant("addEvidence", { ...claim, ...READBACK });
  expect((await ant("requestEffect", { ...claim, ...DEPLOY })).id).toBe(id);
  expect((await owner("getCatchUp")).groups).toMatchObject([
    { key: "reviews", items: [{ kind: "effect", id, taskId }] },
  ]);
  expect(await refusedAs(use())).toBe("approval_required");

  const waiting = ant("getEffect", { id, waitSeconds: 55 });
  await decide();
  expect((await waiting).state).toBe("approved");
  desk.pass(1);
  expect((await use()).state).toBe("used");
  expect(await refusedAs(use())).toBe("approval_required");

  expect(await refusedAs(ant("submit", { ...claim, ...REPORT }))).toBe("evidence_missing");
  const submission = await ant("submit", { ...claim, ...REPORT, evidence: [EVIDENCE, READBACK] });
  expect(
    await refusedAs(review(owner, submission, "approve", { evidenceIds: [submission.evidence[0].id] })),
  ).toBe("evidence_missing");
  expect((await review(owner, submission)).taskStatus).toBe("accepted");
  expectSound(desk.sqlite());
});

test("only an allowed effect is asked for, and only another person in a browser decides it, once", async () => {
  const { desk, owner, ant, claim, decide, use } = await asked();
  expect(await refusedAs(ant("requestEffect", { ...claim, ...DEPLOY, effect: "delete" }))).toBe("forbidden");
  expect(await refusedAs(decide("approve", ant))).toBe("forbidden");
  expect(await refusedAs(decide("approve", await desk.agent("Critic", "reviewer")))).toBe("human_required");
  expect(await refusedAs(decide("approve", desk.key))).toBe("human_required");
  await decide("approve", await desk.person("Editor"));
  expect(await refusedAs(decide("decline"))).toBe("illegal_transition");
  expect(await refusedAs(use(await desk.agent("Bee")))).toBe("forbidden");

  const own = await owner("claimTask", {
    id: await ready(owner, { allowedEffects: ["deploy"], reviewGate: "human_before_effect" }),
  });
  const { id } = await owner("requestEffect", { id: own.id, ...DEPLOY });
  expect(await refusedAs(owner("decideEffect", { id, decision: "approve" }))).toBe("self_review");
});

test.each<[string, string, (s: Scene) => Promise<unknown>]>([
  ["it was declined", "declined", (s) => s.decide("decline")],
  ["a day has passed", "expired", (s) => s.decide().then(() => s.desk.pass(DAY))],
  [
    "the policy changed",
    "withdrawn",
    (s) => s.decide().then(() => s.owner("updateTask", { id: s.taskId, nextAction: "Other" })),
  ],
  [
    "the task was cancelled and reopened",
    "withdrawn",
    async (s) => {
      for (const to of ["cancelled", "draft", "ready"])
        await s.owner("moveTask", { id: s.taskId, to, reason: "So" });
    },
  ],
])("nothing can be used once %s", async (_, state, arrange) => {
  const scene = await asked();
  await arrange(scene);
  await scene.ant("claimNext");
  expect((await scene.ant("getEffect", { id: scene.id })).state).toBe(state);
  expect(await refusedAs(scene.use())).toBe("approval_required");
  expect((await scene.owner("listReviewQueue")).total).toBe(0);
});

test("the decision frees a task that its holder parked, and the next holder is told what was approved and used", async () => {
  const { desk, owner, ant, taskId, claim, id, decide, use } = await asked();
  const bee = await desk.agent("Bee");
  await ant("releaseClaim", { ...claim, reason: "Asked", wait: WAIT });
  const waiting = bee("claimNext", { waitSeconds: 55, leaseSeconds: 5 });
  await decide();
  await waiting;
  expect(await bee("getPacket", { id: taskId, format: "markdown" })).toContain(
    `Effect ${id} (approved): deploy on spoons.example`,
  );
  expect(await refusedAs(use())).toBe("claim_ended");
  await use(bee);
  desk.pass(5);
  expect((await owner("listHandoffs")).items[0].usedEffects).toEqual([
    { id, effect: "deploy", target: "spoons.example" },
  ]);
  expect(await refusedAs(work(ant, taskId))).toBe("evidence_missing");
});

test("a holder that parks its task just after the approval leaves it ready, and the next one can park it", async () => {
  const { ant, taskId, claim, decide } = await asked();
  await decide();
  expect((await ant("releaseClaim", { ...claim, reason: "Asked", wait: WAIT })).taskStatus).toBe("ready");
  const { id } = await ant("claimTask", { id: taskId });
  expect((await ant("releaseClaim", { id, reason: "Not today", wait: WAIT })).taskStatus).toBe("waiting");
});

test("a wait that the owner set is not ended by a decision", async () => {
  const { owner, taskId, decide } = await asked();
  await owner("moveTask", { id: taskId, to: "waiting", wait: WAIT });
  await decide();
  expect((await owner("getTask", { id: taskId })).status).toBe("waiting");
});

test("effects lead the queue, page with it, and are as hidden as their task", async () => {
  const { desk, owner, ant, taskId, claim, id } = await asked();
  const submission = await work(ant, await ready(owner));
  const second = await ant("requestEffect", { ...claim, ...DEPLOY, target: "forks.example" });
  const paged = [];
  for (let cursor; cursor !== null;) {
    const page: any = await owner("listReviewQueue", { limit: 1, cursor });
    paged.push([page.items[0].id, page.total]);
    cursor = page.nextCursor;
  }
  expect(paged).toEqual([id, second.id, submission.id].map((item) => [item, 3]));

  await owner("updateTask", { id: taskId, sensitivity: "restricted" });
  expect((await (await desk.person("Editor"))("listReviewQueue")).total).toBe(1);
  expect(await refusedAs(ant("getEffect", { id }))).toBe("not_found");
});
